#include "report/words/frames.h"

#include <string.h>

#include "report/words/forms.h"

struct layout_shape {
    enum layout layout;
    const char *shape;
};

/* Python's own frames count in every layout, since a SyntaxError is shown with one. */
static const struct layout_shape frame_shapes[] = {
    {LAYOUT_PYTHON, "File \"%f\", line %n, in %F"},
    {LAYOUT_PYTHON, "File \"%f\", line %n%$"},
    {LAYOUT_IPYTHON, "File %f:%n, in %F("},
    {LAYOUT_IPYTHON, "File %f:%n, in %F"},
    {LAYOUT_IPYTHON, "File %f:%n%$"},
    {LAYOUT_IPYTHON, "Cell %f, line %n, in %F("},
    {LAYOUT_IPYTHON, "Cell %f, line %n"},
    {LAYOUT_IPYTHON, "[%f](%*) in %F("}, /* as Colab copies it */
    {LAYOUT_IPYTHON, "[%f](%*) in %F"},
    {LAYOUT_IPYTHON, "%f in %F("},
    {LAYOUT_IPYTHON, "%f in <module>"},
    {LAYOUT_IPYTHON, "%f in <cell line: %n>"},
    {LAYOUT_RICH, "%f:%n in %F"},
    {LAYOUT_RICH, "in %F:%n%$"},
    {LAYOUT_PYTEST, "%f:%n: in %F"},
    {LAYOUT_PYTEST, "%f:%n:%$"},
    {LAYOUT_PYTEST, "%f:%n: %w%$"},
};

/* The line that failed, among those that are shown around it. */
static const struct layout_shape marked_sources[] = {
    {LAYOUT_IPYTHON, "-%* %_%n %_%m"},
    {LAYOUT_RICH, "❱ %_%n %_%m"},
};

/* Only Python puts a file's name in quotes. Elsewhere a space shows that the text is code. */
static bool names_a_file(const struct layout_shape *row, struct span file)
{
    return *row->shape != '%' || (file.length && !memchr(file.start, ' ', file.length));
}

bool frames_take_frame(struct draft *draft, const char *text)
{
    struct parts parts;
    for (const struct layout_shape *row = frame_shapes; row < frame_shapes + COUNT(frame_shapes);
         row++)
        if ((row->layout == LAYOUT_PYTHON || row->layout == draft->layout) &&
            shape_match(row->shape, text, &parts) && names_a_file(row, parts.file)) {
            if (!parts.file.start)
                parts.file = span_of("<string>");
            draft_add_frame(draft, &parts);
            return true;
        }
    return false;
}

static bool marked_source_take(struct draft *draft, const char *text)
{
    frame_list *frames = &draft_current(draft)->frames;
    struct parts parts;
    for (size_t i = 0; i < COUNT(marked_sources) && frames->count; i++) {
        if (marked_sources[i].layout != draft->layout ||
            !shape_match(marked_sources[i].shape, text, &parts))
            continue;
        const char *source = parts.message.start;
        while (text_starts(source, "│"))
            source += strlen("│") + strspn(source + strlen("│"), " ");
        if (span_number(parts.number) > 0)
            frames->items[frames->count - 1].line = span_number(parts.number);
        draft_add_source(draft, source);
        return true;
    }
    return false;
}

/* rich breaks a long path at the edge of its box, and a frame's other words at their spaces. */
static void wrapped_frame_take(struct draft *draft, const struct text_line *line)
{
    struct buffer *wrapped = &draft->wrapped;
    bool starts_frame = *line->body == '/' && !line->indent;
    if (!*line->body || wrapped->length > LONGEST_NAME || (!wrapped->length && !starts_frame)) {
        wrapped->length = 0;
        frames_take_frame(draft, line->body);
        return;
    }
    if (wrapped->length && (shape_fits("in %w%$", line->body) || text_ends(wrapped->bytes, " in")))
        buffer_add(wrapped, " ");
    buffer_add(wrapped, line->body);
    if (frames_take_frame(draft, wrapped->bytes))
        wrapped->length = 0;
}

static bool is_underline(const char *text)
{
    return !text[strspn(text, "^~ ")];
}

bool frames_take_detail(struct draft *draft, const struct text_line *line)
{
    if (marked_source_take(draft, line->body))
        return true;
    switch (draft->layout) {
    case LAYOUT_RICH:
        if (line->boxed)
            wrapped_frame_take(draft, line);
        return line->boxed || text_starts(line->body, "╰");
    case LAYOUT_IPYTHON:
        return frames_take_frame(draft, line->body) || line->indent > draft->indent ||
               shape_fits("%d", line->body);
    case LAYOUT_PYTEST:
        if (line->flagged || (line->form && line->form->kind == FORM_EXCEPTION && !line->indent))
            return false;
        if (!frames_take_frame(draft, line->body) && line->indent > draft->indent &&
            draft_current(draft)->frames.count && draft->wants_source)
            draft_add_source(draft, line->body);
        return true;
    case LAYOUT_PYTHON:
        break;
    }
    if (frames_take_frame(draft, line->body) || is_underline(line->body))
        return true;
    if (line->indent <= draft->indent)
        return false;
    draft_add_source(draft, line->body);
    return true;
}

/* The innermost frame comes first in a dump. */
static void dumped_frame_add(struct draft *draft, const struct parts *parts)
{
    frame_list *frames = &draft_current(draft)->frames;
    if (!draft->in_thread || frames->count == MOST_FRAMES)
        return;
    draft_add_frame(draft, parts);
    struct code_frame outermost = frames->items[frames->count - 1];
    memmove(frames->items + 1, frames->items, (frames->count - 1) * sizeof outermost);
    frames->items[0] = outermost;
}

bool frames_take_dump(struct draft *draft, const struct text_line *line)
{
    struct parts parts;
    if (shape_match("File \"%f\", line %n in %F", line->body, &parts)) {
        dumped_frame_add(draft, &parts);
        return true;
    }
    if (text_ends(line->body, "(most recent call first):")) {
        draft->in_thread =
            shape_fits("Current thread 0x", line->body) || shape_fits("Stack (", line->body);
        if (draft->in_thread)
            draft_drop_frames(draft);
        return true;
    }
    return !*line->body || line->indent > draft->indent;
}
