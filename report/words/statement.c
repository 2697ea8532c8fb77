#include "report/words/statement.h"

#include <string.h>

/* With what the allocator adds to a block. */
static size_t text_size(const char *text)
{
    return text ? strlen(text) + 48 : 0;
}

size_t statement_size(const struct statement *statement)
{
    size_t size = 0;
    for (; statement; statement = statement->inner) {
        size += sizeof *statement + statement->frames.capacity * sizeof(struct code_frame) +
                text_size(statement->type) + text_size(statement->message) +
                text_size(statement->known_text);
        EACH (frame, statement->frames)
            size += text_size(frame->file) + text_size(frame->function) + text_size(frame->source);
    }
    return size;
}

void code_frame_free(const struct code_frame *frame)
{
    memory_free((void *)frame->file);
    memory_free((void *)frame->function);
    memory_free((void *)frame->source);
}

void statement_free(const struct statement *statement)
{
    if (!statement)
        return;
    statement_free(statement->inner);
    EACH (frame, statement->frames)
        code_frame_free(frame);
    memory_free(statement->frames.items);
    memory_free((void *)statement->type);
    memory_free((void *)statement->message);
    memory_free((void *)statement->known_text);
    memory_free((void *)statement);
}

static int compare_moments(const void *a, const void *b)
{
    const struct statement *x = *(const struct statement *const *)a;
    const struct statement *y = *(const struct statement *const *)b;
    if (x->time != y->time)
        return x->time > y->time ? 1 : -1;
    return (x->line > y->line) - (x->line < y->line);
}

void statements_sort(statement_list *statements)
{
    LIST_SORT(*statements, compare_moments);
}

void statement_rewrite(const struct statement *statement,
                       const char *(*rewrite)(const char *text, void *data), void *data)
{
    for (struct statement *link = (struct statement *)statement; link;
         link = (struct statement *)link->inner) {
        link->message = rewrite(link->message, data);
        link->type = link->type ? rewrite(link->type, data) : NULL;
        link->known_text = link->known_text ? rewrite(link->known_text, data) : NULL;
        EACH (frame, link->frames) {
            frame->file = rewrite(frame->file, data);
            frame->function = frame->function ? rewrite(frame->function, data) : NULL;
            frame->source = frame->source ? rewrite(frame->source, data) : NULL;
        }
    }
}
