#include "report/diagnose/outcome/costs.h"

#include <signal.h>

#include "report/base/path.h"
#include "report/diagnose/outcome/timing.h"
#include "report/knowledge/exceptions.h"

static struct cost guess(bool fatal)
{
    return (struct cost){fatal, .guessed = fatal};
}

struct cost cost_of_lazy_symbol(const struct fate *fate)
{
    return (struct cost){.fatal = fate->ending.status == EXIT_LOADER};
}

struct cost cost_of_lookup(const struct fate *fate, const struct failed_lookup *lookup)
{
    if (fate_names(fate, lookup->function))
        return (struct cost){.fatal = true};
    if (!fate->silent)
        return guess(fate->gpu_in_doubt && !timing_went_on(fate->process, lookup->time));
    return guess(!fate->job_succeeded &&
                 timing_gave_up_after(fate->process, &fate->ending, lookup->time));
}

struct cost cost_of_refusal(const struct fate *fate, const struct refusal *refusal)
{
    return (struct cost){.fatal = !refusal->overcome && fate->gpu_in_doubt};
}

/* What such a package lacks shows only when a name or an operator of the file is asked for. */
struct cost cost_of_hidden_loads(const struct fate *fate, const problem_list *problems,
                                 const struct package *package)
{
    bool suspect = fate->silent && !fate->ending.signal;
    EACH (symptom, fate->words)
        suspect |= symptom_involves(*symptom, package) && exception_is_of_absence((*symptom)->type);
    EACH (problem, *problems)
        suspect &= !problem->cost.fatal || problem->need_guessed;
    return guess(suspect);
}

struct cost cost_of_illegal_instruction(const struct fate *fate)
{
    const struct crash *crash = fate->process->crash;
    return (struct cost){.fatal = (crash ? crash->signal : fate->ending.signal) == SIGILL};
}

const char *outcome_died_in(const struct fate *fate)
{
    const struct crash *crash = fate->process->crash;
    if (!crash)
        return timing_module_just_imported(fate->process);
    return text_equal(crash->library, fate->process->exe) ? NULL : crash->library;
}

static bool root_is_in_build(const struct fate *fate, const struct build *build)
{
    const struct symptom *root = fate->outcome->root;
    const struct course *course =
        root && root->process->build ? courses_get(&fate->outcome->courses, root->process) : NULL;
    while (course && course->process->pid != build->asker)
        course = course->parent;
    return course;
}

static bool build_is_named(const struct fate *fate, const struct build *build)
{
    EACH (need, build->needs)
        if (fate_names(fate, path_base(need->name)))
            return true;
    return fate_is_about(fate, SUBJECT_BUILD);
}

struct cost cost_of_build(const struct fate *fate, const struct build *build,
                          const struct process *asker)
{
    if (root_is_in_build(fate, build))
        return fate->outcome->root->cost;
    if (build_is_named(fate, build))
        return (struct cost){.fatal = true};
    if (!asker)
        return (struct cost){.guessed = fate->silent && !fate->ending.signal};
    bool failed = asker->heard
                      ? fate->silent
                      : ending_failed(trace_ending(fate->trace)) || ending_failed(&asker->ending);
    bool at_end = failed && !fate->job_succeeded &&
                  timing_ended_after_build(fate->trace, asker->facts, build);
    return (struct cost){at_end && !timing_went_on(asker, (build->ended - asker->start_us) * 1000),
                         .guessed = at_end};
}

/* The error may have been raised too fast for the compiler to be seen. */
static struct cost cost_of_cache_in_silence(const struct compiler *compiler,
                                            const struct cache_sighting *sighting, bool compiled)
{
    const struct cache_use *use = sighting->use;
    enum unwritable_effect effect = compiler->cache.unwritable;
    bool last =
        sighting->watched && timing_was_last_work(sighting->watched, use->compiler, sighting->at);
    /* A folder that the user named, and that is not there, lacks everything. */
    if (effect == UNWRITABLE_FAILS_IMPORT ||
        (last && (compiled || (use->variable && !use->exists))))
        return guess(true);
    bool meant_for_use = use->variable || use->exists;
    return (struct cost){effect == UNWRITABLE_FAILS_USE && (last || meant_for_use),
                         .guessed = true};
}

struct cost cost_of_cache(const struct trace *trace, const struct job_outcome *outcome,
                          const struct compiler *compiler, const struct cache_sighting *sighting,
                          bool compiled)
{
    const struct symptom *root = outcome->root;
    if (!sighting->use->refusal || !root)
        return (struct cost){0};
    if (root->said)
        return (struct cost){.fatal = symptom_names_folder(root, sighting->use->path)};
    const struct ending *ending = trace_ending(trace);
    return compiler->cache.unwritable && ending->status && !ending->signal
               ? cost_of_cache_in_silence(compiler, sighting, compiled)
               : (struct cost){0};
}
