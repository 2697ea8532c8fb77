#include "report/trial/packages/catalogue.h"

#include "report/base/path.h"
#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/knowledge/installers.h"
#include "report/trial/python/scripts.h"

enum { SEARCH_SECONDS = 300 };

/* Some of conda's tools count milliseconds, and no count of seconds is this large. */
static const int64_t least_milliseconds = 100LL * 1000 * 1000 * 1000;

static const char *text_at(const json_t *object, const char *name)
{
    return json_text_value(json_object_get(object, name));
}

static int64_t number_at(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

/* A release dates from the first of its files. */
static void offer_add(offer_list *offers, struct offering offer)
{
    if (!offer.version || pep440_is_prerelease(offer.version))
        return;
    EACH (known, *offers)
        if (text_equal(known->version, offer.version)) {
            offer.time =
                known->time && (!offer.time || known->time < offer.time) ? known->time : offer.time;
            *known = known->wheel ? *known : offer;
            known->time = offer.time;
            return;
        }
    *LIST_ADD(*offers) = offer;
}

static json_t *index_ask(const struct catalogue *catalogue, const char *script, const char *subject)
{
    const struct python *python = catalogue->python;
    const char *tool = text_or(installer_find(python->manager)->tool, "pip");
    const char *manifest = text_or(python->manifest, "pyproject.toml");
    return script_ask(catalogue->workspace, python->executable,
                      (const char *[]){script, tool, manifest, subject, NULL});
}

/* A build such as +cu124 is replaced only by another of its kind. */
static void wheels_list(struct catalogue *catalogue, const struct package *package,
                        offer_list *offers)
{
    json_t *answer = index_ask(catalogue, "releases.py", package->name);
    const json_t *files = json_object_get(answer, "files");
    offer_list *unbuilt = NEW(offer_list);
    map_put(&catalogue->unbuilt, package->name)->value = unbuilt;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        const char *build = text_between(text_at(file, "version"), "+", " ");
        if (text_equal(build, package_local_version(package)) &&
            version_satisfies(text_at(answer, "python"), text_at(file, "pythons")))
            offer_add(catalogue->builds || text_at(file, "url") ? offers : unbuilt,
                      (struct offering){text_at(file, "version"), number_at(file, "time"),
                                        number_at(file, "bytes"), text_at(file, "url")});
    }
    catalogue->error = text_or(catalogue->error, answer ? text_at(answer, "error")
                                                        : "Python could not run the query");
    catalogue->offline |= !offers->count && json_is_true(json_object_get(answer, "unreachable"));
    json_decref(answer);
}

static bool suits_python(const json_t *record, const char *release)
{
    const json_t *needs = json_object_get(record, "depends");
    for (size_t i = 0; release && i < json_array_size(needs); i++) {
        const char *need = json_string_value(json_array_get(needs, i));
        if ((text_starts(need, "python_abi ") || text_has(need, ".0a0")) &&
            (text_starts(need, "python_abi ") || text_starts(need, "python >=")) &&
            !text_has(need, text_format("3.%s", release)))
            return false;
    }
    return true;
}

/* Each tool wraps the same records in its own way. */
static void records_collect(json_t *value, const struct package *package, offer_list *offers)
{
    const char *key;
    json_t *inner;
    size_t index;
    if (text_equal(text_at(value, "name"), package->conda_name)) {
        int64_t time = number_at(value, "timestamp");
        if (suits_python(value, text_between(package->site, "/python3.", "/")))
            offer_add(offers, (struct offering){text_at(value, "version"),
                                                time > least_milliseconds ? time / 1000 : time,
                                                .bytes = number_at(value, "size")});
        return;
    }
    json_object_foreach (value, key, inner)
        records_collect(inner, package, offers);
    json_array_foreach (value, index, inner)
        records_collect(inner, package, offers);
}

static void conda_list(struct catalogue *catalogue, const struct package *package,
                       offer_list *offers)
{
    const struct python *python = catalogue->python;
    const char *tool = text_or(python->tool, installer_find(python->manager)->tool);
    const char *words[] = {tool,
                           "search",
                           "--json",
                           python->manifest ? "--manifest-path" : "-c",
                           text_or(python->manifest, text_or(package->channel, "conda-forge")),
                           package->conda_name};
    struct child child = {catalogue->workspace, .words = {words, COUNT(words), COUNT(words)}};
    json_t *answer = tool ? child_answer(&child, SEARCH_SECONDS) : NULL;
    records_collect(answer, package, offers);
    if (tool && !answer)
        catalogue->error = text_or(catalogue->error, child_complaint(&child));
    json_decref(answer);
}

static int compare_offers(const void *a, const void *b)
{
    return pep440_compare(((const struct offering *)a)->version,
                          ((const struct offering *)b)->version);
}

const offer_list *catalogue_offers(struct catalogue *catalogue, const struct package *package)
{
    offer_list *offers = map_get(&catalogue->by_name, package->name);
    if (offers)
        return offers;
    map_put(&catalogue->by_name, package->name)->value = offers = NEW(offer_list);
    if (package->conda_name)
        conda_list(catalogue, package, offers);
    else if (!catalogue->offline)
        wheels_list(catalogue, package, offers);
    LIST_SORT(*offers, compare_offers);
    return offers;
}

const char *catalogue_unbuilt_between(const struct catalogue *catalogue, const char *name,
                                      const char *one, const char *other)
{
    const offer_list *unbuilt = map_get(&catalogue->unbuilt, name);
    const char *found = NULL;
    for (size_t i = 0; unbuilt && one && other && i < unbuilt->count; i++) {
        const char *version = unbuilt->items[i].version;
        const struct offering *wheel = offer_near(map_get(&catalogue->by_name, name), version);
        bool lies_between = pep440_compare(version, one) * pep440_compare(version, other) < 0;
        if (lies_between && !(wheel && text_equal(wheel->version, version)))
            found = version;
    }
    return found;
}

const struct offering *offer_near(const offer_list *offers, const char *version)
{
    const struct offering *found = NULL;
    EACH (offer, *offers)
        if (pep440_compare(offer->version, version) <= 0)
            found = offer;
    return found;
}

offer_list offers_between(const offer_list *offers, const char *from, const char *to)
{
    const struct offering *first = offer_near(offers, from), *last = offer_near(offers, to);
    offer_list between = {0};
    for (const struct offering *at = first; first && last && at != last;
         at += last > first ? 1 : -1)
        *LIST_ADD(between) = *at;
    if (between.count && last)
        *LIST_ADD(between) = *last;
    return between;
}

const struct offering *offer_on_day(const offer_list *offers, int64_t time)
{
    const struct offering *found = NULL;
    EACH (offer, *offers)
        if (offer->time && offer->time <= time)
            found = offer;
    return found;
}

/* The addresses go by way of a private file, since any user can read a command line. */
size_t catalogue_first_change(struct catalogue *catalogue, const text_list *wheels,
                              const text_list *files, const char *name)
{
    const char *path = path_join(catalogue->workspace->folder, "question");
    json_t *question = json_pack("{sososo}", "wheels", json_texts(wheels), "files",
                                 json_texts(files), "name", json_text(name));
    json_t *answer =
        json_dump_file(question, path, 0) ? NULL : index_ask(catalogue, "peek.py", path);
    size_t first = (size_t)number_at(answer, "first");
    json_decref(question);
    json_decref(answer);
    return first < wheels->count ? first : 0;
}
