#include "preload/loader/load_repeats.h"

#include "preload/base/large.h"
#include "preload/record/repeats.h"

enum { WRITTEN_IN_FULL_MAX = 4, SLOW = 100000000, LONG_AGO = 1000000000 };

LARGE static char *sets[REPEAT_SETS];
static struct repeat_cache cache = {.ways = 12, .tally_count = 1, .sets = sets};

bool load_repeats_expect(uint64_t key, int64_t now)
{
    const struct repeat *entry = repeats_find(&cache, key);
    if (!entry)
        return false;
    /* A call that runs constructors, or comes after a pause in which the files may have changed,
     * can be the one that stalls or crashes. Only a habit of them is folded. */
    if (entry->written < WRITTEN_IN_FULL_MAX)
        return !entry->mapped_files && now - entry->last_used < LONG_AGO;
    return !entry->was_slow;
}

bool load_repeats_fold(const struct repeated_load *load)
{
    struct repeat *entry = repeats_find(&cache, load->key);
    struct tally *tally = entry ? entry->tallies : NULL;
    if (!tally || tally->result != load->result || load->ended - load->began >= SLOW)
        return false;
    entry->last_used = load->ended;
    entry->was_slow = false;
    tally->count++;
    tally->ns += load->ended - load->began;
    /* After a kill the count lags by an eighth at most, and a billion calls take 170 lines. */
    if (tally->count > tally->written_count + tally->written_count / 8)
        repeats_write(&cache, tally);
    return true;
}

void load_repeats_remember(const struct repeated_load *load, int64_t id)
{
    struct tally first = {.id = id, .result = load->result};
    struct repeat *entry = repeats_remember(&cache, load->key, 0, first, load->ended);
    if (!entry)
        return;
    entry->was_slow = load->ended - load->began >= SLOW;
    entry->mapped_files = load->mapped_files;
}

void load_repeats_flush(void)
{
    repeats_flush(&cache);
}

void load_repeats_after_fork(void)
{
    repeats_after_fork(&cache);
}
