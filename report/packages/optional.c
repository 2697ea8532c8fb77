#include "report/packages/optional.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/package_files.h"
#include "tracer/gpu/catalog.h"

/* The top folder is named after the package, and says nothing of one file. */
static bool lies_among_plugins(const struct package *owner, const char *file)
{
    text_list words = texts_split(
        path_within(file, owner->site) ? strchr(path_below(file, owner->site), '/') : NULL, "/_-.");
    EACH (word, words)
        if (file_word_of(*word) == WORD_EXTRA)
            return true;
    return false;
}

static bool absent_extra_is_named(const struct package *owner, const char *word)
{
    EACH (need, owner->requires)
        if (need->extra && !need->version && strcasestr(need->name, word))
            return true;
    return false;
}

bool library_is_optional(const struct package *owner, const char *file, const char *lacked,
                         bool has_amd_gpu)
{
    bool of_gpu = catalog_find(lacked);
    text_list words = plugin_words(lacked, has_amd_gpu);
    EACH (word, words) {
        /* What a whole package is named after is no option of it. */
        if (owner && strcasestr(owner->name, *word))
            continue;
        if (strcasestr(file_bare_name(file), *word) ||
            (owner && !of_gpu && absent_extra_is_named(owner, *word)))
            return true;
    }
    return owner && !of_gpu && lies_among_plugins(owner, file);
}
