/* The events about libraries. */
#include "report/base/text.h"
#include "report/trace/read/builder.h"

static struct load *load_add(struct builder *builder, const struct json_line *event)
{
    struct load *load = LIST_ADD(builder->process->loads);
    *load = (struct load){
        .requested = event_text(builder, event, "name"),
        .requester = event_text(builder, event, "by"),
        .environment = builder->environment,
        .start = event_amount(event, "t"),
        .ns = NOT_KNOWN,
        .count = 1,
        .tid = event_number(event, "tid", 0),
    };
    return load;
}

static void file_take(struct builder *builder, const struct json_line *event, struct load *load)
{
    load->path = event_text(builder, event, "path");
    load->real = text_or(event_text(builder, event, "real"), load->path);
}

void take_dlopen(struct builder *builder, const struct json_line *event)
{
    struct load *load = load_add(builder, event);
    load->id = event_number(event, "id", 0);
    load->parent = event_number(event, "parent", 0);
    load->flags = event_number(event, "flags", 0);
    load->outcome = OUTCOME_UNFINISHED;
    builder_add_id(builder, (struct id_entry){load->id, false, builder->process->loads.count - 1});
}

void take_dlopen_end(struct builder *builder, const struct json_line *event)
{
    /* Where the line with the beginning is damaged, the result still counts. */
    struct load *load = builder_load(builder, event_number(event, "id", 0));
    if (load)
        load->ns = json_line_flag(event, "late") ? NOT_KNOWN : event_time_since(event, load->start);
    else
        load = load_add(builder, event);
    load->outcome = event_word(event, "outcome", outcome_names);
    load->error = event_text(builder, event, "error");
    file_take(builder, event, load);
}

void take_object(struct builder *builder, const struct json_line *event)
{
    struct load *load = load_add(builder, event);
    load->needed = true;
    load->outcome = OUTCOME_LOADED;
    load->parent = event_number(event, "load", NOT_KNOWN);
    file_take(builder, event, load);
}

void take_redirect(struct builder *builder, const struct json_line *event)
{
    *LIST_ADD(builder->process->redirects) = (struct redirect){
        .name = text_or(event_text(builder, event, "name"), ""),
        .requester = event_text(builder, event, "by"),
        .target = event_text(builder, event, "target"),
        .source = event_text(builder, event, "source"),
        .reason = event_text(builder, event, "reason"),
        .action = event_word(event, "action", redirect_action_names),
        .load = event_number(event, "load", 0),
        .needed = text_equal(json_line_text(event, "via"), "needed"),
    };
}

/* A hooked function's failure is written once more if the program then reads the error. */
void take_dlsym(struct builder *builder, const struct json_line *event)
{
    struct failed_lookup lookup = {
        .function = event_text(builder, event, "fn"),
        .library = event_text(builder, event, "lib"),
        .requester = event_text(builder, event, "by"),
        .time = event_amount(event, "t"),
        .error_read = json_line_flag(event, "error_read"),
    };
    struct process *process = builder->process;
    size_t count = process->failed_lookups.count;
    if (count && process->failed_lookups.items[count - 1].function == lookup.function)
        process->failed_lookups.items[count - 1].error_read |= lookup.error_read;
    else if (lookup.function && lookup.library)
        *LIST_ADD(process->failed_lookups) = lookup;
}
