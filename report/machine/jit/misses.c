#include "report/machine/jit/misses.h"

#include <stdio.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/ingredients.h"
#include "report/machine/jit/key_files.h"

/* The newest of the older entries are the likeliest to be this job's. */
enum { MOST_ENTRIES = 20000, MOST_NEW = 8, MOST_OLD = 128, MOST_NAMED = 6 };
enum { LARGEST_ENTRY = 32 << 20, MOST_BYTES = 256 << 20 };

struct entry {
    const char *path;
    int64_t changed_us, size;
    struct cache_key key;
};
typedef LIST(struct entry) entry_list;
typedef LIST(struct ingredient) ingredient_list;

static int newest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->changed_us < b->changed_us) - (a->changed_us > b->changed_us);
}

static void entries_find(const char *folder, const char *pattern, int64_t since_us, entry_list *old,
                         entry_list *fresh)
{
    text_list paths = disk_glob(folder, pattern);
    for (size_t i = 0; i < paths.count && i < MOST_ENTRIES; i++) {
        struct stat status;
        if (!disk_stat(paths.items[i], &status) || !S_ISREG(status.st_mode))
            continue;
        int64_t changed = (int64_t)status.st_mtim.tv_sec * 1000000 + status.st_mtim.tv_nsec / 1000;
        entry_list *list = changed < since_us ? old : fresh;
        *LIST_ADD(*list) = (struct entry){paths.items[i], changed, .size = status.st_size};
    }
    LIST_SORT(*old, newest_first);
    LIST_SORT(*fresh, newest_first);
}

static void keys_read(entry_list *entries, size_t most, enum key_form form)
{
    int64_t left = MOST_BYTES;
    entries->count = entries->count < most ? entries->count : most;
    EACH (entry, *entries) {
        FILE *file = entry->size <= LARGEST_ENTRY && (left -= entry->size) >= 0
                         ? fopen(entry->path, "re")
                         : NULL;
        if (!file)
            continue;
        char *bytes = memory_alloc((size_t)entry->size + 1);
        entry->key = cache_key_parse(form, bytes, fread(bytes, 1, (size_t)entry->size, file));
        memory_free(bytes);
        fclose(file);
    }
}

static ingredient_list keys_compare(const struct cache_key *before, const struct cache_key *after)
{
    ingredient_list changed = {0};
    EACH (each, after->parts) {
        const struct key_part *part = *each, *old = map_get(&before->by_name, part->name);
        if (!old || !text_equal(old->identity, part->identity))
            *LIST_ADD(changed) =
                (struct ingredient){part->name, old ? old->plain : "absent", part->plain};
    }
    EACH (each, before->parts)
        if (!map_get(&after->by_name, (*each)->name))
            *LIST_ADD(changed) = (struct ingredient){(*each)->name, (*each)->plain, "absent"};
    return changed;
}

static bool has_kind(const ingredient_list *changed, enum ingredient_kind kind)
{
    EACH (each, *changed)
        if (ingredient_kind_of(each->name) == kind)
            return true;
    return false;
}

/* An entry for another program says nothing of this one's inputs and settings, and another release
 * changes many defaults with it. A hash of other ingredients is none itself. */
static ingredient_list without_consequences(const ingredient_list *changed)
{
    enum ingredient_kind least = has_kind(changed, INGREDIENT_RELEASE) ? INGREDIENT_RELEASE
                                 : has_kind(changed, INGREDIENT_GRAPH) ? INGREDIENT_GRAPH
                                                                       : INGREDIENT_SETTING;
    ingredient_list kept = {0};
    EACH (each, *changed)
        if (ingredient_kind_of(each->name) >= least && !text_ends(each->name, "[hash]"))
            *LIST_ADD(kept) = *each;
    return kept;
}

static ingredient_list nearest_compare(const entry_list *old, const struct cache_key *key)
{
    ingredient_list best = {0};
    size_t best_distance = SIZE_MAX;
    EACH (entry, *old) {
        if (!entry->key.parts.count || !key->parts.count)
            continue;
        ingredient_list changed = keys_compare(&entry->key, key);
        size_t distance = changed.count + (has_kind(&changed, INGREDIENT_GRAPH) ? SIZE_MAX / 2 : 0);
        if (distance < best_distance) {
            best = changed;
            best_distance = distance;
        }
    }
    return without_consequences(&best);
}

static void ingredients_name(struct cache_miss *miss, const entry_list *old,
                             const entry_list *fresh)
{
    struct map named = {0};
    EACH (entry, *fresh) {
        ingredient_list changed = nearest_compare(old, &entry->key);
        EACH (each, changed) {
            if (!map_add_once(&named, each->name))
                continue;
            if (miss->changed.count < MOST_NAMED)
                *LIST_ADD(miss->changed) = *each;
            else
                miss->more++;
        }
    }
}

/* The files are called FUNCTION-HASH-cache. The largest is of the function that took longest. */
static const char *function_in_both(const entry_list *old, const entry_list *fresh)
{
    struct map known = {0};
    const struct entry *largest = NULL;
    EACH (entry, *old)
        map_add_once(&known, text_between(path_base(entry->path), "", "-"));
    EACH (entry, *fresh)
        largest = !largest || entry->size > largest->size ? entry : largest;
    const char *name = largest ? text_between(path_base(largest->path), "", "-") : NULL;
    if (!name || map_add_once(&known, name))
        return NULL;
    return text_starts(name, "jit_") ? name + strlen("jit_") : name;
}

void misses_survey(struct jit_facts *facts, const struct cache_use *use, int64_t since_us)
{
    const struct compiler *compiler = compiler_find(use->compiler);
    if (!compiler || !compiler->cache.keys)
        return;
    entry_list old = {0}, fresh = {0};
    entries_find(use->path, compiler->cache.keys, since_us, &old, &fresh);
    if (!old.count || !fresh.count)
        return;
    struct cache_miss miss = {use->compiler, .path = use->path};
    if (compiler->cache.key_form == KEYS_IN_NAMES) {
        miss.function = function_in_both(&old, &fresh);
    } else {
        keys_read(&old, MOST_OLD, compiler->cache.key_form);
        keys_read(&fresh, MOST_NEW, compiler->cache.key_form);
        ingredients_name(&miss, &old, &fresh);
    }
    bool has_no_parts =
        compiler->cache.key_form != KEYS_IN_NAMES && !fresh.items[0].key.parts.count;
    if (miss.function || miss.changed.count || has_no_parts)
        *LIST_ADD(facts->misses) = miss;
}
