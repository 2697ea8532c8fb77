#include "report/base/map.h"

#include <stdint.h>
#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

/* Eight bytes at a time: most keys are long paths. */
size_t map_hash(const char *key)
{
    size_t length = strlen(key);
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, key + at, sizeof word);
        else
            memcpy(&word, key + at, length - at);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static struct map_entry *slot_find(const struct map *map, const char *key, size_t hash)
{
    for (size_t at = hash;; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static void map_grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = memory_alloc(map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *slot_find(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
    memory_free(old.entries);
}

void *map_get(const struct map *map, const char *key)
{
    return key && map->count ? slot_find(map, key, map_hash(key))->value : NULL;
}

struct map_entry *map_put(struct map *map, const char *key)
{
    if (map->count * 2 >= map->capacity)
        map_grow(map);
    size_t hash = map_hash(key);
    struct map_entry *entry = slot_find(map, key, hash);
    if (!entry->key) {
        *entry = (struct map_entry){.key = text_copy(key), .hash = hash};
        map->count++;
    }
    return entry;
}

bool map_add_once(struct map *map, const char *key)
{
    size_t count = map->count;
    map_put(map, key);
    return map->count > count;
}
