#include "report/words/finder.h"

#include <assert.h>
#include <string.h>

enum { SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS, GRAM = 4, STRIDE = FINDER_SHORTEST_KEY - GRAM + 1 };

/* A key is filed under four of its bytes, and compared whole where those turn up. It is filed under
 * the next four too, so that the search may step over every second byte. */
struct filing {
    struct span key;
    size_t offset; /* of those four */
    uint16_t next; /* in the same slot, counted from 1 */
};

struct finder {
    uint16_t slots[SLOTS];
    LIST(struct filing) filings; /* STRIDE for each key */
    uint64_t *found_in;          /* for each key, the last search that found it */
    uint64_t searches;
    index_list found;
};

static size_t slot_of(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return (word * 0x9E3779B1U) >> (32 - SLOT_BITS);
}

/* What is rare among the keys is likely to be rare in a log too. */
static size_t rarest_offset(struct span key, const uint16_t *uses)
{
    size_t best = 0, fewest = SIZE_MAX;
    for (size_t at = 0; at + FINDER_SHORTEST_KEY <= key.length; at++) {
        size_t count = uses[slot_of(key.start + at)] + uses[slot_of(key.start + at + 1)];
        if (count < fewest) {
            best = at;
            fewest = count;
        }
    }
    return best;
}

struct finder *finder_new(const span_list *keys)
{
    assert(keys->count * STRIDE < UINT16_MAX);
    uint16_t *uses = memory_alloc(SLOTS * sizeof *uses);
    EACH (key, *keys)
        for (size_t at = 0; at + GRAM <= key->length; at++)
            uses[slot_of(key->start + at)]++;

    struct finder *finder = NEW(struct finder);
    finder->found_in = memory_alloc(keys->count * sizeof *finder->found_in);
    EACH (key, *keys) {
        assert(key->length >= FINDER_SHORTEST_KEY);
        size_t first = rarest_offset(*key, uses);
        for (size_t offset = first; offset < first + STRIDE; offset++) {
            uint16_t *slot = &finder->slots[slot_of(key->start + offset)];
            *LIST_ADD(finder->filings) = (struct filing){*key, offset, *slot};
            *slot = (uint16_t)finder->filings.count;
        }
    }
    memory_free(uses);
    return finder;
}

__attribute__((noinline)) static void slot_compare(struct finder *finder, struct span text,
                                                   size_t at)
{
    for (size_t next = finder->slots[slot_of(text.start + at)]; next;) {
        const struct filing *filing = &finder->filings.items[next - 1];
        size_t index = (next - 1) / STRIDE, start = at - filing->offset;
        if (at >= filing->offset && filing->key.length <= text.length - start &&
            text.start[start] == *filing->key.start &&
            finder->found_in[index] != finder->searches &&
            memcmp(text.start + start, filing->key.start, filing->key.length) == 0) {
            finder->found_in[index] = finder->searches;
            *LIST_ADD(finder->found) = index;
        }
        next = filing->next;
    }
}

const index_list *finder_search(struct finder *finder, const char *text, size_t length)
{
    finder->searches++;
    finder->found.count = 0;
    for (size_t at = 0; at + GRAM <= length; at += STRIDE)
        if (__builtin_expect(finder->slots[slot_of(text + at)], 0))
            slot_compare(finder, (struct span){text, length}, at);
    return &finder->found;
}
