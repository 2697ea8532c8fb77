#include "report/trial/apply/journal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trial/system/files.h"
#include "report/trial/system/interruption.h"
#include "tracer/format/run_folder.h"

#define JOURNAL_NAME "undo-"
#define UNFINISHED ".unfinished"

/* An installer may rewrite a small file in place, which a hard link to it would not survive. */
enum { LARGEST_REWRITTEN = 4 * 1000 * 1000 };

#define RECORD struct journal
static const struct schema journal_schema =
    SCHEMA(FIELD(prefix, FIELD_NAME), FIELD(executable, FIELD_NAME), FIELD(cwd, FIELD_NAME),
           FIELD(time, FIELD_NUMBER), FIELD(scope, FIELD_RECORD, &scope_schema),
           FIELD(before, FIELD_LIST, &entry_schema), FIELD(after, FIELD_LIST, &entry_schema),
           FIELD(settled, FIELD_FLAG));
#undef RECORD

static const char *name_for(const char *prefix)
{
    uInt length = (uInt)strlen(prefix);
    return text_format(JOURNAL_NAME "%08lx%08lx", crc32(0, (const Bytef *)prefix, length),
                       adler32(1, (const Bytef *)prefix, length));
}

static const char *index_of(const char *folder)
{
    return path_join(folder, "journal.json");
}

const char *journal_saved_file(const struct journal *journal, const struct entry *entry)
{
    return text_format("%s/files/%lld", journal->folder, (long long)entry->number);
}

static bool journal_write(const struct journal *journal, struct failure *failure)
{
    const char *text = json_encode(schema_save(&journal_schema, journal), JSON_COMPACT);
    return file_write(index_of(journal->folder), text, S_IRUSR | S_IWUSR) ||
           fail_errno(failure, "write", index_of(journal->folder));
}

/* Compiled modules are not in the copy, and go when their source does. */
static bool is_expected_to_change(const struct sandbox *sandbox, const char *path)
{
    const char *compiled = strstr(path, "/__pycache__/");
    const char *source = compiled ? text_format("%.*s/%s.py", (int)(compiled - path), path,
                                                text_between(path_base(path), "", "."))
                                  : path;
    return !mirror_is_intact(&sandbox->mirror, source);
}

/* What the trial changed is kept for certain, and the rest wherever that costs only a link. */
static bool file_keep(const struct journal *journal, const struct sandbox *sandbox,
                      const struct entry *entry, bool links_cheaply)
{
    const char *saved = journal_saved_file(journal, entry);
    bool expected = is_expected_to_change(sandbox, entry->path);
    bool may_be_rewritten =
        expected && !text_ends(entry->path, ".pyc") &&
        (entry->size <= LARGEST_REWRITTEN || texts_have(&journal->scope.whole, entry->path));
    if (S_ISLNK(entry->mode))
        return file_copy(entry->path, saved);
    return (links_cheaply && !may_be_rewritten && link(entry->path, saved) == 0) || !expected ||
           file_copy(entry->path, saved);
}

static bool files_keep(const struct journal *journal, const struct sandbox *sandbox,
                       struct failure *failure)
{
    if (!folder_create(path_join(journal->folder, "files")))
        return fail_errno(failure, "make", journal->folder);
    bool links_cheaply = files_link_cheaply(journal->prefix, journal->folder);
    EACH (entry, journal->before) {
        if (interruption())
            return fail(failure, "interrupted");
        if (!S_ISDIR(entry->mode) && !file_keep(journal, sandbox, entry, links_cheaply))
            return fail_errno(failure, "keep a copy of", entry->path);
    }
    return true;
}

bool journal_begin(struct journal *journal, const struct sandbox *sandbox, struct failure *failure)
{
    const struct original *original = sandbox->mirror.original;
    text_list roots = workspace_roots();
    if (!roots.count)
        return fail(failure, "there is no folder in which to keep the files for --undo");
    *journal =
        (struct journal){original->prefix,         original->executable,       disk_real_path("."),
                         clock_ns(CLOCK_REALTIME), .scope = scope_of(sandbox), .unfinished = true};
    journal->folder = text_format("%s/%s" UNFINISHED, roots.items[0], name_for(original->prefix));
    texts_add(&journal->scope.left_out, roots.items[0]);
    journal->before = scope_entries(&journal->scope);
    file_remove(journal->folder);
    if (files_keep(journal, sandbox, failure) && journal_write(journal, failure))
        return true;
    file_remove(journal->folder);
    return false;
}

void journal_settle(struct journal *journal)
{
    if (journal->settled)
        return;
    entry_list now = scope_entries(&journal->scope);
    journal->after = entries_not_in(&now, &journal->before);
    journal->before = entries_not_in(&journal->before, &now);
    journal->settled = true;
}

static bool journal_rename(struct journal *journal, const char *ending, struct failure *failure)
{
    const char *name =
        text_format("%s/%s%s", path_folder(journal->folder), name_for(journal->prefix), ending);
    journal_remove(&(struct journal){.folder = name});
    if (rename(journal->folder, name) != 0)
        return fail_errno(failure, "rename", journal->folder);
    journal->folder = name;
    journal->unfinished = *ending;
    return true;
}

bool journal_finish(struct journal *journal, struct failure *failure)
{
    entry_list all = journal->before;
    journal_settle(journal);
    if (!journal_write(journal, failure))
        return false;
    entry_list unchanged = entries_not_in(&all, &journal->before);
    EACH (entry, unchanged)
        unlink(journal_saved_file(journal, entry));
    return journal_rename(journal, "", failure);
}

bool journal_reopen(struct journal *journal, struct failure *failure)
{
    return journal->unfinished || journal_rename(journal, UNFINISHED, failure);
}

/* With its index gone, what is left of it is never taken for a journal. */
void journal_remove(const struct journal *journal)
{
    unlink(index_of(journal->folder));
    file_remove(journal->folder);
}

static int compare_journals(const void *a, const void *b)
{
    const struct journal *x = a, *y = b;
    return 2 * (y->unfinished - x->unfinished) + (y->time > x->time) - (y->time < x->time);
}

journal_list journals_find(const char *prefix)
{
    journal_list journals = {0};
    text_list roots = workspace_roots();
    EACH (root, roots) {
        text_list folders =
            disk_glob(*root, text_format("%s*", prefix ? name_for(prefix) : JOURNAL_NAME));
        EACH (folder, folders) {
            struct journal journal = {.folder = *folder,
                                      .unfinished = text_ends(*folder, UNFINISHED)};
            json_t *saved = json_load_file(index_of(*folder), 0, NULL);
            if (saved)
                schema_load(&journal_schema, saved, &journal);
            else if (prefix && !disk_has(index_of(*folder)))
                file_remove(*folder);
            if (text_starts(journal.prefix, "/"))
                *LIST_ADD(journals) = journal;
            json_decref(saved);
        }
    }
    LIST_SORT(journals, compare_journals);
    return journals;
}
