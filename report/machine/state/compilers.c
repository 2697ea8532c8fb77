#include "report/machine/state/compilers.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/inspect/tool_release.h"
#include "report/knowledge/failures/message_parts.h"

/* The toolkit's own header says so, in the error that it raises for a later one. */
static int64_t newest_gcc_of(const char *nvcc)
{
    const char *root = path_folder(path_folder(nvcc));
    text_list headers = disk_glob(root, "targets/*/include/crt/host_config.h");
    const char *text =
        disk_read(headers.count ? headers.items[0] : path_join(root, "include/crt/host_config.h"));
    return (int64_t)message_number(text, "gcc versions later than ");
}

/* Distributions install the releases that are not their default as g++-12 and the like. */
static void host_compilers_find(struct host_state *state, const struct job *job)
{
    text_list folders = texts_split(settings_get(&job->variables, "PATH"), ":"), names = {0};
    texts_add_once(&folders, "/usr/bin");
    EACH (folder, folders) {
        text_list found = disk_glob(*folder, "g++-[0-9]*");
        EACH (path, found)
            if (texts_add_once(&names, path_base(*path)))
                *LIST_ADD(state->host_compilers) =
                    (struct host_compiler){*path, strtol(strrchr(*path, '-') + 1, NULL, 10)};
    }
}

void state_survey_compilers(struct host_state *state, const struct job *job, const text_list *nvccs)
{
    text_list seen = {0};
    EACH (nvcc, *nvccs) {
        const char *real = disk_real_path(*nvcc);
        const char *release = texts_add_once(&seen, real) ? tool_release(real) : NULL;
        if (release)
            *LIST_ADD(state->toolkits) =
                (struct toolkit){real, release, newest_gcc_of(real), nvcc == nvccs->items};
    }
    host_compilers_find(state, job);
}
