/* The requirements of the GPU stack that are not met, and its packages that are installed twice. */
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/wheels.h"
#include "report/packages/audit/checks.h"

struct tally {
    const struct audit *audit;
    conflict_list found;
    struct map names; /* of the installed packages, each without the word for its variant */
};

static struct conflict *conflict_known(const struct tally *tally, enum conflict_kind kind,
                                       const struct installed *user,
                                       const struct installed *provider)
{
    EACH (known, tally->found)
        if (known->kind == kind && (!user || known->user.installed == user) &&
            known->provider.installed == provider)
            return known;
    return NULL;
}

/* "opencv-python" of "opencv-contrib-python-headless" */
static const char *without_variant(const char *name)
{
    text_list words = texts_split(name, "-"), kept = {0};
    EACH (word, words)
        if (!text_has_word("headless contrib binary simd gpu cpu nightly", *word))
            texts_add(&kept, *word);
    return texts_join(&kept, "-");
}

/* Installing it would overwrite the package that stands in for it. Whether NVIDIA's libraries are
 * found without their wheels is for the loader's model to say. */
static bool is_dispensable(const struct tally *tally, const char *name, const char *module)
{
    const struct inquiry inquiry = {tally->audit->index, .python = tally->audit->python};
    return wheel_holds_gpu_tools(name) || map_get(&tally->names, without_variant(name)) ||
           text_ends(module_find(&inquiry, module).file, ".py");
}

/* Notes the line on which the package imports that module under no condition. */
static bool import_locate(struct conflict *conflict, const char *module)
{
    EACH (folder, conflict->user.installed->folders) {
        const char *file = path_join(*folder, "__init__.py"), *text = disk_read(file);
        for (int64_t line = 1; text && *text; line++) {
            size_t opening = text_starts(text, "import ") || text_starts(text, "from ")
                                 ? strcspn(text, " ") + 1
                                 : 0;
            if (opening && text_starts(text + opening, module) &&
                strchr(" .,\r\n", text[opening + strlen(module)])) {
                conflict->file = file;
                conflict->line = line;
                return true;
            }
            text += strcspn(text, "\n");
            text += !!*text;
        }
    }
    return false;
}

static void absence_add(struct tally *tally, const struct relation *relation)
{
    const struct need *need = relation->need;
    const char *module = text_replace(need->name, "-", "_");
    if (is_dispensable(tally, need->name, module))
        return;
    struct conflict *conflict = conflict_known(tally, CONFLICT_ABSENT, relation->requirer, NULL);
    if (!conflict)
        *(conflict = LIST_ADD(tally->found)) = (struct conflict){
            CONFLICT_ABSENT, party_of_installed(relation->requirer), .name = module};
    texts_add_once(&conflict->requirements,
                   text_format("%s%s", need->name, text_or(need->specifiers, "")));
    if (!conflict->line && import_locate(conflict, module))
        conflict->name = module;
}

/* A package that fails several pins moves once. A framework stays, so each of its users moves. */
static void refusal_add(struct tally *tally, const struct relation *relation)
{
    const char *wanted = relation->need->specifiers;
    const struct installed *user =
        framework_set_of(relation->required->package.name) ? relation->requirer : NULL;
    struct conflict *known = conflict_known(tally, CONFLICT_REFUSED, user, relation->required);
    if (known && text_has(known->wanted, wanted))
        return;
    if (known && version_ranges_meet(known->wanted, wanted))
        known->wanted = text_format("%s,%s", known->wanted, wanted);
    else
        *LIST_ADD(tally->found) =
            (struct conflict){CONFLICT_REFUSED, party_of_installed(relation->requirer),
                              party_of_installed(relation->required), .wanted = wanted};
}

static void twins_add(struct tally *tally, struct installed *kept, const struct installed *other)
{
    if (kept && !text_equal(kept->package.version, other->package.version) &&
        !conflict_known(tally, CONFLICT_TWO_RELEASES, NULL, kept))
        *LIST_ADD(tally->found) =
            (struct conflict){CONFLICT_TWO_RELEASES, .provider = party_of_installed(kept),
                              .name = other->package.version};
}

/* conda keeps its own packages in step. It does not know when pip has replaced one of them. */
static void conda_relation_check(struct tally *tally, const struct relation *relation)
{
    const struct installed *required = relation->required;
    struct installed *replacement =
        required && !required->metadata
            ? index_find(tally->audit->index, relation->requirer->package.site,
                         required->package.name)
            : NULL;
    if (replacement && !replacement->conda_record &&
        !version_within(replacement->package.version, text_or(relation->need->specifiers, "")))
        twins_add(tally, replacement, required);
}

/* Where a release that would do was installed too, the fault is that there are two. */
static void unmet_add(struct tally *tally, const struct relation *relation)
{
    const struct installed *twin = index_twin(tally->audit->index, relation->required);
    if (twin && package_meets(&twin->package, relation->need->specifiers))
        twins_add(tally, relation->required, twin);
    else
        refusal_add(tally, relation);
}

static void relation_check(struct tally *tally, const struct relation *relation)
{
    if (relation->requirer->conda_record)
        conda_relation_check(tally, relation);
    else if (!relation->required)
        absence_add(tally, relation);
    else if (!package_meets(&relation->required->package, relation->need->specifiers))
        unmet_add(tally, relation);
}

static void package_check(struct tally *tally, struct installed *installed)
{
    const struct audit *audit = tally->audit;
    if (installed->stale) {
        struct installed *kept =
            index_find(audit->index, installed->package.site, installed->package.name);
        if (kept && audit->roles[kept->number].needed)
            twins_add(tally, kept, installed);
    } else if (audit->release && installed->pythons && audit->roles[installed->number].needed &&
               index_is_visible(audit->index, installed) &&
               version_specifiers_valid(installed->pythons) &&
               !version_ranges_meet(text_format("==%s.*", audit->release), installed->pythons)) {
        *LIST_ADD(tally->found) =
            (struct conflict){CONFLICT_REFUSED, party_of_installed(installed),
                              .provider = {PARTY_PYTHON, "Python", .version = audit->release},
                              .wanted = installed->pythons};
    }
}

static bool has_room_for(const struct tally *tally, const struct installed *installed)
{
    return tally->found.count < MOST_FAULTS && installed->metadata &&
           texts_have(&tally->audit->python->sites, installed->package.site);
}

conflict_list audit_requirements(const struct audit *audit)
{
    struct tally tally = {.audit = audit};
    EACH (each, audit->packages)
        map_put(&tally.names, without_variant((*each)->package.name))->value = *each;
    EACH (each, audit->index->packages)
        if (has_room_for(&tally, *each))
            package_check(&tally, *each);
    EACH (relation, *audit->relations)
        if (relation->firm && audit->roles[relation->requirer->number].needed &&
            has_room_for(&tally, relation->requirer))
            relation_check(&tally, relation);
    return tally.found;
}
