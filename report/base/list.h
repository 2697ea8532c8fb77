/* Growing arrays. A zeroed list is empty; adding to one may move its items. */
#ifndef REPORT_BASE_LIST_H
#define REPORT_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#include "report/base/memory.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends a zeroed item and gives its address. */
#define LIST_ADD(list)                                                                             \
    ((list).items = list_grow((list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     &(list).items[(list).count++])

#define LIST_SORT(list, compare)                                                                   \
    list_sort((list).items, (list).count, sizeof *(list).items, compare)

/* `item` points at each item in turn. */
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list).items) *(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

void *list_grow(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* Items that compare equal keep their order. */
void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

typedef LIST(const char *) text_list;

void texts_add(text_list *list, const char *text);
bool texts_add_once(text_list *list, const char *text); /* false for NULL or a repeat */
bool texts_have(const text_list *list, const char *text);
text_list texts_joined(text_list first, text_list second); /* a new list */
void texts_sort(text_list *list);
const char *texts_join(const text_list *list, const char *separator);
const char *texts_join_prose(const text_list *list);             /* "a, b and c" */
text_list texts_split(const char *text, const char *separators); /* drops empty parts */

#endif
