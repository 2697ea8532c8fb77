#include "report/gather/lazy_imports.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/conflicts/complaint.h"
#include "report/packages/conflicts/inquiry.h"
#include "report/packages/conflicts/source.h"
#include "report/packages/site.h"
#include "report/words/reader.h"

enum { PATIENCE_SECONDS = 120, LAST_STATEMENTS = 3 };

static const char program[] = "import importlib, sys\n"
                              "del sys.path[0]\n"
                              "getattr(importlib.import_module(sys.argv[1]), sys.argv[2])";

/* A name that the package does not have needs no second look. */
static bool may_be_swallowed(const struct complaint *complaint)
{
    if (complaint->kind != COMPLAINT_NO_IMPORT || !python_site_of(complaint->file))
        return false;
    const char *source = disk_read(complaint->file);
    struct installed package = {0};
    texts_add(&package.folders, path_folder(complaint->file));
    return (text_has(source, "__getattr__") || text_has(source, "Lazy")) &&
           text_ends(complaint->file, "/__init__.py") &&
           (package_definition(&package, DEFINES_CLASS, complaint->name) ||
            package_definition(&package, DEFINES_FUNCTION, complaint->name) ||
            module_file_in(path_folder(complaint->file), complaint->name));
}

/* It runs as the job did, but untraced, and the alarm outlives the exec. */
static void child_become(const struct process *process, const char *python,
                         const struct complaint *complaint, int errors)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    EACH (setting, process->environment->variables)
        setenv(setting->name, setting->value, 1);
    text_list preloads = texts_split(getenv("LD_PRELOAD"), ": "), others = {0};
    EACH (preload, preloads)
        if (!text_has(*preload, "libcudatrace.so"))
            texts_add(&others, *preload);
    setenv("LD_PRELOAD", texts_join(&others, ":"), 1);
    if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(nothing, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0 && chdir(text_or(process->environment->cwd, ".")) == 0)
        execl(python, python, "-c", program, complaint->subject, complaint->name, (char *)NULL);
    _exit(EXIT_FAILURE);
}

static const char *errors_of_import(const struct process *process,
                                    const struct complaint *complaint)
{
    const struct job job = {.cwd = process->environment->cwd,
                            .variables = process->environment->variables};
    const char *python =
        process->argv.count ? job_find_program(&job, process->argv.items[0]) : NULL;
    int errors = python && text_starts(path_base(python), "python") ? disk_memory_file() : -1;
    if (errors < 0)
        return NULL;
    pid_t child = fork();
    if (child == 0)
        child_become(process, python, complaint, errors);
    const char *text =
        child > 0 && waitpid(child, NULL, 0) == child ? disk_read(disk_path_of(errors)) : NULL;
    close(errors);
    return text;
}

/* A name that the package simply lacks fails at once, with no other module being imported. */
static const struct statement *failed_import_in(const char *text)
{
    statement_list statements = statements_read(text_or(text, ""));
    const struct statement *last = statements.count ? statements.items[statements.count - 1] : NULL;
    for (size_t i = 1; last && text_equal(last->type, "AttributeError") && i < last->frames.count;
         i++)
        if (text_equal(last->frames.items[i].function, "<module>"))
            return last;
    return NULL;
}

struct swallowed lazy_import_repeat(const struct trace *trace, const char *host)
{
    EACH (each, trace->processes) {
        const statement_list *said = &(*each)->statements;
        for (size_t back = 1; back <= LAST_STATEMENTS && back <= said->count; back++) {
            const struct statement *shown = said->items[said->count - back], *first = shown;
            while (first->inner && first->raised_from)
                first = first->inner;
            struct complaint complaint = complaint_read(first->message);
            if (text_equal((*each)->host, host) && !(*each)->other_root &&
                may_be_swallowed(&complaint))
                return (struct swallowed){shown,
                                          failed_import_in(errors_of_import(*each, &complaint))};
        }
    }
    return (struct swallowed){0};
}
