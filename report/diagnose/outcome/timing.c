#include "report/diagnose/outcome/timing.h"

#include <signal.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/units.h"

/* A program gives up on a library within this time, traceback and clean-up included. */
#define GIVING_UP_NS 10000000000

/* How long an import may take to its end, a core dump included. */
#define IMPORT_NS 5000000000

/* A server takes longer than a script to wind its workers up. */
enum { WINDING_UP_US = 60000000 };

/* A Python that has raised an error still imports a little, and takes seconds to end. */
static const double dying_work_seconds = 0.5, dying_seconds = 10;

/* Python takes this long to end, with a framework loaded. */
static const double ending_seconds = 3;

/* The last dlopen that is not part of giving up. */
static const struct load *last_try(const struct process *process)
{
    for (size_t i = process->loads.count; i--;)
        if (try_is_deliberate(&process->loads.items[i]))
            return &process->loads.items[i];
    return NULL;
}

bool timing_went_on(const struct process *process, int64_t time)
{
    const struct load *last = last_try(process);
    return last && last->start > time;
}

bool timing_is_soon(int64_t first_us, int64_t second_us)
{
    return second_us - first_us < WINDING_UP_US;
}

bool timing_is_at_once(int64_t first_us, int64_t second_us)
{
    return units_seconds((second_us - first_us) * 1000) < ending_seconds;
}

/* A signal from outside is no reaction to anything that the program met. */
bool timing_gave_up_after(const struct process *process, const struct ending *ending, int64_t time)
{
    int signal = ending->signal;
    return ending_failed(ending) && (!signal || signal == SIGABRT || signal == SIGSEGV) &&
           process->latest - time < GIVING_UP_NS && !timing_went_on(process, time);
}

bool timing_came_last(const struct process *process, const struct series *series)
{
    const struct load *load = series->tries.items[series->tries.count - 1];
    const struct load *last = last_try(process);
    if (!last || process->running || process->successor)
        return false;
    bool respelt = last->outcome == OUTCOME_FAILED &&
                   text_equal(try_stem(last->requested), try_stem(load->requested));
    return (last <= load || respelt) &&
           process->latest - load->start - load->repeat_ns < GIVING_UP_NS + load->ns;
}

/* Python runs a module's own start-up function once the loader has finished with it. */
const char *timing_module_just_imported(const struct process *process)
{
    const struct load *last = NULL;
    EACH (load, process->loads)
        last = !load->needed && load->parent == 0 && load->path ? load : last;
    bool imported = last && (text_has(path_base(last->requester), "python") ||
                             text_has(last->path, ".cpython-"));
    return imported && !text_has(last->path, "/lib-dynload/") &&
                   process->latest - last->start - last->ns < IMPORT_NS
               ? last->path
               : NULL;
}

/* ninja waits for the compiles that it has begun, which can take minutes, before it fails too. */
static int64_t last_failure(const struct facts *facts, const struct build *build)
{
    int64_t last = build->ended;
    EACH (other, facts->builds)
        if (other->asker == build->asker && other->outcome == BUILD_FAILED && other->ended > last)
            last = other->ended;
    return last;
}

bool timing_ended_after_build(const struct trace *trace, const struct facts *facts,
                              const struct build *build)
{
    const struct process *leader = trace_leader(trace);
    int64_t job_ended = leader->start_us + leader->latest / 1000;
    return job_ended - last_failure(facts, build) < WINDING_UP_US;
}

bool timing_was_last_work(const struct watched *watched, const char *compiler, int64_t at)
{
    int64_t end = at, later = 0;
    EACH (span, watched->spans)
        if ((span->start <= at || text_equal(span->compiler, compiler)) &&
            span->start + span->ns > end)
            end = span->start + span->ns;
    EACH (span, watched->spans)
        later += span->start >= end ? span->ns : 0;
    return units_seconds(later) < dying_work_seconds &&
           units_seconds(watched->watch->latest - end) < dying_seconds;
}

bool timing_ended_in_span(const struct watched *watched, const struct watched_span *span)
{
    return watched->watch->ended && span == &watched->spans.items[watched->spans.count - 1] &&
           units_seconds(watched->watch->latest - span->start - span->ns) < ending_seconds;
}
