#include "report/gather/conflicts.h"

#include <inttypes.h>

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/gather/variables.h"
#include "report/packages/audit/audit.h"
#include "report/packages/conflicts/find.h"
#include "report/packages/conflicts/standing.h"
#include "report/trace/good_runs.h"

/* A search may read a whole package's source, and a job may print tracebacks without end. */
enum { LAST_STATEMENTS = 6, MOST_INQUIRIES = 24, LONGEST_HIDDEN = 300 };

struct gathering {
    struct facts *facts;
    const struct trace *trace;
    const struct process *own_launch;
    const struct swallowed *swallowed;
    struct map asked;            /* from an exception's whole text to its conflict, of any kind */
    LIST(struct conflict *) met; /* the same, in their order */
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

static const char *whole_text(const struct statement *statement)
{
    text_list parts = {0};
    for (const struct statement *link = statement; link; link = link->inner) {
        texts_add(&parts, text_format("%s: %s", text_or(link->type, ""), link->message));
        EACH (frame, link->frames)
            texts_add(&parts, text_format("%s:%" PRId64, text_or(frame->file, ""), frame->line));
    }
    return texts_join(&parts, "\n");
}

/* The script that Python was given, and the user's other files that led to the exception. */
static text_list users_scripts(const struct inquiry *inquiry, const struct statement *statement)
{
    text_list files = {0}, scripts = {0};
    EACH (word, inquiry->argv)
        texts_add(&files, *word);
    EACH (frame, statement->frames)
        texts_add(&files, frame->file);
    EACH (file, files) {
        const char *path = text_ends(*file, ".py")
                               ? path_tidy(path_join(text_or(inquiry->job->cwd, "/"), *file))
                               : NULL;
        if (party_of_file(inquiry, path).kind == PARTY_USER)
            texts_add_once(&scripts, path);
    }
    return scripts;
}

static struct conflict conflict_seek(const struct gathering *gathering,
                                     const struct process *process,
                                     const struct statement *statement)
{
    struct facts *facts = gathering->facts;
    const struct job job = {process->exe, .cwd = process->environment->cwd,
                            .variables = process->environment->variables};
    struct inquiry inquiry = {
        facts->index,      python_of(facts, process, statement), &job,
        &facts->conflicts, .loaded = files_loaded(process),      .argv = process->argv};
    inquiry_find_folders(&inquiry, &statement->frames);
    text_list scripts = users_scripts(&inquiry, statement);
    inquiry.variables =
        variables_gather(gathering->trace, process, gathering->own_launch, &scripts);

    const struct swallowed *swallowed = gathering->swallowed;
    if (!swallowed->real || !text_equal(whole_text(swallowed->shown), whole_text(statement)))
        return conflict_find(&inquiry, statement);
    struct conflict conflict = conflict_find(&inquiry, swallowed->real);
    conflict.hidden = text_shorten(
        text_format("%s: %s", swallowed->real->type, swallowed->real->message), LONGEST_HIDDEN);
    return conflict;
}

static void statement_examine(struct gathering *gathering, const struct process *process,
                              const struct statement *statement)
{
    if (!statement->frames.count && !(statement->last && statement->kind != STATEMENT_SIGNAL))
        return;
    const char *text = whole_text(statement);
    struct conflict *conflict = map_get(&gathering->asked, text);
    if (!conflict && gathering->met.count < MOST_INQUIRIES) {
        conflict = *LIST_ADD(gathering->met) = NEW(struct conflict);
        *conflict = conflict_seek(gathering, process, statement);
        map_put(&gathering->asked, text)->value = conflict;
    }
    if (conflict)
        conflict_bind(conflict, statement);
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

    if (trace->predicted && !trace->log)
        found->conflicts = environment_audit(facts->index, python, &relations);

    struct gathering gathering = {facts, trace, own_launch, .swallowed = swallowed};
    for (size_t back = 1; back <= LAST_STATEMENTS; back++)
        EACH (each, trace->processes) {
            const statement_list *said = &(*each)->statements;
            if (text_equal((*each)->host, host) && !(*each)->other_root && said->count >= back)
                statement_examine(&gathering, *each, said->items[said->count - back]);
        }
    EACH (conflict, gathering.met)
        if ((*conflict)->kind)
            *LIST_ADD(found->conflicts) = **conflict;
    found->held = standing_held(&relations, &found->conflicts);

    /* A job that went on without one of its packages is nothing to go back to. */
    bool failed = trace_may_have_failed(trace);
    if (failed || found->conflicts.count)
        found->installed_last = standing_installed_last(&packages);
    else if (own_launch && own_launch->ending.known && packages.count)
        good_run_save(own_launch, python, &packages);
}
