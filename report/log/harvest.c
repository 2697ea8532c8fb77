#include "report/log/harvest.h"

#include <ctype.h>

/* Of statements that differ only in their numbers, this many are kept at each end. */
enum { REPEATS_KEPT = 4, BUCKETS = 1 << 16 };

static uint32_t hash_without_digits(uint32_t hash, const char *text)
{
    for (; text && *text && *text != '\n'; text++)
        if (!isdigit((unsigned char)*text))
            hash = hash * 31 + (unsigned char)*text;
    return hash;
}

static size_t bucket_of(const struct statement *statement)
{
    uint32_t hash = hash_without_digits(statement->passing, statement->type);
    return (hash_without_digits(hash, statement->message) * 0x9E3779B1U) >> 16;
}

static void entries_keep(struct harvest *harvest, const bool *kept)
{
    size_t count = 0;
    EACH (entry, harvest->entries) {
        if (kept[entry - harvest->entries.items]) {
            harvest->entries.items[count++] = *entry;
            continue;
        }
        harvest->size -= entry->size;
        harvest->dropped++;
        statement_free(entry->statement);
    }
    harvest->entries.count = count;
}

static void repeats_drop(struct harvest *harvest, bool *kept)
{
    struct {
        uint32_t seen, all;
    } *buckets = memory_alloc(BUCKETS * sizeof *buckets);
    uint16_t *places = memory_alloc(harvest->entries.count * sizeof *places);
    for (size_t i = 0; i < harvest->entries.count; i++)
        buckets[places[i] = (uint16_t)bucket_of(harvest->entries.items[i].statement)].all++;
    for (size_t i = 0; i < harvest->entries.count; i++) {
        uint32_t before = buckets[places[i]].seen++;
        kept[i] = before < REPEATS_KEPT || before + REPEATS_KEPT >= buckets[places[i]].all;
    }
    memory_free(places);
    memory_free(buckets);
    entries_keep(harvest, kept);
}

static void middle_drop(struct harvest *harvest, bool *kept)
{
    size_t before = 0;
    for (size_t i = 0; i < harvest->entries.count; i++) {
        before += harvest->entries.items[i].size;
        kept[i] = before <= MOST_KEPT_BYTES / 8 || harvest->size - before <= MOST_KEPT_BYTES / 2;
    }
    entries_keep(harvest, kept);
}

void harvest_add(struct harvest *harvest, struct entry entry)
{
    size_t size = statement_size(entry.statement);
    entry.size = size > SMALLEST_ENTRY ? size : SMALLEST_ENTRY;
    *LIST_ADD(harvest->entries) = entry;
    harvest->size += entry.size;
    if (harvest->size <= MOST_KEPT_BYTES)
        return;
    bool *kept = memory_alloc(harvest->entries.count);
    repeats_drop(harvest, kept);
    middle_drop(harvest, kept);
    memory_free(kept);
}
