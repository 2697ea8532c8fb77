#include "report/diagnose/symptoms/problem.h"

#include <dlfcn.h>
#include <signal.h>

#include "report/base/path.h"
#include "report/diagnose/symptoms/successes.h"
#include "report/gather/gather.h"
#include "tracer/gpu/catalog.h"

static const struct lookup *lookup_of(const struct retrace *retrace, const char *name)
{
    if (retrace)
        EACH (lookup, retrace->lookups)
            if (text_equal(lookup->name, name) || (name && text_equal(lookup->found, name)))
                return lookup;
    return NULL;
}

/* The loader names only the first library that it lacks. The model knows them all. */
static bool missing_add(problem_list *problems, struct problem problem)
{
    bool any = false;
    EACH (lookup, problem.retrace->lookups) {
        const struct place *end = lookup_end(lookup);
        if (lookup->found && (lookup->reused || !end || end->state != ELF_CUT))
            continue;
        problem.kind = PROBLEM_MISSING;
        problem.name = lookup->name;
        problem.requester = lookup->requester;
        problem.lookup = lookup;
        *LIST_ADD(*problems) = problem;
        any = true;
    }
    return any;
}

/* An older glibc does not say which library it had no room for. */
static const char *static_tls_culprit(const struct problem *problem)
{
    if (problem->name[0] == '/')
        return problem->name;
    if (problem->lookup && problem->lookup->found)
        return problem->lookup->found;
    const char *culprit = NULL;
    if (problem->retrace)
        EACH (lookup, problem->retrace->lookups)
            culprit = lookup->static_tls && !lookup->reused ? lookup->found : culprit;
    return culprit;
}

static void series_sort(problem_list *problems, const struct process *process,
                        const struct series *series)
{
    static const enum problem_kind kinds[] = {
        [LOAD_ERROR_OTHER] = PROBLEM_OTHER,           [LOAD_ERROR_NOT_FOUND] = PROBLEM_MISSING,
        [LOAD_ERROR_BAD_FILE] = PROBLEM_OTHER,        [LOAD_ERROR_VERSION] = PROBLEM_SYMBOL,
        [LOAD_ERROR_SYMBOL] = PROBLEM_SYMBOL,         [LOAD_ERROR_STATIC_TLS] = PROBLEM_STATIC_TLS,
        [LOAD_ERROR_EXEC_STACK] = PROBLEM_EXEC_STACK,
    };
    const struct load *load = series->closest;
    struct load_error error = load_error_read(load->error);
    struct problem problem = {
        .kind = load->outcome == OUTCOME_UNFINISHED ? PROBLEM_DIED : kinds[error.kind],
        .name = text_or(error.subject, load->requested),
        .requester = load->requester,
        .load = load,
        .series = series,
        .retrace = trace_retrace_of(process, load),
        .missing = {error.symbol, error.version, error.needer, .provider = error.provider},
    };
    if (problem.retrace && (problem.retrace->missing.symbol || problem.retrace->missing.version))
        problem.missing = problem.retrace->missing;

    bool search_failed = problem.kind == PROBLEM_MISSING || problem.kind >= PROBLEM_DIED;
    if (search_failed && problem.retrace && missing_add(problems, problem))
        return;
    if (problem.missing.symbol || problem.missing.version) {
        problem.kind = PROBLEM_SYMBOL;
        problem.name = text_or(problem.missing.provider, problem.name);
        problem.requester = problem.missing.needer;
    }
    /* The model finds what the loader did not: the files have changed, or the model is wrong. */
    if (problem.kind == PROBLEM_MISSING && problem.retrace)
        problem.kind = PROBLEM_OTHER;
    problem.lookup = lookup_of(problem.retrace, problem.name);
    if (problem.kind == PROBLEM_STATIC_TLS) {
        const char *culprit = static_tls_culprit(&problem);
        problem.name = culprit ? path_tidy(culprit) : load->requested;
        problem.culprit_unknown = !culprit;
    }
    *LIST_ADD(*problems) = problem;
}

/* Of loads inside loads, the innermost that never ended is where the process died. */
static const struct load *load_died_in(const struct process *process, const struct ending *ending)
{
    bool from_outside =
        ending->signal == SIGINT || ending->signal == SIGTERM || ending->signal == SIGHUP;
    if (process->running || from_outside || (ending->known && !ending_failed(ending)))
        return NULL;
    const struct load *innermost = NULL;
    EACH (load, process->loads)
        if (load->outcome == OUTCOME_UNFINISHED && load->requested)
            innermost = load;
    return innermost;
}

problem_list problems_find(const struct process *process, const struct ending *ending)
{
    struct successes successes = {0};
    load_selection unmet = {0};
    const struct load *died_in = load_died_in(process, ending);
    EACH (load, process->loads) {
        bool failed =
            load->outcome == OUTCOME_FAILED && !load->blocked && !(load->flags & RTLD_NOLOAD);
        if (!load->requested || (!failed && load != died_in))
            continue;
        if (!successes.process)
            successes = successes_find(process);
        if (!failed || load->needed || !load_succeeded_later(&successes, load, ending))
            *LIST_ADD(unmet) = load;
    }
    problem_list problems = {0};
    series_list all = tries_group(process, &unmet);
    EACH (series, all)
        series_sort(&problems, process, *series);
    return problems;
}

bool problem_involves_gpu(const struct problem *problem)
{
    if (problem->retrace)
        EACH (lookup, problem->retrace->lookups)
            if (catalog_find(lookup->name))
                return true;
    return catalog_find(problem->load->requested) || catalog_find(problem->name);
}
