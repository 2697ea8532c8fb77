#include "preload/record/latest.h"

#include "preload/base/large.h"
#include "preload/record/trace_file.h"

#include <string.h>

enum { FIRST_BYTES = 128 << 10, RUN_BYTES = 128 << 10, COPY_BYTES = 64 << 10 };

/* The first lines stay for good. Later ones form a run, until another kind of line follows them. */
static struct {
    uint64_t first, run, end; /* `end` is the file's size after the run */
    size_t copied;
} lines;
LARGE static char copy[COPY_BYTES]; /* of the run's last lines */

static void copy_add(const char *line, size_t length)
{
    if (length > COPY_BYTES / 2) {
        lines.copied = 0;
        return;
    }
    if (length > COPY_BYTES - lines.copied) {
        const char *end = copy + lines.copied;
        const char *kept = (char *)memchr(end - COPY_BYTES / 2, '\n', COPY_BYTES / 2) + 1;
        lines.copied = (size_t)(end - kept);
        memmove(copy, kept, lines.copied);
    }
    memcpy(copy + lines.copied, line, length);
    lines.copied += length;
}

void latest_make_room(const char *line, size_t length)
{
    if (lines.first < FIRST_BYTES) {
        lines.first += length;
        return;
    }
    if (trace_file_size() != lines.end)
        lines.run = lines.copied = 0;
    if (lines.run > RUN_BYTES && trace_file_cut(lines.end - lines.run)) {
        trace_file_append(copy, lines.copied);
        lines.run = lines.copied;
    }
    copy_add(line, length);
    lines.run += length;
    lines.end = trace_file_size() + length;
}

void latest_after_fork(void)
{
    memset(&lines, 0, sizeof lines);
}
