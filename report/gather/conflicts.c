#include "report/gather/conflicts.h"

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/conflicts/find.h"
#include "report/packages/conflicts/standing.h"
#include "report/trace/good_runs.h"

/* A search may read a whole package's source, and a job may print tracebacks without end. */
enum { LAST_STATEMENTS = 6, MOST_INQUIRIES = 24, LONGEST_HIDDEN = 300 };

struct gathering {
    struct facts *facts;
    const struct swallowed *swallowed;
    struct conflict_facts asked; /* its conflicts include those of no kind */
};

static text_list files_loaded(const struct process *process)
{
    text_list files = process->parent ? files_loaded(process->parent) : (text_list){0};
    EACH (load, process->loads)
        if (!load->needed && load->path)
            texts_add(&files, load->path);
    return files;
}

/* The environment that the exception's packages are in, which a launcher's need not be. */
static const struct python *python_of(const struct facts *facts, const struct process *process,
                                      const struct statement *statement)
{
    const struct python *found = NULL;
    EACH (python, facts->pythons) {
        if (!found && process->argv.count && path_within(process->argv.items[0], python->prefix))
            found = python;
        EACH (frame, statement->frames)
            EACH (site, python->sites)
                if (path_within(frame->file, *site))
                    return python;
    }
    return found ? found : facts->pythons.items;
}

static void statement_examine(struct gathering *gathering, const struct process *process,
                              const struct statement *statement)
{
    struct facts *facts = gathering->facts;
    if (!statement->frames.count || gathering->asked.conflicts.count == MOST_INQUIRIES ||
        conflict_behind(&gathering->asked, statement))
        return;
    const struct job job = {process->exe, .cwd = process->environment->cwd,
                            .variables = process->environment->variables};
    struct inquiry inquiry = {facts->index, python_of(facts, process, statement), &job,
                              &facts->conflicts, .loaded = files_loaded(process)};
    inquiry_find_folders(&inquiry, &process->argv, &statement->frames);

    struct conflict conflict = {0}, key;
    conflict_bind(&key, statement);
    const struct swallowed *swallowed = gathering->swallowed;
    if (swallowed->real &&
        conflict_behind(&(struct conflict_facts){.conflicts = {&key, 1, 1}}, swallowed->shown)) {
        conflict = conflict_find(&inquiry, swallowed->real);
        conflict.hidden = text_shorten(
            text_format("%s: %s", swallowed->real->type, swallowed->real->message), LONGEST_HIDDEN);
        conflict_bind(&conflict, statement);
    } else {
        conflict = conflict_find(&inquiry, statement);
    }
    *LIST_ADD(gathering->asked.conflicts) = conflict;
    if (conflict.kind)
        *LIST_ADD(facts->conflicts.conflicts) = conflict;
}

/* That of the job's last traceback, or else its first. */
static const struct python *python_in_question(const struct facts *facts, const struct trace *trace)
{
    const struct python *python = facts->pythons.items;
    EACH (each, trace->processes)
        EACH (statement, (*each)->statements)
            if ((*statement)->frames.count && !(*statement)->passing)
                python = python_of(facts, *each, *statement);
    return python;
}

void conflicts_gather(struct facts *facts, const struct trace *trace, const char *host,
                      const struct process *own_launch, const struct swallowed *swallowed)
{
    if (!facts->pythons.count)
        return;
    struct conflict_facts *found = &facts->conflicts;
    const struct python *python = python_in_question(facts, trace);
    installed_list packages = standing_packages(facts->index, python);
    relation_list relations = relations_find(facts->index);
    found->sought = true;
    found->unmet = standing_unmet(&relations, python);
    if (own_launch)
        good_run_compare(own_launch, python, &packages, found);

    struct gathering gathering = {facts, .swallowed = swallowed};
    for (size_t back = 1; back <= LAST_STATEMENTS; back++)
        EACH (each, trace->processes) {
            const statement_list *said = &(*each)->statements;
            if (text_equal((*each)->host, host) && !(*each)->other_root && said->count >= back)
                statement_examine(&gathering, *each, said->items[said->count - back]);
        }
    found->held = standing_held(&relations, &found->conflicts);

    /* A job that went on without one of its packages is nothing to go back to. */
    bool failed = ending_failed(trace_ending(trace));
    if (failed || found->conflicts.count)
        found->installed_last = standing_installed_last(&packages);
    else if (own_launch && own_launch->ending.known && packages.count)
        good_run_save(own_launch, python, &packages);
}
