#include "report/base/list.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/text.h"

void *list_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count == *capacity) {
        *capacity = count + count / 2 + 4;
        items = memory_resize(items, *capacity * size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

struct ordering {
    int (*compare)(const void *, const void *);
};

static int compare_then_by_address(const void *a, const void *b, void *data)
{
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    int order = ((struct ordering *)data)->compare(x, y);
    return order ? order : (x > y) - (x < y);
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    char *copy = memcpy(memory_alloc(count * size), items, count * size);
    const char **order = memory_alloc(count * sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = copy + i * size;
    qsort_r(order, count, sizeof *order, compare_then_by_address, &(struct ordering){compare});
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, order[i], size);
    memory_free(order);
    memory_free(copy);
}

void texts_add(text_list *list, const char *text)
{
    *LIST_ADD(*list) = text;
}

bool texts_add_once(text_list *list, const char *text)
{
    if (!text || texts_have(list, text))
        return false;
    texts_add(list, text);
    return true;
}

bool texts_have(const text_list *list, const char *text)
{
    EACH (item, *list)
        if (text_equal(*item, text))
            return true;
    return false;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

text_list texts_joined(text_list first, text_list second)
{
    text_list all = {0};
    EACH (text, first)
        texts_add(&all, *text);
    EACH (text, second)
        texts_add(&all, *text);
    return all;
}

void texts_sort(text_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_texts);
}

static const char *join(const text_list *list, const char *separator, const char *last_separator)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            buffer_add(&joined, i + 1 < list->count ? separator : last_separator);
        buffer_add(&joined, list->items[i]);
    }
    return buffer_text(&joined);
}

const char *texts_join(const text_list *list, const char *separator)
{
    return join(list, separator, separator);
}

const char *texts_join_prose(const text_list *list)
{
    return join(list, ", ", " and ");
}

text_list texts_split(const char *text, const char *separators)
{
    text_list parts = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        texts_add(&parts, text_slice(text, length));
        text += length;
    }
    return parts;
}
