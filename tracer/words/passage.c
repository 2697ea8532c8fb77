#include "tracer/words/passage.h"

#include <string.h>

enum { HEAD_BYTES = LONGEST_LINE + 1024, TAIL_BYTES = 12 << 10, MOST_STRAYS = 5 };

static const char gap[] = "  [...]\n";

_Static_assert(HEAD_BYTES + LONGEST_PREFIX + sizeof gap + TAIL_BYTES + LONGEST_LINE < PASSAGE_BYTES,
               "a line must fit after a cut");

static void cut_middle(struct passage *passage)
{
    char *text = passage->text, *end = text + passage->length;
    if (!passage->cut) {
        char *head_end = (char *)memrchr(text, '\n', HEAD_BYTES) + 1;
        passage->cut = (size_t)(stpcpy(stpcpy(head_end, passage->prefix), gap) - text);
    }
    char *tail = (char *)memchr(end - TAIL_BYTES, '\n', TAIL_BYTES) + 1;
    memmove(text + passage->cut, tail, (size_t)(end - tail));
    passage->length = passage->cut + (size_t)(end - tail);
    passage->doubts_prefix = false;
}

void passage_add(struct passage *passage, const char *line)
{
    size_t length = strlen(line);
    if (length >= PASSAGE_BYTES - passage->length)
        cut_middle(passage);
    memcpy(passage->text + passage->length, line, length + 1);
    passage->length += length;
}

void passage_clear_text(struct passage *passage)
{
    passage->length = passage->cut = 0;
    passage->is_due = passage->doubts_prefix = false;
}

void passage_close(struct passage *passage)
{
    passage->is_due |= passage->has_frames;
    if (!passage->is_due)
        passage_clear_text(passage);
    passage->stage = STAGE_CLOSED;
    passage->has_frames = false;
}

static bool ends_with_colon(const char *line)
{
    const char *end = strchr(line, '\0');
    while (end > line && (end[-1] == '\n' || end[-1] == ' '))
        end--;
    return end > line && end[-1] == ':';
}

void passage_open(struct passage *passage, const char *line, enum opening opening, size_t prefix)
{
    static const enum stage stages[] = {
        [OPENS_TRACEBACK] = STAGE_FRAMES, [OPENS_GROUP] = STAGE_GROUP,
        [OPENS_LINK] = STAGE_FRAMES,      [OPENS_SYNTAX] = STAGE_FRAMES,
        [OPENS_DUMP] = STAGE_DUMP,        [OPENS_TERMINATE] = STAGE_REASON,
        [OPENS_PANIC] = STAGE_REASON,
    };
    if (prefix > LONGEST_PREFIX) {
        line += prefix;
        prefix = 0;
    }
    passage->stage = stages[opening];
    passage->opening = opening;
    passage->is_due = passage->stage == STAGE_DUMP || passage->stage == STAGE_REASON;
    passage->has_frames = opening == OPENS_SYNTAX;
    passage->promises_more = ends_with_colon(line);
    passage->strays = 0;
    *(char *)mempcpy(passage->prefix, line, prefix) = '\0';
    passage_add(passage, line);
    passage->heading = passage->length - strlen(line);
    passage->doubts_prefix = prefix && !passage->is_due;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* The prefix's numbers may have changed. False if the line lacks it. */
static bool skip_prefix(const char *prefix, const char **body)
{
    const char *line = *body;
    while (*prefix) {
        if (is_digit(*prefix) && is_digit(*line)) {
            prefix += strspn(prefix, "0123456789");
            line += strspn(line, "0123456789");
        } else if (*prefix == *line) {
            prefix++, line++;
        } else if (sign_is_blank(prefix) && sign_is_blank(line)) {
            break;
        } else {
            return false;
        }
    }
    *body = line;
    return true;
}

/* The heading was written after an unfinished line, such as a progress bar. */
static void drop_prefix(struct passage *passage)
{
    size_t length = strlen(passage->prefix);
    char *heading = passage->text + passage->heading;
    passage->length -= length;
    memmove(heading, heading + length, passage->length - passage->heading + 1);
    *passage->prefix = '\0';
}

/* Standard output is buffered in blocks, so the next prints may come in the message's own write.
 * They cannot where the write began within this very line. */
static void begin_message(struct passage *passage, const struct spoken_line *line)
{
    passage->stage = STAGE_MESSAGE;
    passage->whole_write = line->descriptor == 2 || line->first_of_write;
    passage->promises_more = ends_with_colon(line->text);
}

enum verdict { LINE_ENDS_IT, LINE_IS_STRAY, LINE_IS_LEFT_OUT, LINE_IS_KEPT, LINE_IS_DUE };

static enum verdict judge_frames(struct passage *passage, const struct spoken_line *line,
                                 const char *body)
{
    if (sign_shows_variables(body))
        return LINE_IS_LEFT_OUT;
    passage->has_frames |= sign_names_frame(body);
    if (sign_is_among_frames(body) && (passage->has_frames || sign_is_blank(body)))
        return LINE_IS_KEPT;
    if (!sign_is_exception(body) || !(passage->has_frames || passage->opening == OPENS_LINK))
        return LINE_IS_STRAY;
    begin_message(passage, line);
    return LINE_IS_DUE;
}

static enum verdict judge_group(struct passage *passage, const char *body)
{
    const char *edge = body + strspn(body, " ");
    if (edge == body || (*edge != '|' && *edge != '+'))
        return LINE_ENDS_IT;
    passage->has_frames = true;
    return strncmp(edge, "|  ", 3) == 0 ? LINE_IS_KEPT : LINE_IS_DUE;
}

/* The line after a heading of C++ or Rust. */
static enum verdict judge_reason(struct passage *passage, const struct spoken_line *line,
                                 const char *body)
{
    if (passage->opening == OPENS_PANIC ? !passage->promises_more : !strstr(body, "what():"))
        return LINE_ENDS_IT;
    begin_message(passage, line);
    return LINE_IS_DUE;
}

/* Nothing marks the end of a message. It is written in one piece, or each line has the prefix of
 * one record of a log. */
static enum verdict judge_message(struct passage *passage, const struct spoken_line *line,
                                  const char *body, bool has_prefix)
{
    if (has_prefix && sign_has_log_level(passage->prefix))
        return LINE_IS_DUE;
    bool goes_on =
        passage->whole_write || passage->promises_more || (line->is_logged && !sign_is_blank(body));
    if (!line->follows_on || !goes_on)
        return LINE_ENDS_IT;
    passage->promises_more = sign_is_blank(body) || ends_with_colon(body);
    return LINE_IS_DUE;
}

static enum verdict judge(struct passage *passage, const struct spoken_line *line)
{
    const char *body = line->text;
    bool has_prefix = skip_prefix(passage->prefix, &body);
    if (passage->doubts_prefix && !sign_is_blank(body)) {
        passage->doubts_prefix = false;
        if (!has_prefix)
            drop_prefix(passage);
    }
    switch (passage->stage) {
    case STAGE_FRAMES:
        return judge_frames(passage, line, body);
    case STAGE_GROUP:
        return judge_group(passage, body);
    case STAGE_DUMP:
        return sign_is_of_dump(body) ? LINE_IS_DUE : LINE_ENDS_IT;
    case STAGE_REASON:
        return judge_reason(passage, line, body);
    case STAGE_MESSAGE:
        return judge_message(passage, line, body, has_prefix);
    default:
        return LINE_ENDS_IT;
    }
}

bool passage_take(struct passage *passage, const struct spoken_line *line)
{
    enum verdict verdict = judge(passage, line);
    /* Another thread may print in the middle of a traceback. */
    passage->strays = verdict == LINE_IS_STRAY ? passage->strays + 1 : 0;
    if (verdict == LINE_ENDS_IT || passage->strays > MOST_STRAYS)
        passage_close(passage);
    if (verdict >= LINE_IS_KEPT)
        passage_add(passage, line->text);
    passage->is_due |= verdict == LINE_IS_DUE;
    return verdict >= LINE_IS_LEFT_OUT;
}
