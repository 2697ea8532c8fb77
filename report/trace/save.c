#include "report/trace/save.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/disk.h"
#include "report/machine/facts.h"
#include "report/trace/json_line.h"
#include "report/trace/lines.h"

struct tour {
    const struct trace *trace;
    void (*visit)(const char *text, size_t length, void *data);
    void *data;
    size_t lines; /* of the current file */
};

static bool is_superseded(const struct trace *trace, const struct text_line *line)
{
    if (!text_starts(line->text, "{\"ev\":\"facts\""))
        return false;
    struct json_line event;
    char *copy = text_slice(line->text, line->length);
    const char *host = json_line_split(copy, &event) ? NULL : json_line_text(&event, "host");
    bool superseded = false;
    EACH (fresh, trace->fresh_facts)
        superseded |= text_equal(fresh->host, host);
    memory_free(copy);
    return superseded;
}

static bool line_pass(struct text_line *line, void *data)
{
    struct tour *tour = data;
    tour->lines++;
    if (!is_superseded(tour->trace, line))
        tour->visit(line->text, line->length, tour->data);
    return true;
}

static void event_pass(const json_t *event, const struct tour *tour)
{
    char *text = json_dumps(event, JSON_COMPACT);
    tour->visit(text, strlen(text), tour->data);
    free(text);
}

static void facts_pass(const struct gathered *gathered, const struct tour *tour)
{
    json_t *line = json_pack("{ss si so sI sO so}", "ev", event_names[EVENT_FACTS], "format",
                             TRACE_FORMAT, "host", json_text(gathered->host), "gathered",
                             (json_int_t)gathered->at_us, "running", gathered->running, "facts",
                             schema_save(&facts_schema, gathered->facts));
    event_pass(line, tour);
    json_decref(line);
}

/* The saved trace must not look more complete than it is. So damaged lines are kept, and a file
 * that was empty or broke off leaves one. */
bool trace_lines_visit(const struct trace *trace,
                       void (*visit)(const char *text, size_t length, void *data), void *data,
                       struct failure *failure)
{
    static const char loss[] = "(a file of this trace was empty or cut off)";
    EACH (file, trace->files) {
        struct tour tour = {trace, visit, .data = data};
        bool cut = false;
        if (!lines_read(*file, line_pass, &tour, &cut, failure))
            return false;
        if (cut || !tour.lines)
            visit(loss, strlen(loss), data);
    }
    const struct tour tour = {trace, visit, .data = data};
    for (size_t i = 0; i < json_array_size(trace->prediction); i++)
        event_pass(json_array_get(trace->prediction, i), &tour);
    EACH (fresh, trace->fresh_facts)
        facts_pass(fresh, &tour);
    return true;
}

static void line_write(const char *text, size_t length, void *file)
{
    gzwrite(file, text, (unsigned)length);
    gzputc((gzFile)file, '\n');
}

bool trace_save(const struct trace *trace, const char *path, struct failure *failure)
{
    /* A device or a pipe is written to, never replaced. */
    struct stat status;
    bool in_place = disk_stat(path, &status) && !S_ISREG(status.st_mode);
    char *draft = text_format("%s.XXXXXX", path);
    int descriptor = in_place ? open(path, O_WRONLY | O_CLOEXEC) : mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(failure, "write", path);

    gzFile file = gzdopen(descriptor, "wb");
    bool copied = trace_lines_visit(trace, line_write, file, failure);
    int error = Z_OK;
    gzerror(file, &error);
    bool written = gzclose(file) == Z_OK && error == Z_OK;
    if (copied && written && (in_place || rename(draft, path) == 0))
        return true;
    if (copied)
        fail_errno(failure, "write", path);
    if (!in_place)
        unlink(draft);
    return false;
}
