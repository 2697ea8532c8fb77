#include "report/diagnose/rules/wording/jit_progress.h"

#include "report/base/units.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/compilers.h"
#include "report/knowledge/jit_cost.h"

const struct jit_call *jit_current_call(const struct jit_time *time)
{
    const struct jit_call *current = NULL;
    EACH (call, time->unfinished) {
        if (!call->process->running || (current && current->method && !call->method))
            continue;
        if (!current || call->seconds > current->seconds || (call->method && !current->method))
            current = call;
    }
    return current;
}

/* Of this process alone: other ranks do the same work beside it. */
static const char *progress_of(const struct process *process, const char *owner)
{
    int64_t all = process_ptx_bytes(process, owner);
    if (all <= 0)
        return "";
    const struct jit_time *own = jit_time_of(process);
    double done = 0, seconds = 0;
    EACH (group, own->modules.groups)
        if (text_equal((*group)->owner, owner) &&
            ((*group)->outcome == MODULE_COMPILED || (*group)->outcome == MODULE_CACHED)) {
            done += (*group)->ptx_bytes;
            seconds += (*group)->seconds;
        }
    const char *size = units_bytes((uint64_t)all);
    struct jit_cost cost = jit_cost_estimate((uint64_t)all, 0);
    /* An estimate that the clock has overtaken would only mislead. */
    if (done >= (double)all || (done <= 0 && seconds > cost.most_seconds))
        return "";
    if (done <= 0)
        return text_format("; its %s of PTX would take %s", size, jit_cost_range(cost));
    return text_format("; %d%% of its %s of PTX, about %s more if all is needed",
                       (int)(done * 100 / (double)all), size,
                       units_duration(seconds * ((double)all - done) / done));
}

const struct watched_span *jit_current_span(const struct jit_time *time)
{
    const struct watched_span *span = time->open_span.span;
    return span && span->unfinished ? span : NULL;
}

static const char *span_progress(const struct jit_time *time, const struct watched_span *span)
{
    double seconds = units_seconds(span->ns);
    EACH (share, time->by_compiler)
        seconds = text_equal((*share)->compiler, span->compiler) ? (*share)->seconds : seconds;
    return text_format("%s is compiling: %s so far", compiler_title(span->compiler),
                       units_duration(seconds));
}

const char *jit_progress_words(const struct jit_time *time)
{
    const struct jit_call *current = jit_current_call(time);
    /* The driver's own work says more than the span around it; a ptxas says less. */
    if (jit_current_span(time) && (!current || current->call->kind == CALL_COMPILER))
        return span_progress(time, jit_current_span(time));
    bool doubtful = current && current->method == METHOD_START &&
                    !process_ptx_bytes(current->process, current->owner);
    if (current && (!current->method || doubtful))
        return text_format("still in %s, after %s", wording_jit_call(current),
                           units_duration(current->seconds));
    if (!time->by_culprit.count)
        return NULL;

    /* Between two of many short compiles, the one that has cost most is named. */
    const struct jit_share *most = time->by_culprit.items[0];
    const struct process *process = current ? current->process : most->process;
    const char *owner = current ? current->owner : most->path;
    const char *compiler = current ? current->call->compiler : most->compiler;
    const char *so_far = units_duration(time->all.seconds);
    if (compiler)
        return text_format("%s is compiling%s: %s so far", compiler_title(compiler),
                           owner ? text_format(" for %s", wording_code_owner(process, owner)) : "",
                           so_far);
    return text_format("%scompiling %s for %s: %s so far%s",
                       time->driver.inferred ? "probably " : "", wording_code_owner(process, owner),
                       wording_gpu(process), so_far, progress_of(process, owner));
}
