#include "report/base/path.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

static const char *const source_titles[] = {
    [SEARCH_DIRECT] = "the given path",
    [SEARCH_RPATH] = "RPATH",
    [SEARCH_LIBRARY_PATH] = "LD_LIBRARY_PATH",
    [SEARCH_RUNPATH] = "RUNPATH",
    [SEARCH_CACHE] = "ld.so.cache",
    [SEARCH_DEFAULT] = "system folders",
};

/* What a folder holds in place of the name, or NULL. */
static const char *relatives_in(const struct facts *facts, const char *folder, const char *name)
{
    text_list sonames = {0};
    if (facts && folder)
        EACH (copy, facts->copies)
            if (library_same_stem(copy->path, name) &&
                text_equal(path_tidy(path_folder(copy->path)), folder))
                texts_add_once(&sonames, copy_own_name(copy));
    return sonames.count ? text_format("has only %s", texts_join_prose(&sonames)) : NULL;
}

/* What is worth saying about a place, or NULL if it simply lacks the library. */
static const char *place_remark(const struct process *process, const struct lookup *lookup,
                                const struct place *place)
{
    if (place->state == ELF_UNKNOWN)
        return wording_state(place->state);
    if (place->state == ELF_ABSENT)
        return place->source == SEARCH_DEFAULT ? NULL
               : place->no_folder && place->source == SEARCH_LIBRARY_PATH
                   ? "no such folder"
                   : relatives_in(process->facts, place->folder, lookup->name);
    if (place->effect != SEARCH_TAKES)
        return text_format("its file %s%s", wording_state(place->state),
                           place->lost                     ? ""
                           : place->effect == SEARCH_FAILS ? "; the search stops"
                                                           : "; passed over");
    const struct copy *copy = facts_copy(process->facts, place->path);
    return text_format("has %s, %s", copy && copy->version ? copy->version : "it",
                       place->lost ? "but comes too late" : "taken");
}

static void row_add(text_list *rows, const char *title, const char *text)
{
    texts_add(rows, text_format("%zu %s" TEXT_CELL "%s", rows->count + 1, title, text));
}

/* Sums up a run of places that simply lack the library. */
static void misses_add(text_list *rows, const struct process *process, const struct place *first,
                       size_t count)
{
    const char *owner = path_base(first->owner);
    if (first->source == SEARCH_CACHE && first[count - 1].source == SEARCH_DEFAULT)
        row_add(rows, "the system", "not in ld.so.cache or the system's folders");
    else if (!first->folder || first->source == SEARCH_DEFAULT)
        row_add(rows, source_titles[first->source], "not there");
    else if (count == 1)
        row_add(rows, source_titles[first->source],
                text_format("not in %s", wording_path(process, first->folder)));
    else
        row_add(rows, source_titles[first->source],
                text_format("not in %zu %sfolders", count, owner ? "built-in " : ""));
}

static bool same_kind(const struct place *a, const struct place *b)
{
    return a->source == b->source || (a->source == SEARCH_CACHE && b->source == SEARCH_DEFAULT);
}

text_list wording_search(const struct process *process, const struct lookup *lookup, bool whole)
{
    text_list rows = {0};
    const struct place *places = lookup->places.items;
    if (lookup->reused)
        row_add(&rows, "already loaded", wording_path(process, lookup->found));
    for (size_t i = 0, run; i < lookup->places.count; i += run) {
        const char *remark = place_remark(process, lookup, &places[i]);
        run = 1;
        if (remark || (whole && places[i].folder)) {
            row_add(&rows, source_titles[places[i].source],
                    text_format("%s: %s", wording_path(process, places[i].folder),
                                text_or(remark, "not there")));
            continue;
        }
        while (!whole && i + run < lookup->places.count &&
               same_kind(&places[i], &places[i + run]) &&
               !place_remark(process, lookup, &places[i + run]))
            run++;
        misses_add(&rows, process, &places[i], run);
    }
    return rows;
}
