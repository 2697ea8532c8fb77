#include "report/words/line.h"

#include <limits.h>
#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

enum { MOST_PREFIXES = 12, ESCAPE = 0x1b };

/* A text that was copied from a web page is indented with these. */
#define UNBROKEN_SPACE "\xC2\xA0"

enum prefix_kind {
    PREFIX_LAUNCHER, /* it is on every line of one process, and tells who that is */
    PREFIX_LOGGER,   /* it may be on only the first line of a record */
    PREFIX_MARGIN,
    PREFIX_BOX,
    PREFIX_FLAG,
};

/* The first that fits is taken off, and then the rest of the line is tried again. A shape that ends
 * with a space fits at the end of a line too. */
static const struct {
    enum prefix_kind kind;
    const char *shape;
} prefixes[] = {
    {PREFIX_LAUNCHER, "[rank%r]:"},         /* PyTorch */
    {PREFIX_LAUNCHER, "[default%r]:"},      /* torchrun --tee */
    {PREFIX_LAUNCHER, "[%d,%r]<std%w>:"},   /* mpirun --tag-output */
    {PREFIX_LAUNCHER, "[%r]<std%w>:"},      /* Horovod */
    {PREFIX_LAUNCHER, "[pod/%N]"},          /* kubectl logs --prefix */
    {PREFIX_LAUNCHER, "(pid=%p%*)"},        /* Ray */
    {PREFIX_LAUNCHER, "(%N pid=%p%*)"},     /* Ray and vLLM */
    {PREFIX_LAUNCHER, "%r: "},              /* srun --label */
    {PREFIX_MARGIN, "%T std%w F "},         /* Kubernetes' files */
    {PREFIX_MARGIN, "#%d %d.%d "},          /* docker build */
    {PREFIX_MARGIN, "%w %_%T %w %w[%d]: "}, /* the journal */
    {PREFIX_LOGGER, ">>> "},                /* Python's prompt ends a message as a record does */
    {PREFIX_MARGIN, ">"},                   /* a quotation */
    {PREFIX_LOGGER, "%T: %l %o]"},          /* TensorFlow */
    {PREFIX_LOGGER, "%T:%_%l %o]"},
    {PREFIX_LOGGER, "%T "},
    {PREFIX_LOGGER, "%T\t"},
    {PREFIX_LOGGER, "[%w] [TRT] [%l] %d: "}, /* TensorRT, with an error's code or without */
    {PREFIX_LOGGER, "[%w] [TRT] [%l]"},
    {PREFIX_LOGGER, "[%T%*]"},
    {PREFIX_LOGGER, "%l%T%_%d %o]"}, /* glog, absl and torchrun */
    {PREFIX_LOGGER, "[%l%T %o]"},    /* c10 */
    {PREFIX_LOGGER, "[%l %o]"},
    {PREFIX_LOGGER, "[%l:onnxruntime:%*]"},
    {PREFIX_LOGGER, "%L %T [%o]"}, /* vLLM */
    {PREFIX_LOGGER, "%L %T %o]"},
    {PREFIX_LOGGER, "%L:%o:"}, /* Python's logging, and its usual formats */
    {PREFIX_LOGGER, "%L: "},
    {PREFIX_LOGGER, "%L "},
    {PREFIX_LOGGER, "[%L|%o] %T >>"},
    {PREFIX_LOGGER, "[%L]"},
    {PREFIX_LOGGER, "- %L -"},
    {PREFIX_LOGGER, "- %o - %L -"},
    {PREFIX_LOGGER, "| %L%_| %o -"},
    {PREFIX_LOGGER, "| %L%_|"},
    {PREFIX_BOX, "| "},
    {PREFIX_BOX, "│ "},
    {PREFIX_FLAG, "E  "},
    {PREFIX_LAUNCHER, "%N:%p:%d [%d] "}, /* NCCL */
    {PREFIX_LAUNCHER, "%N %_| "},        /* docker compose */
};
_Static_assert(COUNT(prefixes) <= 64, "a line notes its prefixes in 64 bits");

/* For each byte, the prefixes that may start with it. */
struct prefix_index {
    uint64_t rows[UCHAR_MAX + 1];
};

struct prefix_index *prefix_index_new(void)
{
    struct prefix_index *index = NEW(struct prefix_index);
    for (unsigned byte = 1; byte <= UCHAR_MAX; byte++)
        for (size_t i = 0; i < COUNT(prefixes); i++)
            if (shape_may_start_with(prefixes[i].shape, (unsigned char)byte))
                index->rows[byte] |= UINT64_C(1) << i;
    return index;
}

/* Where the control sequence that starts at `at` ends. */
static size_t escape_skip(const char *text, size_t at, size_t length)
{
    int kind = ++at < length ? (unsigned char)text[at++] : 0;
    if (kind == '[')
        while (at < length && (text[at] < '@' || text[at] > '~'))
            at++;
    else if (kind == ']')
        while (at < length && text[at] != '\a' && text[at] != ESCAPE)
            at++;
    else if (kind != '(')
        return at;
    return at < length && text[at] != ESCAPE ? at + 1 : at;
}

size_t line_clean(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t at = 0; at < length;)
        if (text[at] == ESCAPE) {
            at = escape_skip(text, at, length);
        } else if (at + 1 < length && memcmp(text + at, UNBROKEN_SPACE, 2) == 0) {
            text[kept++] = ' ';
            at += 2;
        } else if (text[at++]) {
            text[kept++] = text[at - 1];
        }
    return kept;
}

bool line_may_need_cleaning(const char *text, size_t length)
{
    return memchr(text, ESCAPE, length) || memchr(text, 0, length) ||
           memchr(text, *UNBROKEN_SPACE, length);
}

static void speaker_extend(struct text_line *line, struct span part)
{
    size_t length = strlen(line->speaker);
    if (!part.length || length + 1 + part.length > LONGEST_SPEAKER)
        return;
    if (length)
        line->speaker[length++] = ' ';
    memcpy(line->speaker + length, part.start, part.length);
    line->speaker[length + part.length] = '\0';
}

static void prefix_note(struct text_line *line, size_t row, const struct parts *parts)
{
    enum prefix_kind kind = prefixes[row].kind;
    line->boxed |= kind == PREFIX_BOX;
    line->flagged |= kind == PREFIX_FLAG;
    line->loggers |= (uint64_t)(kind == PREFIX_LOGGER) << row;
    if (parts->level)
        line->level = parts->level;
    for (size_t i = 0; i < parts->origin.length; i++)
        line->origin = line->origin * 31 + (unsigned char)parts->origin.start[i];
    speaker_extend(line, parts->name);
    speaker_extend(line, parts->rank);
    speaker_extend(line, parts->pid);
    if (parts->rank.start)
        line->rank = (int)span_number(parts->rank);
    if (parts->pid.start)
        line->pid = (int)span_number(parts->pid);
}

/* Compilers and rich number the lines of code that they show, in front of a bar. */
static bool names_a_speaker(struct span name)
{
    return !name.start || (span_number(name) < 0 && !(*name.start & 0x80));
}

static const char *prefix_skip(struct text_line *line, const char *text,
                               const struct prefix_index *index)
{
    struct parts parts;
    for (uint64_t rows = index->rows[(unsigned char)*text]; rows; rows &= rows - 1) {
        size_t row = (size_t)__builtin_ctzll(rows);
        const char *end = shape_match(prefixes[row].shape, text, &parts);
        if (end && names_a_speaker(parts.name)) {
            prefix_note(line, row, &parts);
            return end + (end[-1] != ' ' && *end == ' ');
        }
    }
    const char *end = strstr(text, "%|") ? shape_match("%*| %d/%w [%*]", text, &parts) : NULL;
    line->progress |= end != NULL;
    return end;
}

static void ending_trim(char *text, size_t length)
{
    while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        length--;
    text[length] = '\0';
}

void line_take_apart(struct text_line *line, char *text, const struct prefix_index *index)
{
    size_t length = strlen(text);
    line->whole = text;
    line->rank = line->pid = -1;
    /* The caller has left room for this space, with which a prefix that stands alone fits too. */
    memcpy(text + length, " ", 2);
    const char *rest = text;
    for (int count = 0; rest; count++) {
        line->indent = strspn(rest, " \t");
        line->body = rest + line->indent;
        rest = count < MOST_PREFIXES ? prefix_skip(line, line->body, index) : NULL;
    }

    char *body = text + (line->body - text);
    char *repeated = line->pid < 0 ? NULL : strstr(body, " [repeated ");
    if (repeated && shape_fits(" [repeated %dx across cluster]", repeated))
        *repeated = '\0';
    ending_trim(body, strlen(body));
    if (line->boxed && text_ends(body, "│"))
        ending_trim(body, strlen(body) - strlen("│"));
}
