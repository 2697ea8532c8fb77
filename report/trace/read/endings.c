/* The events about how a process ended: its last words, its crash, and its children's deaths. */
#include "report/base/json.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/trace/read/builder.h"
#include "report/trace/saved_statements.h"

/* A report that goes on for longer than this is read as several. */
enum { LONGEST_SAID = 256 << 10, FURTHEST_PART = 16 };

/* A line of another thread, or of the other descriptor, may have come between two parts. */
static struct said *said_continued(struct process *process, int id, int descriptor)
{
    for (size_t back = 1; id && back <= FURTHEST_PART && back <= process->said.count; back++) {
        struct said *said = &process->said.items[process->said.count - back];
        if (said->id == id && said->descriptor == descriptor)
            return said->whole.length < LONGEST_SAID ? said : NULL;
    }
    return NULL;
}

void take_said(struct builder *builder, const struct json_line *event)
{
    int id = event_number(event, "id", 0), descriptor = event_number(event, "fd", 2);
    struct said *said = said_continued(builder->process, id, descriptor);
    if (!said) {
        said = LIST_ADD(builder->process->said);
        *said = (struct said){.time = event_amount(event, "t"),
                              .descriptor = descriptor,
                              .unmarked = json_line_flag(event, "unmarked"),
                              .id = id};
    }
    builder->process->open_files = event_amount(event, "open_files");
    builder->process->address_space = event_amount(event, "address_space");
    builder->process->locked_memory = event_amount(event, "locked_memory");
    buffer_add(&said->whole, text_or(json_line_text(event, "text"), ""));
    said->text = said->whole.length ? buffer_text(&said->whole) : NULL;
    json_t *statements = json_line_value(event, "statements");
    statements_load(statements, &builder->process->statements);
    json_decref(statements);
}

void take_wrote_on(struct builder *builder, const struct json_line *event)
{
    builder->process->wrote_on = event_amount(event, "t");
}

static bool is_runtime(const char *path)
{
    static const char *const starts[] = {"libc.so",    "libc-2.",  "libm.so",   "libm-2.",
                                         "libpthread", "libdl.so", "libdl-2.",  "librt.so",
                                         "librt-2.",   "libgcc_s", "libstdc++", "libc++",
                                         "ld-linux",   "ld-2.",    "libunwind", "linux-vdso"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (text_starts(path_base(path), starts[i]))
            return true;
    return false;
}

static frame_list frames_of(const struct json_line *event)
{
    frame_list frames = {0};
    json_t *array = json_line_value(event, "frames");
    for (size_t i = json_array_size(array); i-- > 0;) {
        json_t *frame = json_array_get(array, i);
        *LIST_ADD(frames) = (struct code_frame){
            .file = text_or(json_text_value(json_object_get(frame, "file")), "?"),
            .function = text_or(json_text_value(json_object_get(frame, "function")), "?"),
            .line = json_integer_value(json_object_get(frame, "line")),
        };
    }
    json_decref(array);
    return frames;
}

void take_crash(struct builder *builder, const struct json_line *event)
{
    struct crash *crash = NEW(struct crash);
    *crash = (struct crash){
        .signal = event_number(event, "signal", 0),
        .time = event_amount(event, "t"),
        .libraries = event_texts(event, "libraries"),
        .frames = frames_of(event),
    };
    EACH (library, crash->libraries)
        if (!crash->library && !is_runtime(*library))
            crash->library = *library;
    builder->process->crash = crash;
    builder->process->ending = (struct ending){.known = true, .signal = crash->signal};
}

void take_killed(struct builder *builder, const struct json_line *event)
{
    *LIST_ADD(builder->process->killed_children) = (struct killed_child){
        .pid = event_number(event, "child", 0),
        .signal = event_number(event, "signal", 0),
        .time = event_amount(event, "t"),
    };
}
