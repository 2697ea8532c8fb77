#include "report/diagnose/outcome/costs.h"

#include <signal.h>

#include "report/diagnose/outcome/timing.h"

static struct cost guess(bool fatal)
{
    return (struct cost){fatal, .guessed = fatal};
}

struct cost cost_of_lookup(const struct fate *fate, const struct failed_lookup *lookup)
{
    return guess(timing_gave_up_after(fate, lookup->time));
}

struct cost cost_of_refusal(const struct fate *fate, const struct refusal *refusal)
{
    return (struct cost){.fatal = !refusal->overcome && ending_failed(&fate->ending)};
}

struct cost cost_of_lazy_symbol(const struct fate *fate)
{
    return (struct cost){.fatal = fate->ending.status == EXIT_LOADER};
}

struct cost cost_of_hidden_loads(const struct fate *fate, const problem_list *problems)
{
    bool last_suspect = ending_failed(&fate->ending) && !fate->ending.signal;
    EACH (problem, *problems)
        last_suspect &= !problem->cost.fatal || problem->need_guessed;
    return guess(last_suspect);
}

struct cost cost_of_illegal_instruction(const struct fate *fate)
{
    return (struct cost){.fatal = fate->ending.signal == SIGILL};
}

const char *outcome_module_died_in(const struct fate *fate)
{
    return timing_module_just_imported(fate->process);
}

struct cost cost_of_build(const struct fate *fate, const struct build *build,
                          const struct process *asker)
{
    bool failed = !fate->job_succeeded &&
                  (ending_failed(trace_ending(fate->trace)) || ending_failed(&asker->ending));
    bool at_end = failed && timing_ended_after_build(fate, build);
    return (struct cost){at_end && !timing_went_on(asker, (build->ended - asker->start_us) * 1000),
                         .guessed = at_end};
}

/* The error itself is not seen, and it may be raised too fast for the compiler to be. */
struct cost cost_of_cache(const struct trace *trace, const struct compiler *compiler,
                          const struct cache_sighting *sighting, bool compiled)
{
    const struct cache_use *use = sighting->use;
    enum unwritable_effect effect = compiler->cache.unwritable;
    const struct ending *ending = trace_ending(trace);
    if (!use->refusal || !effect || !ending->status || ending->signal)
        return (struct cost){0};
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
