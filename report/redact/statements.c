#include "report/redact/statements.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/exceptions.h"
#include "report/redact/paths.h"
#include "report/redact/prose.h"
#include "report/redact/vocabulary.h"
#include "report/words/shape.h"

enum { SHORTEST_OWN_LINE = 4, MOST_HEADS = 8 };

static bool is_pythons(const struct code_frame *frame)
{
    return !frame->file || text_starts(frame->file, "<frozen ") ||
           (text_has(frame->file, "/python3") && !text_has(frame->file, "-packages/"));
}

/* A compiled module names its source by a path within its project. */
static bool is_users(const struct privacy *privacy, const struct code_frame *frame)
{
    const char *file = frame->file;
    return file && !text_starts(file, "<frozen ") && !path_is_open(privacy, file) &&
           !text_has(path_base(file), ".so") &&
           (*file == '/' || !vocabulary_is_compiled_source(file));
}

static void quotes_learn(struct privacy *privacy, const char *text)
{
    for (const char *at = text; at && (at = strpbrk(at, "'\""));) {
        size_t length = strcspn(at + 1, (char[]){*at, '\0'});
        const char *quoted = text_slice(at + 1, length);
        if (!text_has(quoted, ".so"))
            name_own(privacy, quoted, false);
        at = at[length + 1] ? at + length + 2 : NULL;
    }
}

void frame_learn(struct privacy *privacy, const struct code_frame *frame)
{
    package_folder_publish(privacy, frame->file);
    if (!is_users(privacy, frame))
        return;
    paths_add_own(privacy, frame->file);
    name_own(privacy, text_between(path_base(frame->file), "", "."), false);
    if (!text_starts(frame->function, "<"))
        name_own(privacy, frame->function, false);
    if (!text_has(frame->source, "import"))
        quotes_learn(privacy, frame->source);
}

static const char *text_hide(struct privacy *privacy, const char *text, enum hiding hiding)
{
    return text ? aliases_apply(&privacy->aliases, prose_hide(privacy, text, hiding)) : NULL;
}

void frame_hide(struct privacy *privacy, struct code_frame *frame)
{
    if (!is_users(privacy, frame)) {
        frame->file = text_hide(privacy, frame->file, HIDE_PATHS);
        frame->function = text_hide(privacy, frame->function, HIDE_PATHS);
        frame->source = text_hide(privacy, frame->source, HIDE_PATHS);
        return;
    }
    if (!text_has_word("<string> <stdin> <console>", frame->file))
        frame->file = aliases_apply(&privacy->aliases, path_hide(privacy, frame->file));
    if (frame->function && *frame->function != '<' && !name_is_public(privacy, frame->function))
        frame->function = name_stand_in(privacy, frame->function);
    frame->source = vocabulary_subject(frame->source);
}

/* The innermost frame outside Python's own library, if it is the user's. */
static const struct code_frame *users_frame(const struct privacy *privacy,
                                            const struct statement *statement)
{
    for (size_t i = statement->frames.count; i--;) {
        const struct code_frame *frame = &statement->frames.items[i];
        if (is_users(privacy, frame))
            return frame;
        if (!is_pythons(frame))
            break;
    }
    return NULL;
}

/* Python's "module 'numpy' has no attribute 'float'" quotes nothing of the user's. */
static bool is_about_package(const struct privacy *privacy, const struct statement *statement)
{
    const char *first = text_between(statement->message, "'", "'");
    const char *top = text_between(first, "", ".");
    const char *file = text_between(statement->message, "' (", ")");
    if (text_starts(file, "/") && !path_is_open(privacy, file))
        return false;
    return exception_is_of_import(statement->type) ||
           (text_equal(statement->type, "AttributeError") && top &&
            text_starts(statement->message, "module ") && !name_is_own(privacy, top, true));
}

/* The user wrote the message if their code raised it, or if nothing says who did. */
static enum hiding hiding_of(const struct privacy *privacy, const struct statement *statement)
{
    const struct code_frame *frame = users_frame(privacy, statement);
    if (statement->kind == STATEMENT_SIGNAL)
        return HIDE_PLACES;
    if (frame && frame == &statement->frames.items[statement->frames.count - 1] &&
        ((frame->source ? text_has(frame->source, "raise ") : privacy->argument_raises) ||
         text_equal(statement->type, "AssertionError")))
        return HIDE_ALL;
    if (statement->unmarked || (statement->logged && !statement->known && !statement->type))
        return HIDE_ALL;
    bool quotes_values = frame || text_equal(statement->type, "KeyError");
    return quotes_values && !is_about_package(privacy, statement) ? HIDE_QUOTED : HIDE_PLACES;
}

static void message_learn(struct privacy *privacy, const struct statement *statement)
{
    static const enum hiding hidings[] = {HIDE_PATHS, HIDE_PLACES, HIDE_QUOTED, HIDE_ALL};
    enum hiding hiding = hiding_of(privacy, statement);
    if (hiding < HIDE_QUOTED)
        return;
    quotes_learn(privacy, statement->message);
    text_list lines = texts_split(statement->message, "\n");
    EACH (line, lines)
        if (strlen(text_trim(*line)) >= SHORTEST_OWN_LINE)
            map_put(&privacy->own_lines, text_trim(*line))->value = (void *)&hidings[hiding];
    const char *type = statement->type, *dot = type ? strrchr(type, '.') : NULL;
    if (hiding == HIDE_ALL && exception_class(type) == EXCEPTION_OPEN)
        name_own(privacy, dot ? dot + 1 : type, false);
}

void statement_learn(struct privacy *privacy, const struct statement *statement)
{
    for (; statement; statement = statement->inner) {
        EACH (frame, statement->frames)
            frame_learn(privacy, frame);
        message_learn(privacy, statement);
    }
}

/* A launcher repeats a worker's message, after its type and words of its own. */
static const char *line_hide(struct privacy *privacy, const char *line, enum hiding hiding)
{
    const char *rest = line + strspn(line, " \t");
    for (int i = 0; rest && i < MOST_HEADS; i++) {
        const enum hiding *own = map_get(&privacy->own_lines, text_trim(rest));
        if (own)
            return text_format("%s%s",
                               text_hide(privacy, text_slice(line, (size_t)(rest - line)), hiding),
                               text_hide(privacy, rest, *own));
        rest = strstr(rest, ": ") ? strstr(rest, ": ") + 2 : NULL;
    }
    return text_hide(privacy, line, hiding);
}

/* A message may hold a traceback of its own, or a compiler's excerpt of the source. */
static const char *message_hide(struct privacy *privacy, const char *message, enum hiding hiding)
{
    text_list lines = {0};
    size_t users_indent = SIZE_MAX;
    for (const char *at = message; at; at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL) {
        const char *line = text_slice(at, strcspn(at, "\n"));
        size_t indent = strspn(line, " \t");
        struct parts parts = {0};
        if (indent > users_indent || shape_fits("%d | %*", line + indent))
            continue;
        users_indent = SIZE_MAX;
        if (shape_match("File \"%f\", line %n, in %F", line + indent, &parts)) {
            struct code_frame frame = {span_text(parts.file, strlen(line)),
                                       .function = span_text(parts.function, strlen(line))};
            users_indent = is_users(privacy, &frame) ? indent : SIZE_MAX;
            frame_hide(privacy, &frame);
            texts_add(&lines, text_format("%.*sFile \"%s\", line %lld, in %s", (int)indent, line,
                                          frame.file, (long long)span_number(parts.number),
                                          text_or(frame.function, "")));
        } else {
            texts_add(&lines, line_hide(privacy, line, hiding));
        }
    }
    return texts_join(&lines, "\n");
}

void statement_hide(struct privacy *privacy, struct statement *statement)
{
    for (; statement; statement = (struct statement *)statement->inner) {
        enum hiding hiding = hiding_of(privacy, statement);
        if (statement->message)
            statement->message = message_hide(privacy, statement->message, hiding);
        if (statement->known_text)
            statement->known_text = line_hide(privacy, statement->known_text, hiding);
        statement->type = text_hide(privacy, statement->type, HIDE_PLACES);
        EACH (frame, statement->frames)
            frame_hide(privacy, frame);
    }
}
