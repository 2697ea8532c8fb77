#include "report/trial/apply/inventory.h"

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"

#define RECORD struct entry
const struct schema entry_schema =
    SCHEMA(FIELD(path, FIELD_NAME), FIELD(mode, FIELD_NUMBER), FIELD(size, FIELD_NUMBER),
           FIELD(time, FIELD_NUMBER), FIELD(number, FIELD_NUMBER));
#undef RECORD

#define RECORD struct scope
const struct schema scope_schema = SCHEMA(FIELD(whole, FIELD_TEXTS), FIELD(flat, FIELD_TEXTS),
                                          FIELD(left_out, FIELD_TEXTS), FIELD(project, FIELD_TEXT));
#undef RECORD

/* Outside an environment, a wheel's data lands beside the folder of its scripts. */
static void data_folders_add(struct scope *scope, const struct sandbox *sandbox,
                             const char *scripts)
{
    text_list names = texts_split("share etc man", " ");
    EACH (name, names) {
        const char *folder = path_join(path_folder(scripts), *name);
        if (disk_has(text_format("%s%s", sandbox->mirror.root, folder)))
            texts_add_once(&scope->whole, folder);
    }
}

struct scope scope_of(const struct sandbox *sandbox)
{
    const struct original *original = sandbox->mirror.original;
    struct scope scope = {0};
    EACH (tree, original->trees) {
        if (tree->kind == TREE_PROJECT)
            scope.project = tree->path;
        if (tree->kind == TREE_WHOLE)
            texts_add(&scope.whole, tree->path);
        if (tree->kind == TREE_PROGRAMS) {
            texts_add(&scope.flat, tree->path);
            data_folders_add(&scope, sandbox, tree->path);
        }
    }
    EACH (path, original->manifests)
        texts_add(&scope.whole, *path);
    EACH (path, sandbox->made)
        if (!original_holds(original, *path))
            texts_add_once(&scope.whole, *path);
    text_list tops = disk_glob(original->prefix, "*");
    EACH (top, tops)
        if (original_leaves_out(original, *top))
            texts_add(&scope.left_out, *top);
    return scope;
}

static bool entry_read(struct entry *entry, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return false;
    bool is_folder = S_ISDIR(status.st_mode);
    *entry = (struct entry){path, status.st_mode, is_folder ? 0 : status.st_size, .number = 0};
    /* A symbolic link is restored without its time, so its target stands in for that. */
    for (const char *at = S_ISLNK(status.st_mode) ? disk_link_target(path) : NULL; at && *at; at++)
        entry->time = (entry->time * 131 + (unsigned char)*at) % INT32_MAX;
    if (S_ISREG(status.st_mode))
        entry->time = status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec;
    return is_folder || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode);
}

static void entries_add(entry_list *entries, const struct scope *scope, const char *path, int depth)
{
    struct entry entry;
    if (texts_have(&scope->left_out, path) || !entry_read(&entry, path))
        return;
    entry.number = (int64_t)entries->count;
    *LIST_ADD(*entries) = entry;
    text_list names = S_ISDIR(entry.mode) && depth ? disk_list(path) : (text_list){0};
    EACH (name, names)
        entries_add(entries, scope, path_join(path, *name), depth - 1);
}

entry_list scope_entries(const struct scope *scope)
{
    entry_list entries = {0};
    const text_list built[] = {disk_glob(scope->project, "*.egg-info"),
                               disk_glob(scope->project, "*/*.egg-info")};
    const text_list *wholes[] = {&scope->whole, &built[0], &built[1]};
    for (size_t i = 0; i < COUNT(wholes); i++)
        EACH (path, *wholes[i])
            entries_add(&entries, scope, *path, INT32_MAX);
    EACH (path, scope->flat)
        entries_add(&entries, scope, *path, 1);
    return entries;
}

static bool entries_agree(const struct entry *one, const struct entry *other)
{
    return other && one->mode == other->mode && one->size == other->size &&
           one->time == other->time;
}

entry_list entries_not_in(const entry_list *entries, const entry_list *others)
{
    struct map by_path = {0};
    EACH (other, *others)
        map_put(&by_path, other->path)->value = other;
    entry_list missing = {0};
    EACH (entry, *entries)
        if (!entries_agree(entry, map_get(&by_path, entry->path)))
            *LIST_ADD(missing) = *entry;
    return missing;
}

bool entry_matches(const struct entry *entry, const char *path)
{
    struct entry found;
    return entry_read(&found, path) && entries_agree(entry, &found);
}
