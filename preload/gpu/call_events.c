#include "preload/gpu/call_events.h"

#include "preload/record/log.h"
#include "preload/record/trace.h"

enum { TENTH = 100000000 };

static void add_module(struct line *line, const struct module *module, unsigned sm)
{
    struct fatbin_verdict verdict = module_verdict(module, sm);
    line_string(line, "images", module->images);
    if (module->number)
        line_number(line, "module", (int64_t)module->number);
    if (verdict.fit == FIT_JIT) {
        line_number(line, "ptx_bytes", (int64_t)verdict.ptx_bytes);
        line_number(line, "ptx_isa", verdict.ptx_isa);
    }
    if (sm)
        line_number(line, "sm", sm);
    if (verdict.fit != FIT_NO_CODE)
        line_string(line, "fit", fit_names[verdict.fit]);
}

void event_write_call(const struct call_facts *facts, int64_t id, int64_t parent, int64_t time)
{
    trace_note_environment();
    struct line line;
    trace_begin_at(&line, EVENT_CALL, time);
    line_number(&line, "id", id);
    if (parent)
        line_number(&line, "parent", parent);
    line_string(&line, "fn", facts->function);
    line_string(&line, "kind", call_kind_names[facts->kind]);
    line_string(&line, "compiler", facts->compiler);
    line_string(&line, "lib", facts->library);
    line_string(&line, "owner", facts->module.owner.path);
    line_string(&line, "owner_by", owner_source_names[facts->module.owner.source]);
    line_flag(&line, "before_context", facts->before_context);
    add_module(&line, &facts->module, facts->sm);
    trace_write(&line);
}

void event_write_call_end(int64_t id, const struct call_ending *ending)
{
    struct line line;
    trace_begin_at(&line, EVENT_CALL_END, ending->time);
    line_number(&line, "id", id);
    if (ending->has_result)
        line_number(&line, "result", ending->result);
    line_number(&line, "cpu", ending->cpu);
    if (ending->gpu_total) {
        line_number(&line, "gpu_free", (int64_t)ending->gpu_free);
        line_number(&line, "gpu_total", (int64_t)ending->gpu_total);
    }
    trace_write(&line);
}

bool log_slow_call(const struct call_facts *facts, int64_t nanoseconds)
{
    const char *compiler = facts->kind == CALL_DRIVER_COMPILER ? "the driver" : facts->compiler;
    /* A healthy start takes some tenths of a second too. */
    bool may_compile = compiler || module_verdict(&facts->module, facts->sm).fit == FIT_JIT;
    if (nanoseconds < (may_compile ? TENTH : 10 * TENTH))
        return false;
    const char *owner = facts->module.owner.path;
    long tenths = (long)((nanoseconds + TENTH / 2) / TENTH);
    log_line(LOG_LOADS, "%s %s %ld.%ld s%s%s", compiler ? compiler : facts->function,
             compiler ? "compiled for" : "took", tenths / 10, tenths % 10,
             owner ? ", on behalf of " : "", owner ? owner : "");
    return true;
}
