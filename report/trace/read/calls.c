/* The events about GPU calls and compilers. */
#include "report/base/text.h"
#include "report/trace/read/builder.h"

void take_call(struct builder *builder, const struct json_line *event)
{
    struct call call = {
        .function = text_or(event_text(builder, event, "fn"), "?"),
        .compiler = event_text(builder, event, "compiler"),
        .library = event_text(builder, event, "lib"),
        .owner = event_text(builder, event, "owner"),
        .images = event_text(builder, event, "images"),
        .fit = event_text(builder, event, "fit"),
        .environment = builder->environment,
        .start = event_amount(event, "t"),
        .ns = NOT_KNOWN,
        .cpu_ns = NOT_KNOWN,
        .count = 1,
        .ptx_bytes = event_amount(event, "ptx_bytes"),
        .id = event_number(event, "id", 0),
        .parent = event_number(event, "parent", 0),
        .tid = event_number(event, "tid", 0),
        .module = event_number(event, "module", 0),
        .ptx_isa = event_number(event, "ptx_isa", 0),
        .sm = event_number(event, "sm", 0),
        .kind = event_word(event, "kind", call_kind_names),
        .before_context = json_line_flag(event, "before_context"),
    };
    builder_add_id(builder, (struct id_entry){call.id, true, builder->process->calls.count});
    *LIST_ADD(builder->process->calls) = call;
}

void take_call_end(struct builder *builder, const struct json_line *event)
{
    struct call *call = builder_call(builder, event_number(event, "id", 0));
    if (!call)
        return;
    call->ns = event_time_since(event, call->start);
    call->cpu_ns = json_line_number(event, "cpu", NOT_KNOWN);
    call->result = event_number(event, "result", 0);
    call->gpu_free = event_amount(event, "gpu_free");
    call->gpu_total = event_amount(event, "gpu_total");
}

void take_driver(struct builder *builder, const struct json_line *event)
{
    builder->process->driver = event_text(builder, event, "lib");
    builder->process->driver_api = event_number(event, "api", 0);
}

void take_gpu(struct builder *builder, const struct json_line *event)
{
    *LIST_ADD(builder->process->gpus) =
        (struct gpu){event_text(builder, event, "name"), event_amount(event, "sm")};
}

void take_cache(struct builder *builder, const struct json_line *event)
{
    *LIST_ADD(builder->process->cache_sizes) = (struct cache_size){
        .path = event_text(builder, event, "path"),
        .when = event_text(builder, event, "when"),
        .bytes = json_line_number(event, "bytes", NOT_KNOWN),
        .files = event_amount(event, "files"),
        .writable = json_line_number(event, "writable", NOT_KNOWN),
        .file_system = event_amount(event, "fs"),
    };
}

void take_build(struct builder *builder, const struct json_line *event)
{
    struct build_event *build = NEW(struct build_event);
    *build = (struct build_event){
        .program = text_or(event_text(builder, event, "program"), "?"),
        .outcome = event_word(event, "outcome", build_outcome_names),
        .includes = event_texts(event, "includes"),
        .may_include = event_texts(event, "may_include"),
    };
    builder->process->build = build;
}
