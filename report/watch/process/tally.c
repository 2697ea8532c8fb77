#include "report/watch/process/tally.h"

#include <string.h>

/* The fuller a tally is, the less alike two samples need to be to share a part. */
enum likeness { UNLIKE, SAME_STATE, SAME_PACKAGE, SAME_OWNER, SAME_PATH };

static enum likeness likeness_of(const struct tally_part *a, const struct tally_part *b)
{
    if (a->activity != b->activity || a->state != b->state)
        return UNLIKE;
    if (a->owners_package != b->owners_package || strcmp(a->what, b->what) != 0)
        return SAME_STATE;
    if (a->owner != b->owner)
        return SAME_PACKAGE;
    return a->depth == b->depth && memcmp(a->path, b->path, a->depth * sizeof *a->path) == 0
               ? SAME_PATH
               : SAME_OWNER;
}

bool tally_parts_are_alike(const struct tally_part *a, const struct tally_part *b)
{
    return likeness_of(a, b) == SAME_PATH;
}

/* An import's samples are few, and each has to stay with its own package. */
static struct tally_part *part_to_join(struct tally *tally)
{
    enum likeness best = tally->count < MOST_PARTS / 2            ? SAME_OWNER
                         : tally->count < MOST_PARTS * 3 / 4      ? SAME_PACKAGE
                         : tally->count < MOST_PARTS              ? SAME_STATE
                         : tally->run.activity == ACTIVITY_IMPORT ? SAME_STATE
                                                                  : UNLIKE;
    struct tally_part *chosen = NULL;
    for (size_t i = tally->settled; i < tally->count; i++) {
        enum likeness likeness = likeness_of(&tally->parts[i], &tally->run);
        if (likeness > best) {
            best = likeness;
            chosen = &tally->parts[i];
        }
    }
    return chosen;
}

bool tally_end_run(struct tally *tally, int64_t long_ns)
{
    if (!tally->run.ns)
        return true;
    bool is_long = tally->run.ns >= long_ns;
    struct tally_part *part = is_long ? NULL : part_to_join(tally);
    if (part)
        part->ns += tally->run.ns;
    else if (tally->count < MOST_PARTS)
        tally->parts[tally->count++] = tally->run;
    else
        return false;
    tally->settled = is_long ? tally->count : tally->settled;
    tally->run.ns = 0;
    return true;
}
