#include "report/packages/conflicts/standing.h"

#include "report/base/disk.h"
#include "report/base/text.h"

enum { MOST_PINS = 200, MOST_INSTALLED_LAST = 100 };

/* The longest pause between two packages of one installation. pip compiles each in turn. */
static const double longest_pause_of_uv = 1, longest_pause = 60;

static bool is_pythons(const struct installed *installed, const struct python *python)
{
    return installed->metadata && texts_have(&python->sites, installed->package.site);
}

installed_list standing_packages(const struct package_index *index, const struct python *python)
{
    installed_list packages = {0};
    EACH (each, index->packages)
        if (is_pythons(*each, python) && index_is_visible(index, *each))
            *LIST_ADD(packages) = *each;
    return packages;
}

static struct pin pin_of(const struct relation *relation)
{
    const struct package *requirer = &relation->requirer->package;
    const struct installed *required = relation->required;
    return (struct pin){requirer->name,
                        requirer->version,
                        required ? required->package.name : relation->need->name,
                        relation->need->specifiers,
                        required ? required->package.version : NULL,
                        relation->firm ? NULL : relation->need->extra};
}

static bool is_met(const struct relation *relation)
{
    return relation->required &&
           package_meets(&relation->required->package, relation->need->specifiers);
}

static int compare_firmness(const void *a, const void *b)
{
    return !!((const struct pin *)a)->extra - !!((const struct pin *)b)->extra;
}

pin_list standing_unmet(const relation_list *relations, const struct python *python)
{
    pin_list pins = {0};
    EACH (relation, *relations) {
        struct pin pin = pin_of(relation);
        if (is_pythons(relation->requirer, python) && !is_met(relation) &&
            (!pin.extra || (pin.version && !extra_is_for_developers(pin.extra))))
            *LIST_ADD(pins) = pin;
    }
    LIST_SORT(pins, compare_firmness);
    pins.count = pins.count < MOST_PINS ? pins.count : MOST_PINS;
    return pins;
}

pin_list standing_held(const relation_list *relations, const conflict_list *conflicts)
{
    pin_list pins = {0};
    EACH (relation, *relations) {
        bool on_party = false;
        EACH (conflict, *conflicts)
            on_party |= relation->required && (relation->required == conflict->user.installed ||
                                               relation->required == conflict->provider.installed);
        struct pin pin = pin_of(relation);
        if (on_party && relation->firm && pin.specifiers && is_met(relation) &&
            pins.count < MOST_PINS)
            *LIST_ADD(pins) = pin;
    }
    return pins;
}

struct arrival {
    const struct installed *installed;
    double time;
};

static int compare_latest_first(const void *a, const void *b)
{
    double x = ((const struct arrival *)a)->time, y = ((const struct arrival *)b)->time;
    return (x < y) - (x > y);
}

/* Files may be links into an installer's cache, with the cache's times. Folders are made anew. */
text_list standing_installed_last(const installed_list *packages)
{
    LIST(struct arrival) arrivals = {0};
    struct stat status;
    EACH (each, *packages)
        if (disk_stat(text_or((*each)->conda_record, (*each)->metadata), &status))
            *LIST_ADD(arrivals) = (struct arrival){*each, (double)status.st_mtim.tv_sec +
                                                              (double)status.st_mtim.tv_nsec / 1e9};
    LIST_SORT(arrivals, compare_latest_first);

    text_list names = {0};
    for (size_t i = 0; i + 1 < arrivals.count && i < MOST_INSTALLED_LAST; i++) {
        const struct arrival *arrival = &arrivals.items[i];
        bool by_uv = text_equal(installed_package(arrival->installed).installer, "uv");
        texts_add(&names, arrival->installed->package.name);
        if (arrival->time - arrival[1].time > (by_uv ? longest_pause_of_uv : longest_pause))
            return names;
    }
    return (text_list){0};
}
