#include "report/redact/paths.h"

#include <fnmatch.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/redact/vocabulary.h"

/* A text that is longer or deeper is no path, and is hidden as one name. */
enum { LONGEST_PATH = 4096, DEEPEST_PATH = 64 };

enum folder_kind { FOLDER_UNKNOWN, FOLDER_SOFTWARE, FOLDER_OWN, FOLDER_OPEN };

static bool is_path(const char *text)
{
    size_t depth = 0;
    for (const char *at = text; (at = strchr(at, '/')); at++)
        depth++;
    return depth <= DEEPEST_PATH && strlen(text) < LONGEST_PATH;
}

static void folder_mark(struct privacy *privacy, const char *folder, enum folder_kind kind)
{
    static const enum folder_kind kinds[] = {FOLDER_UNKNOWN, FOLDER_SOFTWARE, FOLDER_OWN,
                                             FOLDER_OPEN};
    struct map_entry *entry = map_put(&privacy->folders, folder);
    if (!entry->value)
        entry->value = (void *)&kinds[kind];
}

static enum folder_kind folder_kind(const struct privacy *privacy, const char *folder)
{
    const enum folder_kind *kind = map_get(&privacy->folders, folder);
    return vocabulary_has_open_folder(folder) ? FOLDER_OPEN : kind ? *kind : FOLDER_UNKNOWN;
}

/* The kind of the nearest folder above a tidy path that is open or the user's own. */
static enum folder_kind kind_above(const struct privacy *privacy, const char *path)
{
    char *folder = text_slice(path, strnlen(path, LONGEST_PATH));
    enum folder_kind kind = FOLDER_UNKNOWN;
    for (char *slash; kind < FOLDER_OWN && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        kind = folder_kind(privacy, folder);
    }
    memory_free(folder);
    return kind < FOLDER_OWN ? FOLDER_UNKNOWN : kind;
}

bool path_is_open(const struct privacy *privacy, const char *path)
{
    return text_starts(path, "/") && kind_above(privacy, path_tidy(path)) == FOLDER_OPEN;
}

static bool may_be_marked(const char *path)
{
    return text_starts(path, "/") && is_path(path);
}

void paths_add_open(struct privacy *privacy, const char *folder)
{
    if (may_be_marked(folder) && !vocabulary_has_shared_folder(folder))
        folder_mark(privacy, path_tidy(folder), FOLDER_OPEN);
}

/* A home holds environments and toolkits too, so only what lies in it can be marked. */
void paths_add_own(struct privacy *privacy, const char *path)
{
    if (!may_be_marked(path) || path_is_open(privacy, path))
        return;
    path = path_tidy(path);
    const char *base = path_base(path);
    const char *own[] = {
        path, vocabulary_extension(base) || text_ends(base, "lock") ? path_folder(path) : path};
    for (size_t i = 0; i < COUNT(own); i++)
        if (!vocabulary_has_shared_folder(own[i]) && !map_get(&privacy->aliases.homes, own[i])) {
            folder_mark(privacy, own[i], FOLDER_OWN);
            name_own(privacy, path_base(own[i]), false);
        }
}

static bool is_library(const char *name)
{
    return fnmatch("lib*.so*", name, 0) == 0;
}

void package_folder_publish(struct privacy *privacy, const char *path)
{
    const char *top = text_between(path, "-packages/", "/");
    if (top)
        name_publish(privacy, text_between(top, "", "."));
}

static bool lies_in_own(const struct privacy *privacy, const char *path)
{
    for (; strlen(path) > 1; path = path_folder(path))
        if (folder_kind(privacy, path) == FOLDER_OWN)
            return true;
    return false;
}

void paths_add_software(struct privacy *privacy, const char *path)
{
    if (!may_be_marked(path))
        return;
    path = path_tidy(path);
    package_folder_publish(privacy, path);
    if (lies_in_own(privacy, path))
        return;
    for (; strlen(path) > 1; path = path_folder(path))
        if (!vocabulary_is_script(path))
            folder_mark(privacy, path, FOLDER_SOFTWARE);
}

static const char *part_hide(struct privacy *privacy, const char *part)
{
    const char *extension = text_or(vocabulary_extension(part), "");
    if (is_library(part))
        return part;
    const char *stem = text_slice(part, strlen(part) - strlen(extension));
    return text_format("%s%s", name_hide(privacy, stem), extension);
}

static bool is_shown(const struct privacy *privacy, const char *prefix)
{
    const char *tidy = path_tidy(prefix);
    enum folder_kind above = kind_above(privacy, tidy);
    if (above)
        return above == FOLDER_OPEN;
    return folder_kind(privacy, tidy) == FOLDER_SOFTWARE || vocabulary_has_open_folder(tidy);
}

const char *path_hide(struct privacy *privacy, const char *path)
{
    if (!is_path(path))
        return name_stand_in(privacy, path);
    struct buffer hidden = {0};
    for (const char *at = path; *at;) {
        size_t slashes = strspn(at, "/"), length = strcspn(at + slashes, "/");
        const char *part = text_slice(at + slashes, length);
        buffer_add_bytes(&hidden, at, slashes);
        at += slashes + length;
        bool shown = *path == '/' && is_shown(privacy, text_slice(path, (size_t)(at - path)));
        buffer_add(&hidden, shown ? part : part_hide(privacy, part));
    }
    return buffer_text(&hidden);
}
