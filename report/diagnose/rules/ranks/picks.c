#include "report/diagnose/rules/ranks/picks.h"

#include <stdio.h>

#include "report/base/path.h"
#include "tracer/gpu/catalog.h"

static const char *address_key(char (*key)[32], const void *address)
{
    snprintf(*key, sizeof *key, "%p", address);
    return *key;
}

static struct poll *poll_for(struct picks *picks, const char *name)
{
    struct library_name parsed = {name, .stem_length = 0};
    library_name_parse(name, &parsed);
    struct map_entry *entry = map_put(&picks->polls, text_slice(parsed.stem, parsed.stem_length));
    return entry->value = entry->value ? entry->value : NEW(struct poll);
}

static struct pick *pick_intern(struct picks *picks, struct pick pick)
{
    char *key = text_format("%s %s", text_or(pick.version, "?"), text_or(pick.path, pick.name));
    struct map_entry *entry = map_put(&picks->by_key, key);
    memory_free(key);
    if (!entry->value) {
        pick.poll = poll_for(picks, pick.name);
        entry->value = *LIST_ADD(pick.poll->picks) = NEW(struct pick);
        *(struct pick *)entry->value = pick;
    }
    return entry->value;
}

void picks_note(struct picks *picks, const struct examination *exam)
{
    const struct process *process = exam->process;
    pick_list *list = NEW(pick_list);
    EACH (held, exam->held)
        *LIST_ADD(*list) = pick_intern(
            picks, (struct pick){path_base(held->load->path), held->load->real,
                                 load_version(process, held->load), .process = process});
    EACH (problem, exam->problems)
        if (problem->kind == PROBLEM_MISSING && catalog_find(problem->name))
            *LIST_ADD(*list) =
                pick_intern(picks, (struct pick){path_base(problem->name), .process = process});
    char key[32];
    EACH (member, exam->cohort->members)
        map_put(&picks->by_process, address_key(&key, *member))->value = list;
}

/* With repeats. To be freed. */
static pick_list picks_of(const struct picks *picks, const struct rank *rank)
{
    pick_list all = {0};
    char key[32];
    EACH (process, rank->processes) {
        const pick_list *list = map_get(&picks->by_process, address_key(&key, *process));
        EACH (pick, *list)
            *LIST_ADD(all) = *pick;
    }
    return all;
}

static const char *release_of(const struct pick *pick)
{
    return pick->path ? text_or(pick->version, pick->path) : "";
}

/* In a tie the lowest rank's pick stands, and any file before none. */
static void poll_settle(struct poll *poll)
{
    struct map totals = {0};
    EACH (each, poll->picks) {
        struct map_entry *entry = map_put(&totals, release_of(*each));
        entry->value = (void *)((uintptr_t)entry->value + (*each)->ranks);
    }
    uintptr_t best = 0;
    EACH (each, poll->picks) {
        const struct pick *pick = *each, *usual = poll->usual;
        uintptr_t total = (uintptr_t)map_get(&totals, release_of(pick)) * 2 + !!pick->path;
        if (pick->ranks &&
            (!usual || total > best || (total == best && pick->ranks > usual->ranks) ||
             (total == best && pick->ranks == usual->ranks &&
              pick->counted->number < usual->counted->number))) {
            poll->usual = pick;
            best = total;
        }
    }
    EACH (each, poll->picks) {
        poll->ranks += (*each)->ranks;
        if (poll->usual && pick_departure(*each) <= DEPARTS_IN_PLACE)
            poll->agreeing += (*each)->ranks;
    }
}

void picks_count(struct picks *picks, const rank_list *ranks)
{
    EACH (rank, *ranks) {
        pick_list all = picks_of(picks, *rank);
        EACH (pick, all) {
            (*pick)->ranks += (*pick)->counted != *rank;
            (*pick)->counted = *rank;
        }
        memory_free(all.items);
    }
    for (size_t i = 0; i < picks->polls.capacity; i++)
        if (picks->polls.entries[i].key)
            poll_settle(picks->polls.entries[i].value);
}

enum departure pick_departure(const struct pick *pick)
{
    const struct pick *usual = pick->poll->usual;
    bool same_place = text_equal(pick->path, usual->path);
    if (!pick->path || !usual->path)
        return pick->path || usual->path ? DEPARTS_IN_RELEASE : DEPARTS_NOT;
    if (pick->version && usual->version)
        return !text_equal(pick->version, usual->version) ? DEPARTS_IN_RELEASE
               : same_place                               ? DEPARTS_NOT
                                                          : DEPARTS_IN_PLACE;
    if (same_place)
        return DEPARTS_NOT;
    return library_same_release(pick->name, usual->name) ? DEPARTS_PERHAPS : DEPARTS_IN_RELEASE;
}

/* Where each host keeps its libraries in a folder of its own, no place is the usual one. */
static bool stands_out(const struct pick *pick)
{
    enum departure departure = pick_departure(pick);
    return departure == DEPARTS_IN_RELEASE ||
           (departure != DEPARTS_NOT && pick->poll->usual->ranks * 2 > pick->poll->ranks);
}

pick_list picks_unusual(const struct picks *picks, const struct rank *rank)
{
    pick_list all = picks_of(picks, rank), unusual = {0};
    EACH (each, all) {
        bool counts = stands_out(*each);
        for (size_t i = 0; counts && i < all.count; i++)
            counts = all.items[i]->poll != (*each)->poll ||
                     pick_departure(all.items[i]) >= pick_departure(*each);
        EACH (known, unusual)
            counts &= (*known)->poll != (*each)->poll;
        if (counts)
            *LIST_ADD(unusual) = *each;
    }
    memory_free(all.items);
    return unusual;
}
