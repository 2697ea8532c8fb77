/* Source files that two packages list. */
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/audit/checks.h"
#include "report/packages/audit/listed_paths.h"

struct walk {
    const struct audit *audit;
    struct map sources; /* from a path in a folder that packages share to its first claim */
    struct installed *package;
    text_list tops; /* those that it shares */
};

static bool is_shared(const struct walk *walk, const char *path)
{
    EACH (top, walk->tops)
        if (path_within(path, path_base(*top)))
            return true;
    return false;
}

static void source_claim(const struct listed_file *listed, void *data)
{
    struct walk *walk = data;
    if (!text_ends(listed->path, ".py") || !is_shared(walk, listed->path) ||
        !listed_path_is_imported(listed->path))
        return;
    struct listed_file *file = NEW(struct listed_file);
    *file = (struct listed_file){path_join(walk->package->package.site, listed->path),
                                 text_copy(listed->hash), listed->size};
    struct claim claim = {walk->package, file};
    struct map_entry *entry = map_put(&walk->sources, file->path);
    const struct claim *first = entry->value;
    const struct stack_role *roles = walk->audit->roles;
    if (!first)
        *(struct claim *)(entry->value = NEW(struct claim)) = claim;
    else if (first->owner != claim.owner && !text_equal(first->file->hash, file->hash) &&
             !(listed_file_may_declare_namespace(file) &&
               listed_file_may_declare_namespace(first->file)) &&
             (listed_path_is_own(first->owner, listed->path) ||
              listed_path_is_own(claim.owner, listed->path)) &&
             (roles[first->owner->number].needed || roles[claim.owner->number].needed)) {
        index_add_source_claim(walk->audit->index, *first);
        index_add_source_claim(walk->audit->index, claim);
    }
}

void audit_shared_sources(const struct audit *audit)
{
    struct walk walk = {.audit = audit};
    EACH (each, audit->packages) {
        walk.package = *each;
        walk.tops = index_shared_tops(audit->index, *each);
        if (!(*each)->conda_record && walk.tops.count)
            installed_visit_code(*each, source_claim, &walk);
    }
}
