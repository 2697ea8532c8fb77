#include "report/base/memory.h"

#include <stdlib.h>

struct header {
    struct header *previous, *next;
};

static _Thread_local struct header blocks;

static void *block_adopt(struct header *header)
{
    if (!header)
        abort();
    if (!blocks.next)
        blocks = (struct header){&blocks, &blocks};
    *header = (struct header){&blocks, blocks.next};
    blocks.next->previous = header;
    blocks.next = header;
    return header + 1;
}

static struct header *block_detach(void *block)
{
    if (!block)
        return NULL;
    struct header *header = (struct header *)block - 1;
    header->previous->next = header->next;
    header->next->previous = header->previous;
    return header;
}

void *memory_alloc(size_t size)
{
    return block_adopt(calloc(1, sizeof(struct header) + size));
}

void *memory_resize(void *block, size_t size)
{
    return block_adopt(realloc(block_detach(block), sizeof(struct header) + size));
}

void memory_free(void *block)
{
    free(block_detach(block));
}

void memory_release_all(void)
{
    for (struct header *header = blocks.next, *next; header && header != &blocks; header = next) {
        next = header->next;
        free(header);
    }
    blocks = (struct header){&blocks, &blocks};
}

/* The ring goes on without its head, which lies in the thread's own storage. */
void *memory_give_up_all(void)
{
    struct header *first = blocks.next == &blocks ? NULL : blocks.next;
    if (first)
        block_detach(&blocks + 1);
    blocks = (struct header){0};
    return first;
}

void memory_take_over(void *given_up)
{
    struct header *first = given_up;
    if (!first)
        return;
    if (!blocks.next)
        blocks = (struct header){&blocks, &blocks};
    first->previous->next = blocks.next;
    blocks.next->previous = first->previous;
    first->previous = &blocks;
    blocks.next = first;
}
