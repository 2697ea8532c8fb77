#include "report/packages/relations.h"

#include "report/base/text.h"
#include "report/packages/python.h"

/* Each round follows extras one package further. Real chains are two or three long. */
enum { MOST_ROUNDS = 8 };

/* Most of a conda environment requires its C++ library, and nobody asks who. */
enum { MOST_REQUIRERS = 10, MOST_REQUIRERS_OF_FRAMEWORK = 60 };

static const char *extra_key(const struct installed *installed, const char *extra)
{
    return text_format("%p %s", (const void *)installed, extra);
}

/* False once there is nothing more to follow. */
static bool extras_follow(relation_list *relations, struct map *asked)
{
    bool changed = false;
    EACH (relation, *relations) {
        const struct need *need = relation->need;
        if (relation->firm ||
            (need->extra && !map_get(asked, extra_key(relation->requirer, need->extra))))
            continue;
        changed = relation->firm = true;
        EACH (extra, need->extras)
            map_put(asked, extra_key(relation->required, *extra))->value = asked;
    }
    return changed;
}

relation_list relations_find(const struct package_index *index)
{
    relation_list relations = {0};
    EACH (each, index->packages) {
        if (!index_is_visible(index, *each))
            continue;
        EACH (need, (*each)->needs)
            *LIST_ADD(relations) =
                (struct relation){*each, index_resolve(index, *each, need->name), .need = need};
    }
    struct map asked = {0};
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (!extras_follow(&relations, &asked))
            break;
    return relations;
}

bool extra_is_for_developers(const char *extra)
{
    return text_has(extra, "dev") || text_has(extra, "test") || text_has(extra, "doc") ||
           text_has(extra, "lint") || text_has(extra, "min") || text_equal(extra, "ci") ||
           text_equal(extra, "quality");
}

/* A package may ask for another several times: all that are firm count, or else the first. */
static void dependency_add(dependency_list *list, const struct relation *relation,
                           const struct installed *other)
{
    const struct need *need = relation->need;
    struct dependency added = {other ? other->package.name : need->name,
                               other ? other->package.version : NULL, need->specifiers,
                               relation->firm ? NULL : need->extra};
    EACH (known, *list) {
        if (!text_equal(known->name, added.name))
            continue;
        if (known->extra && !added.extra)
            *known = added;
        else if (!added.extra && added.specifiers && !text_has(known->specifiers, added.specifiers))
            known->specifiers = known->specifiers
                                    ? text_format("%s,%s", known->specifiers, added.specifiers)
                                    : added.specifiers;
        return;
    }
    *LIST_ADD(*list) = added;
}

/* A framework or a GPU package matters even where it is a mere list of others, or only an extra
 * asks for it. What any other absent package would hold is not known. */
static bool is_worth_saving(const struct relation *relation)
{
    const struct installed *required = relation->required;
    return python_package_matters(relation->need->name) ||
           (required ? required->compiled.count || !required->listed : relation->firm);
}

/* Those that bind it come first: a pin before a bare name, and either before an extra. */
static int compare_requirers(const void *a, const void *b)
{
    const struct dependency *x = a, *y = b;
    return 2 * (!!x->extra - !!y->extra) + !x->specifiers - !y->specifiers;
}

void relations_describe(const relation_list *relations, const struct installed *installed,
                        struct package *package)
{
    EACH (relation, *relations) {
        if (relation->requirer == relation->required)
            continue;
        if (relation->requirer == installed && is_worth_saving(relation))
            dependency_add(&package->requires, relation, relation->required);
        if (relation->required == installed &&
            (relation->firm || python_package_matters(package->name)))
            dependency_add(&package->required_by, relation, relation->requirer);
    }
    LIST_SORT(package->required_by, compare_requirers);
    size_t most =
        python_package_matters(package->name) ? MOST_REQUIRERS_OF_FRAMEWORK : MOST_REQUIRERS;
    if (package->required_by.count > most)
        package->required_by.count = most;
}

struct clash {
    struct installed *rival;
    const struct listed_file *file; /* the one to name */
    int64_t files;
};
typedef LIST(struct clash) clash_list;

static bool tells_more(const struct package *package, const struct listed_file *file,
                       const struct listed_file *other)
{
    int order = package_has_file(package, file->path) - package_has_file(package, other->path);
    return order ? order > 0 : file->size > other->size;
}

static void clashes_add(clash_list *clashes, const struct package_index *index,
                        const struct installed *installed, const struct package *package,
                        const listed_file_list *files)
{
    EACH (file, *files) {
        claim_list claims = index_claims(index, file->path);
        EACH (claim, claims) {
            if (claim->owner == installed ||
                (file->hash && text_equal(file->hash, claim->file->hash) &&
                 file->size == claim->file->size))
                continue;
            struct clash *clash = NULL;
            EACH (known, *clashes)
                clash = known->rival == claim->owner ? known : clash;
            if (!clash)
                *(clash = LIST_ADD(*clashes)) = (struct clash){claim->owner, .file = file};
            clash->files++;
            clash->file = tells_more(package, file, clash->file) ? file : clash->file;
        }
    }
}

installed_list relations_describe_rivals(const struct package_index *index,
                                         const struct installed *installed, struct package *package)
{
    clash_list clashes = {0};
    clashes_add(&clashes, index, installed, package, &installed->compiled);
    clashes_add(&clashes, index, installed, package, &installed->shared_sources);

    installed_list rivals = {0};
    EACH (clash, clashes) {
        claim_list claims = index_claims(index, clash->file->path);
        const struct claim *winner = claims_winner(&claims);
        const struct installed *owner = winner ? winner->owner : NULL;
        *LIST_ADD(package->rivals) =
            (struct rival){clash->rival->package.name, clash->rival->package.version,
                           clash->file->path, clash->files,
                           owner == installed      ? WINNER_THIS
                           : owner == clash->rival ? WINNER_RIVAL
                                                   : WINNER_UNKNOWN};
        *LIST_ADD(rivals) = clash->rival;
    }
    return rivals;
}
