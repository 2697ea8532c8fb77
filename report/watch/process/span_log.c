#include "report/watch/process/span_log.h"

#include <string.h>
#include <unistd.h>

#include "report/base/map.h"
#include "report/base/text.h"

/* A span that goes on is written every second, and later after each 64th of its length. That is
 * what a killed `run` loses, and an hour in one span takes some 300 lines. */
enum { REWRITE_NS = 1000000000, REWRITE_PART = 64 };

/* An import has no name until its first module runs. One that stays so is of a compiled module. */
enum { NAMELESS_NS = 200000000 };

/* A job may wait for its peers or its data at every step. The samples have all of that time, so
 * only a long wait needs a span. */
enum { SHORTEST_RECURRING_NS = 200000000, BYTES_PER_DOUBLING = 384 << 10 };

int64_t span_log_coarsen(const struct span_log *log, int64_t ns)
{
    return (int64_t)((double)ns * (1 + (double)log->bytes / BYTES_PER_DOUBLING));
}

void span_log_write(struct span_log *log, struct line *line)
{
    if (log->file >= 0 && line_end(line) &&
        write(log->file, line->text, line->length) != (ssize_t)line->length)
        log->file = -1;
    log->bytes += (int64_t)line->length;
    line_release(line);
    log->lines++;
}

void span_log_announce(struct span_log *log, struct member *member)
{
    if (member->announced)
        return;
    member->announced = true;
    const struct image *image = &member->image;
    struct line line;
    line_begin(&line, EVENT_WATCHED, member->pid, member->pid, image->first_seen);
    line_number(&line, "ppid", member->ppid);
    line_string(&line, "program", image->program);
    if (image->interpreter.minor)
        line_string(&line, "python", text_format("3.%d", image->interpreter.minor));
    if (image->obstacle)
        line_string(&line, "obstacle", obstacle_names[image->obstacle]);
    span_log_write(log, &line);
}

void span_log_record(struct span_log *log, struct member *member, enum event_kind kind, int64_t now,
                     json_t *seen, uint64_t *written)
{
    const char *text = json_encode(seen, JSON_COMPACT);
    uint64_t hash = map_hash(text);
    if (hash == *written || log->file < 0)
        return;
    *written = hash;
    span_log_announce(log, member);
    const char *line = text_format("{\"ev\":\"%s\",\"pid\":%d,\"t\":%lld,\"seen\":%s}\n",
                                   event_names[kind], member->pid, (long long)now, text);
    if (write(log->file, line, strlen(line)) != (ssize_t)strlen(line))
        log->file = -1;
    log->bytes += (int64_t)strlen(line);
    log->lines++;
}

static void span_write(struct span_log *log, struct member *member, int64_t end, enum span_end how)
{
    struct open_span *span = &member->span;
    const struct doing *doing = &span->doing;
    if (doing->activity == ACTIVITY_OTHER || end <= span->start)
        return;
    if (activity_recurs(doing->activity) && how == SPAN_DONE && !span->written &&
        end - span->start < span_log_coarsen(log, SHORTEST_RECURRING_NS))
        return;
    span_log_announce(log, member);
    struct line line;
    line_begin(&line, EVENT_SPAN, member->pid, member->pid, end);
    line_number(&line, "from", span->start);
    line_string(&line, "activity", activity_names[doing->activity]);
    line_string(&line, "compiler", doing->compiler ? doing->compiler->name : NULL);
    line_string(&line, "what", *doing->what ? doing->what : NULL);
    if (span->anew_ns)
        line_number(&line, "anew", span->anew_ns);
    line_flag(&line, "unfinished", how == SPAN_UNFINISHED);
    line_flag(&line, "cut", how == SPAN_CUT);
    span_log_write(log, &line);
    span->written = end;
}

void span_log_close(struct span_log *log, struct member *member, int64_t end, enum span_end how)
{
    span_write(log, member, end, how);
    member->span = (struct open_span){.start = end};
}

static bool goes_on(const struct open_span *span, const struct doing *doing, int64_t now)
{
    bool gets_its_name =
        doing->activity == ACTIVITY_IMPORT && !*span->doing.what && now - span->start < NAMELESS_NS;
    return span->doing.activity == doing->activity && span->doing.compiler == doing->compiler &&
           (gets_its_name || strcmp(span->doing.what, doing->what) == 0);
}

int64_t span_log_change_time(const struct member *member, int64_t now)
{
    return member->known_until ? (member->known_until + now) / 2 : member->born;
}

void span_log_sample(struct span_log *log, struct member *member, const struct doing *doing,
                     int64_t now)
{
    struct open_span *span = &member->span;
    int64_t halfway = span_log_change_time(member, now);
    span->anew_ns += span->doing.anew ? halfway - member->known_until : 0;
    if (!goes_on(span, doing, halfway) || !member->known_until)
        span_log_close(log, member, halfway, SPAN_DONE);
    span->doing = *doing;
    span->anew_ns += doing->anew ? now - halfway : 0;
    member->known_until = now;

    int64_t unwritten = now - (span->written ? span->written : span->start);
    if (unwritten >= REWRITE_NS && unwritten >= (now - span->start) / REWRITE_PART)
        span_write(log, member, now, SPAN_UNFINISHED);
}
