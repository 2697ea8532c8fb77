#include "report/trial/python/scripts.h"

#include "report/base/embed.h"
#include "report/base/path.h"
#include "report/trial/system/files.h"
#include "tracer/format/run_folder.h"

#define SCRIPTS(ROW) ROW(fetching) ROW(indexes) ROW(layout) ROW(peek) ROW(releases)

#define DECLARE(name) EMBED(name##_py, "report/trial/python/" #name ".py");
SCRIPTS(DECLARE)
DECLARE(sitecustomize)

enum { SCRIPT_SECONDS = 120 };

bool scripts_write(const struct workspace *workspace, struct failure *failure)
{
#define FILE_OF(name) {"scripts/" #name ".py", name##_py},
    static const struct {
        const char *path, *text;
    } files[] = {SCRIPTS(FILE_OF){"relay/sitecustomize.py", sitecustomize_py}};
    for (size_t i = 0; i < COUNT(files); i++) {
        const char *path = path_join(workspace->folder, files[i].path);
        if (!folder_create(path_folder(path)) || !file_write(path, files[i].text, S_IRUSR))
            return fail_errno(failure, "write", path);
    }
    return true;
}

json_t *script_ask(struct workspace *workspace, const char *python, const char *const *arguments)
{
    struct child child = {.workspace = workspace};
    texts_add(&child.words, python);
    texts_add(&child.words, text_format("%s/scripts/%s", workspace->folder, *arguments));
    while (*++arguments)
        texts_add(&child.words, *arguments);
    *LIST_ADD(child.variables) = (struct setting){"PYTHONDONTWRITEBYTECODE", "1"};
    *LIST_ADD(child.variables) = (struct setting){"PYTHONSAFEPATH", NULL};
    return child_answer(&child, SCRIPT_SECONDS);
}

const char *scripts_relay_folder(const struct workspace *workspace)
{
    return path_join(workspace->folder, "relay");
}
