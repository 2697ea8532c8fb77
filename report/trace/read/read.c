#include "report/trace/read/read.h"

#include <errno.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trace/lines.h"
#include "report/trace/link.h"
#include "report/trace/read/events.h"

bool trace_files_add(text_list *files, const char *path, struct failure *failure)
{
    if (access(path, R_OK) != 0)
        return fail_errno(failure, "read", path);
    if (!disk_has_folder(path)) {
        texts_add_once(files, path);
        return true;
    }
    size_t found = 0, earlier = files->count;
    /* Where a folder has raw files, its saved traces are copies of those. */
    const char *ending = disk_glob(path, "*.jsonl").count ? ".jsonl" : ".gz";
    text_list names = disk_list(path);
    EACH (name, names) {
        const char *file = path_join(path, *name);
        struct stat status;
        if (!text_ends(*name, ending) || !disk_stat(file, &status) || !S_ISREG(status.st_mode))
            continue;
        found++;
        if (!texts_have(&(text_list){files->items, earlier, earlier}, file))
            texts_add(files, file);
    }
    return found > 0 || fail(failure, "%s holds no trace files (*.jsonl or *.gz)", path);
}

struct reading {
    struct builder builder;
    struct failure *failure;
    size_t events; /* in this file */
    void (*progress)(size_t done, size_t total);
    size_t bytes_before, bytes_in_all, offset;
};

static size_t size_of(const char *file)
{
    struct stat status;
    return disk_stat(file, &status) ? (size_t)status.st_size : 0;
}

/* A file may have grown since it was measured, and a pipe has no size. */
static void progress_tell(struct reading *reading, size_t offset)
{
    if (reading->progress && offset != reading->offset &&
        reading->bytes_before + offset < reading->bytes_in_all)
        reading->progress(reading->bytes_before + offset, reading->bytes_in_all);
    reading->offset = offset;
}

static bool line_take(struct text_line *line, void *data)
{
    struct reading *reading = data;
    struct json_line event;
    reading->builder.line = line->number;
    progress_tell(reading, line->offset);
    if (text_starts(line->text, "```"))
        return true; /* pasted from a bug report */
    const char *fault = json_line_split(line->text, &event);
    if (!fault && !json_line_text(&event, "ev"))
        fault = "it is not an event";
    else if (!fault && (json_line_text(&event, "pid") || json_line_text(&event, "t")))
        fault = "its numbers are written as text";
    if (fault) {
        builder_add_gap(&reading->builder, 1, line->ended ? fault : "the last line is cut off");
        return true;
    }

    int kind = text_index(event_names, json_line_text(&event, "ev"));
    bool heads = kind < 0 || kind == EVENT_PROCESS || kind == EVENT_RUN || kind == EVENT_FACTS;
    int64_t format = heads ? json_line_number(&event, "format", 0) : 0;
    if (format > TRACE_FORMAT)
        return fail(
            reading->failure,
            "%s is in trace format %lld, and this cudatrace reads up to format %d; upgrade it",
            reading->builder.file, (long long)format, TRACE_FORMAT);
    if (kind >= 0) {
        events_take(&reading->builder, kind, &event);
        reading->events++;
    }
    return true;
}

static bool file_read(struct reading *reading, const char *file)
{
    struct builder *builder = &reading->builder;
    builder->file = file;
    builder->line = 0;
    builder->watch = NULL;
    builder->first_of_file = builder->trace->processes.count;
    reading->events = reading->offset = 0;
    bool cut = false;
    if (!lines_read(file, line_take, reading, &cut, reading->failure))
        return false;
    if (cut)
        builder_add_gap(builder, 1, "the compressed file is cut off or damaged");
    if (!reading->events && builder->trace->files.count == 1)
        return fail(reading->failure, "%s is %s", file,
                    builder->line ? "not a cudatrace trace"
                    : cut         ? "damaged"
                                  : "empty");
    if (!builder->line)
        builder_add_gap(builder, 1, "the file is empty");
    events_close(builder);
    reading->bytes_before += reading->offset;
    return true;
}

bool trace_read(struct trace *trace, const text_list *files,
                void (*progress)(size_t done, size_t total), struct failure *failure)
{
    struct reading reading = {{.trace = trace}, failure, .progress = progress};
    *trace = (struct trace){.files = *files};
    EACH (file, *files)
        reading.bytes_in_all += progress ? size_of(*file) : 0;
    bool readable = true;
    EACH (file, *files)
        readable = readable && file_read(&reading, *file);
    if (progress)
        progress(reading.bytes_in_all, reading.bytes_in_all);
    if (!readable)
        return false;
    if (!trace->processes.count)
        return fail(failure, "%s holds no cudatrace events",
                    files->count ? files->items[0] : "the trace");
    trace_link(trace);
    return true;
}
