#include "report/trace/stretch.h"

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/python_files.h"

const char *const thread_state_names[] = {"unknown", "process", "waiting",   "sleeping",
                                          "socket",  "disk",    "computing", NULL};

const char *python_function_title(const struct python_function *function)
{
    return text_format("%s: %s", text_or(function->package, path_base(function->file)),
                       function->function);
}

bool python_function_is_users(const struct python_function *function)
{
    return !python_file_is_installed(function->file) && !python_file_is_standard(function->file);
}
