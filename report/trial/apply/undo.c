#include "report/trial/apply/undo.h"

#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/trial/system/files.h"
#include "tracer/format/run_folder.h"

/* Python and the installers rewrite these in the course of ordinary use. */
static bool is_bookkeeping(const struct entry *entry)
{
    return S_ISDIR(entry->mode) || text_ends(entry->path, ".pyc") ||
           text_ends(entry->path, "/.lock") || text_has(entry->path, ".egg-info/") ||
           text_ends(entry->path, "/uv_cache.json") ||
           (text_has(entry->path, "/conda-meta/") && !text_ends(entry->path, ".json"));
}

static bool is_undoable(const struct journal *journal, struct failure *failure)
{
    EACH (entry, journal->after)
        if (!is_bookkeeping(entry) && !entry_matches(entry, entry->path))
            return fail(failure,
                        "%s has changed since --apply, and undoing would lose that, so "
                        "nothing was touched",
                        entry->path);
    EACH (entry, journal->before)
        if (!is_bookkeeping(entry) && !entry_matches(entry, journal_saved_file(journal, entry)))
            return fail(failure, "the copy of %s in %s is lost or altered, so nothing was touched",
                        entry->path, journal->folder);
    return true;
}

/* The job may have compiled it since. */
static void compiled_remove(const char *source)
{
    const char *folder = path_join(path_folder(source), "__pycache__");
    const char *stem = text_format("%s.", text_between(path_base(source), "", ".py"));
    text_list names = disk_list(folder);
    EACH (name, names)
        if (text_starts(*name, stem))
            unlink(path_join(folder, *name));
    rmdir(folder);
}

/* A file that is to be replaced stays until then, and so does a folder that has come to hold
 * something else. */
static bool additions_remove(const struct journal *journal, struct failure *failure)
{
    struct map replaced = {0};
    EACH (entry, journal->before)
        if (!S_ISDIR(entry->mode))
            map_add_once(&replaced, entry->path);
    for (size_t i = journal->after.count; i--;) {
        const struct entry *entry = &journal->after.items[i];
        if (text_ends(entry->path, ".py"))
            compiled_remove(entry->path);
        if (S_ISDIR(entry->mode))
            rmdir(entry->path);
        else if (!map_get(&replaced, entry->path) && !file_remove(entry->path))
            return fail_errno(failure, "remove", entry->path);
    }
    return true;
}

static bool entry_restore(const struct journal *journal, const struct entry *entry)
{
    const char *saved = journal_saved_file(journal, entry);
    if (S_ISDIR(entry->mode))
        return folder_create(entry->path) && chmod(entry->path, entry->mode & ALLPERMS) == 0;
    if (!entry_matches(entry, saved) && is_bookkeeping(entry))
        return true;
    return (disk_has(path_folder(entry->path)) ||
            mkdir(path_folder(entry->path), ACCESSPERMS) == 0) &&
           file_replace(saved, entry->path, true);
}

bool undo(struct journal *journal, struct failure *failure)
{
    if (!journal->unfinished && !is_undoable(journal, failure))
        return false;
    journal_settle(journal);
    if (!journal_reopen(journal, failure) || !additions_remove(journal, failure))
        return false;
    bool whole = true;
    EACH (entry, journal->before)
        if (!entry_restore(journal, entry) && whole)
            whole = fail_errno(failure, "put back", entry->path);
    if (whole)
        journal_remove(journal);
    return whole;
}
