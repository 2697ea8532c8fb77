#include "tracer/loader/ld_cache.h"

#include "tracer/base/file_status.h"
#include "tracer/gpu/catalog.h"
#include "tracer/loader/platform.h"

#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__x86_64__)
#define HOST_FLAGS 0x0303
#elif defined(__aarch64__)
#define HOST_FLAGS 0x0a03
#else
#define HOST_FLAGS 0x0503
#endif

#define NAMED_SUBFOLDER_BIT (1ULL << 62)

/* An old entry is the first three fields of a new one. */
struct stored_entry {
    uint32_t flags, name, path, unused;
    uint64_t hwcap;
};

struct layout {
    const char *magic;
    size_t count_offset, header_bytes, entry_bytes;
};

static const struct layout old_layout = {"ld.so-1.7.0", 12, 16, 12};
static const struct layout new_layout = {"glibc-ld.so.cache1.1", 20, 48, 24};

static bool parse_layout(struct ld_cache *cache, const struct layout *layout, const char *bytes,
                         size_t size)
{
    uint32_t count;
    if (size < layout->header_bytes || memcmp(bytes, layout->magic, strlen(layout->magic)) != 0)
        return false;
    memcpy(&count, bytes + layout->count_offset, sizeof count);
    if (count > (size - layout->header_bytes) / layout->entry_bytes)
        return false;

    cache->count = count;
    cache->entry_bytes = layout->entry_bytes;
    cache->entries = bytes + layout->header_bytes;
    cache->strings = layout == &new_layout ? bytes : cache->entries + count * layout->entry_bytes;
    return true;
}

bool ld_cache_parse(struct ld_cache *cache, const void *bytes, size_t size)
{
    const char *start = bytes;
    *cache = (struct ld_cache){.end = start + size};
    if (!parse_layout(cache, &old_layout, start, size))
        return parse_layout(cache, &new_layout, start, size);

    /* In the combined format the new table follows the old one, and wins. */
    size_t next = ((size_t)(cache->strings - start) + 7) & ~(size_t)7;
    if (next < size)
        parse_layout(cache, &new_layout, start + next, size - next);
    return true;
}

bool ld_cache_open(struct ld_cache *cache, const char *path)
{
    *cache = (struct ld_cache){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return false;
    struct stat status;
    void *mapping = MAP_FAILED;
    if (file_status_of_descriptor(descriptor, &status) && S_ISREG(status.st_mode))
        mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (mapping == MAP_FAILED)
        return false;

    bool parsed = ld_cache_parse(cache, mapping, (size_t)status.st_size);
    cache->mapping = mapping;
    if (!parsed)
        ld_cache_close(cache);
    return parsed;
}

void ld_cache_close(struct ld_cache *cache)
{
    if (cache->mapping)
        munmap(cache->mapping, (size_t)(cache->end - (const char *)cache->mapping));
    *cache = (struct ld_cache){0};
}

static const char *string_at(const struct ld_cache *cache, size_t offset)
{
    size_t size = (size_t)(cache->end - cache->strings);
    bool whole = offset < size && memchr(cache->strings + offset, '\0', size - offset);
    return whole ? cache->strings + offset : NULL;
}

bool ld_cache_entry(const struct ld_cache *cache, size_t index, struct ld_cache_entry *entry)
{
    struct stored_entry stored = {0};
    memcpy(&stored, cache->entries + index * cache->entry_bytes, cache->entry_bytes);
    entry->name = string_at(cache, stored.name);
    entry->path = string_at(cache, stored.path);
    entry->hwcap = stored.hwcap;
    return stored.flags == HOST_FLAGS && entry->name && entry->path;
}

/* Spares the measuring of two strings for each of the thousands of other entries. */
static bool is_named(const struct ld_cache *cache, size_t index, const char *name, size_t bytes)
{
    uint32_t offset;
    memcpy(&offset,
           cache->entries + index * cache->entry_bytes + offsetof(struct stored_entry, name),
           sizeof offset);
    size_t size = (size_t)(cache->end - cache->strings);
    return offset < size && bytes <= size - offset && cache->strings[offset + bytes - 1] == '\0' &&
           memcmp(cache->strings + offset, name, bytes) == 0;
}

/* Lower is better; SIZE_MAX if this processor cannot use the entry. */
static size_t entry_rank(const struct platform *platform, const struct ld_cache_entry *entry)
{
    if (!(entry->hwcap & NAMED_SUBFOLDER_BIT))
        return entry->hwcap & ~platform->legacy_bits ? SIZE_MAX : platform->subfolder_count;

    size_t end = (size_t)(library_base_name(entry->path) - entry->path);
    for (size_t i = 0; i < platform->subfolder_count; i++) {
        size_t length = strlen(platform->subfolders[i]);
        if (end > length &&
            !memcmp(entry->path + end - length - 1, platform->subfolders[i], length))
            return i;
    }
    return SIZE_MAX;
}

const char *ld_cache_find(const struct ld_cache *cache, const char *name)
{
    const struct platform *platform = platform_get();
    const char *best = NULL;
    size_t best_rank = SIZE_MAX, bytes = strlen(name) + 1;
    for (size_t i = 0; platform && i < cache->count; i++) {
        struct ld_cache_entry entry;
        if (!is_named(cache, i, name, bytes) || !ld_cache_entry(cache, i, &entry))
            continue;
        size_t rank = entry_rank(platform, &entry);
        if (rank < best_rank) {
            best = entry.path;
            best_rank = rank;
        }
    }
    return best;
}
