#include "report/words/finder.h"

#include <assert.h>
#include <string.h>

enum { SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS };

/* A key is filed under four of its bytes, and compared whole where those turn up. */
struct key {
    struct span text;
    size_t offset;     /* of those four */
    uint16_t next;     /* in the same slot, counted from 1 */
    uint64_t found_in; /* the last search that found it */
};

struct finder {
    uint16_t slots[SLOTS];
    LIST(struct key) keys;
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
    size_t best = 0;
    for (size_t at = 1; at + FINDER_SHORTEST_KEY <= key.length; at++)
        if (uses[slot_of(key.start + at)] < uses[slot_of(key.start + best)])
            best = at;
    return best;
}

struct finder *finder_new(const span_list *keys)
{
    assert(keys->count < UINT16_MAX);
    uint16_t *uses = memory_alloc(SLOTS * sizeof *uses);
    EACH (key, *keys)
        for (size_t at = 0; at + FINDER_SHORTEST_KEY <= key->length; at++)
            uses[slot_of(key->start + at)]++;

    struct finder *finder = NEW(struct finder);
    EACH (key, *keys) {
        assert(key->length >= FINDER_SHORTEST_KEY);
        size_t offset = rarest_offset(*key, uses);
        uint16_t *slot = &finder->slots[slot_of(key->start + offset)];
        *LIST_ADD(finder->keys) = (struct key){*key, offset, *slot, 0};
        *slot = (uint16_t)finder->keys.count;
    }
    memory_free(uses);
    return finder;
}

static void slot_compare(struct finder *finder, struct span text, size_t at)
{
    for (size_t next = finder->slots[slot_of(text.start + at)]; next;) {
        struct key *key = &finder->keys.items[next - 1];
        if (key->found_in != finder->searches && at >= key->offset &&
            key->text.length <= text.length - (at - key->offset) &&
            memcmp(text.start + at - key->offset, key->text.start, key->text.length) == 0) {
            key->found_in = finder->searches;
            *LIST_ADD(finder->found) = next - 1;
        }
        next = key->next;
    }
}

const index_list *finder_search(struct finder *finder, const char *text, size_t length)
{
    finder->searches++;
    finder->found.count = 0;
    for (size_t at = 0; at + FINDER_SHORTEST_KEY <= length; at++)
        if (finder->slots[slot_of(text + at)])
            slot_compare(finder, (struct span){text, length}, at);
    return &finder->found;
}
