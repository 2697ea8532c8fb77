#include "report/trace/read/events.h"

#include "report/base/text.h"
#include "report/trace/read/shared_facts.h"

static const struct environment *environment_read(struct builder *builder,
                                                  const struct json_line *event)
{
    const char *source = text_or(json_line_nested(event, "env"), "{}");
    const char *cwd = event_text(builder, event, "cwd");
    char *key = text_format("%s%s", source, text_or(cwd, ""));
    struct map_entry *entry = map_put(&builder->environments, key);
    memory_free(key);
    if (entry->value)
        return entry->value;

    struct environment *environment = entry->value = NEW(struct environment);
    environment->cwd = cwd;
    json_t *variables = json_loads(source, 0, NULL), *value;
    const char *name;
    json_object_foreach (variables, name, value)
        if (json_is_string(value))
            *LIST_ADD(environment->variables) =
                (struct setting){text_copy(name), json_text_value(value)};
    json_decref(variables);
    return environment;
}

#define LIST_TRIM(list)                                                                            \
    ((list).capacity = (list).count,                                                               \
     (list).items =                                                                                \
         (list).count ? memory_resize((list).items, (list).count * sizeof *(list).items) : NULL)

void events_close(struct builder *builder)
{
    if (builder->process) {
        LIST_TRIM(builder->process->loads);
        LIST_TRIM(builder->process->calls);
    }
    builder->process = NULL;
    builder->ids.count = 0;
}

static void take_process(struct builder *builder, const struct json_line *event)
{
    events_close(builder);
    struct process *process = builder->process = NEW(struct process);
    *process = (struct process){
        .host = event_text(builder, event, "host"),
        .exe = event_text(builder, event, "exe"),
        .arch = event_text(builder, event, "arch"),
        .libc = event_text(builder, event, "libc"),
        .environment = builder->environment = environment_read(builder, event),
        .pid = event_number(event, "pid", 0),
        .ppid = event_number(event, "ppid", 0),
        .uid = event_number(event, "uid", NOT_KNOWN),
        .rank = event_number(event, "rank", NOT_KNOWN),
        .start_us = event_amount(event, "start"),
        .forked = json_line_flag(event, "forked"),
        .heard = json_line_flag(event, "heard"),
        .running = json_line_flag(event, "running"),
        .traced = true,
        .snapshot = event_word(event, "snapshot", snapshot_source_names),
        .other_root = json_line_flag(event, "other_root"),
    };
    json_t *argv = json_loads(text_or(json_line_nested(event, "argv"), "[]"), 0, NULL);
    for (size_t i = 0; i < json_array_size(argv); i++)
        texts_add(&process->argv, text_or(json_text_value(json_array_get(argv, i)), ""));
    json_decref(argv);
    *LIST_ADD(builder->trace->processes) = process;
}

static void take_run(struct builder *builder, const struct json_line *event)
{
    take_process(builder, event);
    builder->process->traced = false;
    builder->process->launched = true;
    builder->process->has_settings = json_line_nested(event, "settings");
    builder->process->settings = event_texts(event, "settings");
    *LIST_ADD(builder->trace->launches) = builder->process;
}

static void take_env(struct builder *builder, const struct json_line *event)
{
    builder->environment = environment_read(builder, event);
}

static void take_ending(struct builder *builder, const struct json_line *event)
{
    builder->process->crash = NULL; /* a fault that did not happen a second time */
    builder->process->called_exit |= json_line_flag(event, "called");
    builder->process->ending = (struct ending){
        .known = true,
        .status = event_number(event, "status", 0),
        .signal = event_number(event, "signal", 0),
        .error = event_text(builder, event, "error"),
        .kills_counted = event_number(event, "oom_kills", NOT_KNOWN) >= 0,
        .oom_kills = event_number(event, "oom_kills", 0),
        .peak_bytes = event_amount(event, "peak_bytes"),
    };
}

static void take_dropped(struct builder *builder, const struct json_line *event)
{
    builder_add_gap(builder, event_amount(event, "count"),
                    text_format("events were dropped: %s",
                                text_or(json_line_text(event, "reason"), "no reason is given")));
}

static void take_repeat(struct builder *builder, const struct json_line *event)
{
    struct load *load = builder_load(builder, event_number(event, "id", 0));
    struct call *call = builder_call(builder, event_number(event, "id", 0));
    if (load || call) {
        *(load ? &load->count : &call->count) = 1 + event_amount(event, "count");
        *(load ? &load->repeat_ns : &call->repeat_ns) = event_amount(event, "ns");
    }
    if (call) {
        call->repeat_cpu_ns = event_amount(event, "cpu");
        call->repeat_wall_ns = event_amount(event, "wall");
    }
}

void events_bind_facts(struct trace *trace, const struct gathered *gathered, size_t first)
{
    for (size_t i = first; i < trace->processes.count; i++) {
        struct process *process = trace->processes.items[i];
        if (process->facts || process->other_root || !text_equal(process->host, gathered->host))
            continue;
        process->facts = gathered->facts;
        for (size_t j = 0; j < json_array_size(gathered->running); j++)
            process->running |=
                json_integer_value(json_array_get(gathered->running, j)) == process->pid;
        int64_t age_us = gathered->at_us - process->start_us;
        if (process->running && age_us > process->latest / 1000)
            process->latest = age_us * 1000;
    }
}

static void take_facts(struct builder *builder, const struct json_line *event)
{
    struct gathered gathered = {
        shared_facts_read(&builder->facts, text_or(json_line_nested(event, "facts"), "{}")),
        json_line_text(event, "host"),
        event_amount(event, "gathered"),
        json_loads(text_or(json_line_nested(event, "running"), "[]"), 0, NULL),
    };
    if (gathered.facts)
        events_bind_facts(builder->trace, &gathered, builder->first_of_file);
    else
        builder_add_gap(builder, 1, "the facts about the machine are damaged");
    json_decref(gathered.running);
}

static event_taker *const takers[] = {
    [EVENT_PROCESS] = take_process,   [EVENT_ENV] = take_env,
    [EVENT_EXIT] = take_ending,       [EVENT_DROPPED] = take_dropped,
    [EVENT_DLOPEN] = take_dlopen,     [EVENT_DLOPEN_END] = take_dlopen_end,
    [EVENT_OBJECT] = take_object,     [EVENT_REPEAT] = take_repeat,
    [EVENT_REDIRECT] = take_redirect, [EVENT_CALL] = take_call,
    [EVENT_CALL_END] = take_call_end, [EVENT_DRIVER] = take_driver,
    [EVENT_GPU] = take_gpu,           [EVENT_CACHE] = take_cache,
    [EVENT_RUN] = take_run,           [EVENT_RUN_END] = take_ending,
    [EVENT_DLSYM] = take_dlsym,       [EVENT_BUILD] = take_build,
    [EVENT_SAID] = take_said,         [EVENT_CRASH] = take_crash,
    [EVENT_KILLED] = take_killed,     [EVENT_WROTE_ON] = take_wrote_on,
};

void events_take(struct builder *builder, enum event_kind kind, const struct json_line *event)
{
    if (kind == EVENT_FACTS) {
        take_facts(builder, event);
        return;
    }
    if (take_watch_event(builder, kind, event))
        return;
    /* Without its first line a process is nameless, but its events are kept. */
    int pid = event_number(event, "pid", 0);
    if (kind != EVENT_PROCESS && kind != EVENT_RUN &&
        (!builder->process || builder->process->pid != pid)) {
        take_process(builder, &(struct json_line){.count = 0});
        builder->process->pid = pid;
        builder_add_gap(builder, 1, "the line that describes the process is missing");
    }
    takers[kind](builder, event);
    if (event_amount(event, "t") > builder->process->latest)
        builder->process->latest = event_amount(event, "t");
}
