/* A hash table from text to pointer. A zeroed map is empty. */
#ifndef REPORT_BASE_MAP_H
#define REPORT_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>

struct map_entry {
    const char *key;
    void *value;
    size_t hash;
};

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

size_t map_hash(const char *key);

void *map_get(const struct map *map, const char *key);

/* Finds or adds the key. A new entry has its own copy of the key, which makes the map a pool of
 * shared strings too, and a NULL value. The entry may move when another is added. */
struct map_entry *map_put(struct map *map, const char *key);

/* For a map that is a set. False for a key that it has already. */
bool map_add_once(struct map *map, const char *key);

#endif
