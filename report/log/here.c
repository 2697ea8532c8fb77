#include "report/log/here.h"

#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/diagnose/outcome/root.h"
#include "report/machine/loads/load_error.h"
#include "report/packages/site.h"

struct joining {
    struct trace told;
    const struct symptom *root; /* NULL if the log shows no failure */
    const char *unloaded;       /* the file that the loader's words are about, or NULL */
    int pid;                    /* of the predicted process that stands for the failed one */
};

/* Programs put words of their own before the loader's. */
static void refusal_find(struct joining *joining, struct question *question)
{
    const char *line = joining->root ? joining->root->statement->known_text : NULL;
    struct load_error error = load_error_read(line);
    if (!error.kind)
        return;
    const char *space = strrchr(error.subject, ' ');
    question->failed_error = space ? line + (space + 1 - error.subject) : line;
    error = load_error_read(question->failed_error);
    question->failed_load = text_or(error.needer, error.subject);
    joining->unloaded = path_base(error.subject);
}

/* "/env/site-packages/torch" for a file in it; else NULL. */
static const char *package_folder(const char *path)
{
    const char *site = path ? python_site_of(path) : NULL;
    return site ? path_join(site, text_between(path_below(path, site), "", "/")) : NULL;
}

/* The environment that the failure's frames are in, if it is still there. Anybody may have made one
 * under /tmp, so it must be the user's own or root's. */
static const char *environment_find(const struct symptom *root)
{
    for (size_t i = root ? root->frames.count : 0; i--;) {
        const char *file = root->frames.items[i].file;
        const char *site = text_starts(file, "/") ? python_site_of(file) : NULL;
        const char *prefix = site ? path_tidy(path_join(site, "../../..")) : NULL;
        struct stat status;
        if (prefix && disk_has(path_join(prefix, "bin/python")) && disk_stat(prefix, &status) &&
            (status.st_uid == getuid() || status.st_uid == 0))
            return prefix;
    }
    return NULL;
}

/* The same failed load shows it best, and else a load from the package that failed. */
static size_t likeness(const struct joining *joining, const struct process *process)
{
    const frame_list frames = joining->root ? joining->root->frames : (frame_list){0};
    text_list folders = {0};
    EACH (frame, frames)
        texts_add_once(&folders, package_folder(frame->file));
    size_t best = 0;
    EACH (load, process->loads) {
        if (joining->unloaded &&
            text_equal(path_base(load_error_read(load->error).subject), joining->unloaded))
            return SIZE_MAX;
        for (size_t i = best; i < folders.count; i++)
            best = load->path && path_within(load->path, folders.items[i]) ? i + 1 : best;
    }
    return best;
}

static int predicted_choose(const struct joining *joining, const struct trace *predicted)
{
    int best = 0;
    size_t most = 0;
    EACH (each, predicted->processes) {
        size_t found = likeness(joining, *each);
        if (!best || found > most) {
            best = (*each)->pid;
            most = found;
        }
    }
    return best;
}

static void machine_lend(struct process *joined, const struct process *predicted)
{
    const struct process speaker = *joined;
    *joined = *predicted;
    joined->ending = speaker.ending;
    joined->pid = speaker.pid;
    joined->rank = speaker.rank;
    joined->latest = speaker.latest;
    joined->heard = true;
    joined->statements = speaker.statements;
    joined->log_file = speaker.log_file;
    joined->speaker = speaker.speaker;
}

static void trace_join(struct trace *trace, void *data)
{
    struct joining *joining = data;
    const struct process *failed =
        joining->root ? joining->root->process : joining->told.processes.items[0];
    const struct process *predicted = NULL;
    joining->pid = joining->pid ? joining->pid : predicted_choose(joining, trace);
    EACH (each, trace->processes)
        predicted = (*each)->pid == joining->pid ? *each : predicted;

    if (predicted)
        machine_lend((struct process *)failed, predicted);
    trace->processes = joining->told.processes;
    trace->log = joining->told.log;
    trace->predicted = false;
}

bool log_ask_here(struct trace *trace, struct question question, struct failure *failure)
{
    trace->log->here = true;
    struct joining joining = {*trace, .root = outcome_find(trace)->root};
    refusal_find(&joining, &question);
    question.python = text_or(question.python, environment_find(joining.root));
    question.amend = trace_join;
    question.amend_data = &joining;
    return predicted_trace_make(trace, &question, failure);
}
