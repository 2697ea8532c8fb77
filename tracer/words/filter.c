#include "tracer/words/filter.h"

#include <string.h>

enum { SHORT_WRITE = 40 };
enum { HISTORY_BYTES = 8 << 10, SYNTAX_LINES = 4, LAST_LINES = 5, WORD_BYTES = 512 };

/* A program that gives up writes less than this many times more, a native stack included. Writes
 * are counted and not lines, since a buffer that is flushed at the end holds older ones. */
enum { WRITES_OF_AN_ENDING = 80 };

/* Standard output holds a job's results, so only its very end is searched for errors. */
enum { LAST_LINES_OF_OUTPUT = 20 };

static const char *line_end(const struct voice *voice, const char *line)
{
    return (const char *)memchr(line, '\n', (size_t)(voice->recent + voice->length - line)) + 1;
}

/* NULL where that has been kept already, or is forgotten. */
static const char *line_before(const struct voice *voice, const char *line)
{
    const char *first = voice->recent + voice->spent;
    if (!line || line <= first)
        return NULL;
    const char *newline = memrchr(first, '\n', (size_t)(line - 1 - first));
    return newline ? newline + 1 : first;
}

/* A cut inside a word could leave the half of a secret, which would not be known for one. */
static char *last_space(char *end)
{
    char *space = memrchr(end - WORD_BYTES, ' ', WORD_BYTES);
    return space ? space : end - 1;
}

/* The line as a terminal would leave it, without secrets. It lasts until the next call. */
static const char *line_clean(struct filter *filter, const struct voice *voice, const char *line)
{
    char *out = filter->line;
    const char *end = line_end(voice, line) - 1;
    while (end > line && end[-1] == '\r')
        end--;
    const char *start = memrchr(line, '\r', (size_t)(end - line)), *at = start ? start + 1 : line;
    for (; at < end && out < filter->line + LONGEST_LINE - 1; at++) {
        if (*at == '\033' && at[1] == '[')
            for (at += 2; at < end && *at < '@';)
                at++;
        else if (*at)
            *out++ = *at;
    }
    out = at < end ? last_space(out) : out;
    size_t length = (size_t)(out - filter->line);
    stpcpy(filter->line + secrets_remove(filter->output->secrets(), filter->line, length), "\n");
    return filter->line;
}

static int descriptor_of(const struct filter *filter, const struct voice *voice)
{
    return (int)(voice - filter->voices) + 1;
}

static bool holds_message(const struct filter *filter, const char *text)
{
    return sieve_finds_message(&filter->sieve, text, strchr(text, '\0'));
}

static void keep(struct filter *filter, const struct excerpt *excerpt)
{
    filter->output->keep(excerpt);
    filter->stale_at = filter->writes + WRITES_OF_AN_ENDING;
}

static void keep_passage(struct filter *filter, struct voice *voice, bool unmarked)
{
    struct passage *passage = &voice->passage;
    if (!passage->is_due)
        return;
    if (passage->length)
        keep(filter, &(struct excerpt){passage->text, descriptor_of(filter, voice), voice->number,
                                       unmarked});
    filter->heard_report |= !unmarked;
    passage_clear_text(passage);
}

static void close_passage(struct filter *filter, struct voice *voice)
{
    passage_close(&voice->passage);
    keep_passage(filter, voice, false);
}

static void spend(struct voice *voice, const char *line)
{
    voice->spent = (size_t)(line_end(voice, line) - voice->recent);
}

static bool passage_takes(struct filter *filter, struct voice *voice, const char *line)
{
    size_t place = (size_t)(line - voice->recent);
    bool first = place == voice->write_line;
    struct spoken_line spoken = {line_clean(filter, voice, line), descriptor_of(filter, voice),
                                 first ? voice->line_follows_on : true, first, voice->is_logged};
    enum stage stage = voice->passage.stage;
    bool taken = passage_take(&voice->passage, &spoken);
    if (taken)
        spend(voice, line);
    /* A long message must not push the exception's own line out of the middle. */
    if (voice->passage.stage != stage)
        keep_passage(filter, voice, false);
    return taken;
}

/* Python has written the place and the source before the line that gives it away. */
static bool open_syntax_error(struct filter *filter, struct voice *voice, const char *line)
{
    const char *first = line_before(voice, line);
    for (int i = 0; first && i < SYNTAX_LINES; i++, first = line_before(voice, first)) {
        const char *text = line_clean(filter, voice, first), *place = strstr(text, "  File \"");
        if (!place)
            continue;
        close_passage(filter, voice);
        voice->number = ++filter->numbers;
        passage_open(&voice->passage, text, OPENS_SYNTAX, (size_t)(place - text));
        while ((first = line_end(voice, first)) <= line)
            passage_takes(filter, voice, first);
        return true;
    }
    return false;
}

/* The line that belongs in front: what became of a traceback, or a cause that has none. */
static const char *lead_in(struct filter *filter, const struct voice *voice, const char *line,
                           enum opening opening, size_t prefix)
{
    const char *before = line_before(voice, line);
    before = opening == OPENS_LINK ? line_before(voice, before) : before;
    const char *text = before ? line_clean(filter, voice, before) : "";
    if (opening == OPENS_LINK)
        return strlen(text) > prefix && sign_is_exception(text + prefix) && strchr(text, ':')
                   ? text
                   : NULL;
    return (opening == OPENS_TRACEBACK || opening == OPENS_GROUP) && sign_leads_in(text) ? text
                                                                                         : NULL;
}

static bool follows_log_line(struct filter *filter, const struct voice *voice, const char *line)
{
    const char *before = line_before(voice, line);
    return before && (size_t)(line - voice->recent) != voice->write_line &&
           sign_has_log_level(line_clean(filter, voice, before));
}

static void keep_unmarked(struct filter *filter, struct voice *voice, const char *const *backwards,
                          size_t count)
{
    *voice->passage.prefix = '\0';
    voice->passage.is_due = count;
    voice->number = ++filter->numbers;
    while (count)
        passage_add(&voice->passage, line_clean(filter, voice, backwards[--count]));
    keep_passage(filter, voice, true);
}

/* A library may print its error and return nothing, and the program then fails over that. A line
 * that comes in one write with the traceback is the program's own record of it. */
static void keep_errors_before(struct filter *filter, struct voice *voice, const char *header)
{
    if (descriptor_of(filter, voice) != 2 ||
        (size_t)(header - voice->recent) != voice->write_line ||
        filter->writes - voice->last_write > LAST_LINES)
        return;
    const char *found[LAST_LINES], *line = header;
    size_t count = 0;
    while (count < LAST_LINES && (line = line_before(voice, line))) {
        const char *text = line_clean(filter, voice, line);
        if (!sign_looks_like_error(text, 2) || sign_is_routine(text) || sign_leads_in(text) ||
            holds_message(filter, text))
            break;
        found[count++] = line;
    }
    if (count)
        keep_unmarked(filter, voice, found, count);
}

static void open_passage(struct filter *filter, struct voice *voice, const char *line,
                         enum opening opening, size_t prefix)
{
    struct passage *passage = &voice->passage;
    bool linked = passage->stage == STAGE_FRAMES && passage->opening == OPENS_LINK;
    if (!linked) {
        close_passage(filter, voice);
        if (opening == OPENS_TRACEBACK)
            keep_errors_before(filter, voice, line);
        const char *lead = lead_in(filter, voice, line, opening, prefix);
        if (lead)
            passage_add(passage, lead);
        if (opening == OPENS_LINK)
            passage_add(passage, "\n");
        else
            voice->is_logged = follows_log_line(filter, voice, line);
        if (lead || opening != OPENS_LINK || !voice->number)
            voice->number = ++filter->numbers;
    }
    passage_open(passage, line_clean(filter, voice, line), opening, prefix);
    spend(voice, line);
}

static void examine_line(struct filter *filter, struct voice *voice, const char *line)
{
    if (voice->passage.stage != STAGE_CLOSED && passage_takes(filter, voice, line))
        return;
    size_t prefix;
    enum opening opening = sign_opening(line_clean(filter, voice, line), &prefix);
    if (opening == OPENS_SYNTAX && open_syntax_error(filter, voice, line))
        return;
    if (opening != OPENS_NOTHING && opening != OPENS_SYNTAX)
        open_passage(filter, voice, line, opening, prefix);
    else if (holds_message(filter, line_clean(filter, voice, line)))
        keep(filter, &(struct excerpt){filter->line, descriptor_of(filter, voice),
                                       ++filter->numbers, false});
}

/* `end` follows a newline. */
static void examine_lines(struct filter *filter, struct voice *voice, const char *end)
{
    if (!filter->sieve_is_whole) {
        /* A handler that leaves by longjmp, or a fork, may have cut an earlier try short. */
        if (filter->sieve.count)
            memset(&filter->sieve, 0, sizeof filter->sieve);
        sieve_add_messages(&filter->sieve);
        signs_add_openings(&filter->sieve);
        filter->sieve_is_whole = true;
    }
    for (const char *line = voice->recent + voice->examined; line < end;
         line = line_end(voice, line)) {
        if (voice->passage.stage == STAGE_CLOSED && !(line = sieve_find(&filter->sieve, line, end)))
            break;
        examine_line(filter, voice, line);
    }
    voice->examined = (size_t)(end - voice->recent);
    if (voice->passage.stage == STAGE_CLOSED)
        voice->last_write = ++filter->writes;
}

static size_t less(size_t place, size_t dropped)
{
    return place >= dropped ? place - dropped : SIZE_MAX;
}

static void make_room(struct filter *filter, struct voice *voice)
{
    if (voice->length - voice->examined > RECENT_BYTES / 2) {
        char *space = last_space(voice->recent + voice->length);
        *space = '\n';
        examine_lines(filter, voice, space + 1);
    }
    const char *kept = line_end(voice, voice->recent + voice->examined - HISTORY_BYTES);
    size_t dropped = (size_t)(kept - voice->recent);
    voice->length -= dropped;
    memmove(voice->recent, kept, voice->length);
    voice->examined -= dropped;
    voice->spent = voice->spent > dropped ? voice->spent - dropped : 0;
    voice->write_line = less(voice->write_line, dropped);
}

void filter_begin_write(struct filter *filter, int descriptor)
{
    struct voice *voice = &filter->voices[descriptor - 1];
    if (voice->write_line != voice->examined || voice->examined == voice->length)
        voice->line_follows_on = voice->examined < voice->length;
    voice->write_line = voice->examined;
    voice->is_logged = false;
}

/* Returns the copy's last newline. Unbuffered programs write a word at a time, and for so little
 * two calls into libc cost more than a loop. */
static const char *copy_in(char *copy, const char *bytes, size_t count)
{
    if (count > SHORT_WRITE)
        return memrchr(memcpy(copy, bytes, count), '\n', count);
    const char *newline = NULL;
    for (size_t i = 0; i < count; i++) {
        copy[i] = bytes[i];
        newline = bytes[i] == '\n' ? copy + i : newline;
    }
    return newline;
}

void filter_add(struct filter *filter, int descriptor, const char *bytes, size_t count)
{
    struct voice *voice = &filter->voices[descriptor - 1];
    for (size_t step; count; bytes += step, count -= step) {
        if (voice->length == RECENT_BYTES)
            make_room(filter, voice);
        step = count < RECENT_BYTES - voice->length ? count : RECENT_BYTES - voice->length;
        const char *newline = copy_in(voice->recent + voice->length, bytes, step);
        voice->length += step;
        if (newline)
            examine_lines(filter, voice, newline + 1);
    }
}

void filter_end_write(struct filter *filter, int descriptor)
{
    keep_passage(filter, &filter->voices[descriptor - 1], false);
    if (filter->stale_at && filter->writes >= filter->stale_at) {
        filter->stale_at = 0;
        filter->output->wrote_on();
    }
}

void filter_finish(struct filter *filter)
{
    for (int descriptor = 1; descriptor <= 2; descriptor++) {
        struct voice *voice = &filter->voices[descriptor - 1];
        if (voice->examined < voice->length) {
            filter_begin_write(filter, descriptor);
            filter_add(filter, descriptor, "\n", 1);
        }
        if (voice->passage.stage != STAGE_CLOSED)
            close_passage(filter, voice);
    }
}

/* Keeps those that were not kept at once, and says whether there were any of either kind. */
static bool keep_last_errors(struct filter *filter, struct voice *voice)
{
    const char *found[LAST_LINES], *line = voice->recent + voice->examined;
    int descriptor = descriptor_of(filter, voice);
    size_t count = 0, seen = 0, reach = descriptor == 1 ? LAST_LINES_OF_OUTPUT : SIZE_MAX;
    while (seen < LAST_LINES && reach-- && (line = line_before(voice, line))) {
        const char *text = line_clean(filter, voice, line);
        if (!sign_looks_like_error(text, descriptor))
            continue;
        seen++;
        if (!holds_message(filter, text))
            found[count++] = line;
    }
    keep_unmarked(filter, voice, found, count);
    return seen;
}

static void keep_reason(struct filter *filter, struct voice *voice)
{
    const char *line = line_before(voice, voice->recent + voice->examined);
    while (line && sign_is_blank(line_clean(filter, voice, line)))
        line = line_before(voice, line);
    if (!line || filter->writes - voice->last_write >= WRITES_OF_AN_ENDING)
        return;
    const char *text = line_clean(filter, voice, line);
    const char *back = memchr(line, '\r', (size_t)(line_end(voice, line) - line));
    bool redrawn = back && back[1] != '\n';
    if (!redrawn && !sign_is_routine(text) && !holds_message(filter, text))
        keep_unmarked(filter, voice, &line, 1);
}

/* A traceback is reason enough, unless the program got past it and then chose to end. */
static bool may_have_given_reason(const struct filter *filter, enum farewell farewell)
{
    return filter->heard_report ? farewell == FAREWELL_GAVE_UP && !filter->stale_at
                                : farewell != FAREWELL_FAULT;
}

void filter_keep_last_lines(struct filter *filter, enum farewell farewell)
{
    bool reason_wanted = may_have_given_reason(filter, farewell);
    for (struct voice *voice = filter->voices; voice < filter->voices + 2; voice++)
        reason_wanted &= !keep_last_errors(filter, voice);
    if (reason_wanted)
        keep_reason(filter, &filter->voices[1]);
    for (struct voice *voice = filter->voices; voice < filter->voices + 2; voice++)
        voice->spent = voice->examined;
}

void filter_reset(struct filter *filter)
{
    filter->heard_report = false;
    filter->writes = filter->stale_at = 0;
    for (struct voice *voice = filter->voices; voice < filter->voices + 2; voice++)
        memset(voice, 0, offsetof(struct voice, passage.prefix) + 1);
}
