#include "report/diff/diff.h"

#include <math.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diff/command.h"
#include "report/jit/time.h"

const char *const aspect_names[] = {"run",      "finding", "machine",       "framework",
                                    "package",  "library", "other-library", "argument",
                                    "variable", "jit",     "profile",       NULL};

/* The same compiles take twice as long on a busy machine. */
static const double noise_ratio = 2, noise_seconds = 2, least_seconds = 0.1,
                    least_sampled_seconds = 1;

static bool jit_differs(const struct jit_share *a, const struct jit_share *b)
{
    double more = fmax(a->seconds, b->seconds), less = fmin(a->seconds, b->seconds);
    return more > less * noise_ratio &&
           more - less > (a->compiles == b->compiles ? noise_seconds : least_seconds);
}

static const char *jit_describe(const struct jit_share *share)
{
    return share->compiles || share->seconds > 0
               ? text_format("%s in %s", units_duration(share->seconds),
                             text_count((size_t)share->compiles, "compile"))
               : NULL;
}

static int compare_lengths(const void *a, const void *b)
{
    return (int)strlen(*(const char *const *)b) - (int)strlen(*(const char *const *)a);
}

static text_list homes_of(const struct diagnosis *const runs[2])
{
    text_list homes = {0};
    for (int side = 0; side < 2; side++)
        EACH (cohort, runs[side]->cohorts) {
            const char *home = process_variable(cohort->first, "HOME");
            if (text_starts(home, "/") && strlen(path_tidy(home)) > 1)
                texts_add_once(&homes, path_tidy(home));
        }
    LIST_SORT(homes, compare_lengths);
    return homes;
}

static bool trait_covers(const struct trait *trait, const struct trait *other)
{
    EACH (value, other->values) {
        bool matched = false;
        EACH (own, trait->values)
            matched |=
                text_equal(own->value, value->value) &&
                (!own->version || !value->version || text_equal(own->version, value->version));
        if (!matched)
            return false;
    }
    return true;
}

/* `name` is NULL where the runs spell the trait differently, and each value must say how. */
static const char *trait_show(const struct trait *trait, const char *name)
{
    if (!trait)
        return NULL;
    text_list parts = {0};
    EACH (value, trait->values)
        texts_add_once(&parts,
                       name ? value->shown : text_format("%s: %s", value->name, value->shown));
    return texts_join(&parts, "; ");
}

static void difference_add(struct diff *diff, const struct trait *const traits[2])
{
    const struct trait *either = traits[0] ? traits[0] : traits[1];
    const char *name = either->values.items[0].name;
    for (int side = 0; side < 2; side++)
        if (traits[side])
            EACH (value, traits[side]->values)
                name = text_equal(value->name, name) ? name : NULL;
    *LIST_ADD(diff->differences) =
        (struct difference){either->aspect, text_or(name, either->key),
                            .sides = {trait_show(traits[0], name), trait_show(traits[1], name)}};
}

static bool lacks_facts(const struct diagnosis *run)
{
    EACH (cohort, run->cohorts)
        if (!cohort->first->facts)
            return true;
    return false;
}

/* That a run lacks a trait can mean only that it is unknown there, or that it never got so far. */
static bool absence_counts(const struct trait *trait, const struct diagnosis *lacking)
{
    return trait->aspect == ASPECT_FINDING || trait->aspect == ASPECT_LIBRARY ||
           trait->aspect == ASPECT_VARIABLE || trait->aspect == ASPECT_ARGUMENT ||
           (trait->aspect == ASPECT_FRAMEWORK && !lacks_facts(lacking));
}

/* A stall that lies near a threshold is a finding in one run and none in the next. */
static bool is_timing_noise(const struct trait *trait, const struct diagnosis *const runs[2])
{
    const struct jit_share *a = &runs[0]->jit->all, *b = &runs[1]->jit->all;
    return trait->aspect == ASPECT_FINDING && text_equal(trait->key, "jit-stall") &&
           a->seconds > 0 && b->seconds > 0 && !jit_differs(a, b);
}

static void traits_compare(struct diff *diff, const struct diagnosis *const runs[2])
{
    text_list homes = homes_of(runs), unknown = {0};
    struct trait_set sets[] = {trait_set_take(runs[0], &homes), trait_set_take(runs[1], &homes)};
    command_traits_add(sets, runs);
    for (int side = 0; side < 2; side++)
        EACH (each, sets[side].traits) {
            const struct trait *own = *each, *other = trait_set_find(&sets[!side], own);
            bool differs =
                other ? side == 0 && !(trait_covers(own, other) && trait_covers(other, own))
                      : absence_counts(own, runs[!side]);
            if (differs && !is_timing_noise(own, runs))
                difference_add(diff,
                               (const struct trait *[]){side ? other : own, side ? own : other});
            else if (!other && own->aspect != ASPECT_OTHER_LIBRARY &&
                     own->aspect != ASPECT_PACKAGE && !differs)
                texts_add(&unknown, own->key);
        }
    if (unknown.count)
        texts_add(&diff->caveats, text_format("Not compared, because only one trace has it: %s.",
                                              texts_join(&unknown, ", ")));
}

static double profile_seconds(const struct profile *profile, const struct profile_row *like)
{
    double seconds = 0;
    EACH (row, profile->rows)
        if ((*row)->activity == like->activity &&
            (like->activity == ACTIVITY_WAIT || text_equal((*row)->what, like->what)))
            seconds += (*row)->seconds;
    return seconds;
}

/* Waits are compared as one, since their locks lie in folders that differ by nature. */
static void profiles_compare(struct diff *diff, const struct profile *const profiles[2])
{
    struct map seen = {0};
    for (int side = 0; side < 2; side++)
        EACH (each, profiles[side]->rows) {
            const struct profile_row *row = *each;
            const char *what =
                row->activity == ACTIVITY_WAIT ? "for locks" : text_or(row->what, "");
            const char *name = text_trim(text_format("%s %s", activity_names[row->activity], what));
            if (row->activity == ACTIVITY_OTHER || !map_add_once(&seen, name))
                continue;
            double a = profile_seconds(profiles[0], row), b = profile_seconds(profiles[1], row);
            bool by_chance = row->activity == ACTIVITY_IMPORT || (a > 0 && b > 0);
            if (fmax(a, b) > fmin(a, b) * noise_ratio &&
                fabs(a - b) > (by_chance ? noise_seconds : least_sampled_seconds))
                *LIST_ADD(diff->differences) = (struct difference){
                    ASPECT_PROFILE,
                    name,
                    {a > 0 ? units_duration(a) : NULL, b > 0 ? units_duration(b) : NULL}};
        }
}

static int compare_aspects(const void *a, const void *b)
{
    return (int)((const struct difference *)a)->aspect -
           (int)((const struct difference *)b)->aspect;
}

void diff_make(struct diff *diff, const struct diagnosis *const runs[2])
{
    traits_compare(diff, runs);
    const struct jit_share *a = &runs[0]->jit->all, *b = &runs[1]->jit->all;
    if (jit_differs(a, b))
        *LIST_ADD(diff->differences) =
            (struct difference){ASPECT_JIT, "time", {jit_describe(a), jit_describe(b)}};
    if (runs[0]->profile && runs[1]->profile)
        profiles_compare(diff, (const struct profile *[]){runs[0]->profile, runs[1]->profile});
    LIST_SORT(diff->differences, compare_aspects);
    for (int side = 0; side < 2; side++)
        EACH (caveat, runs[side]->caveats)
            texts_add(&diff->caveats, text_format("%c: %s", 'A' + side, *caveat));
}
