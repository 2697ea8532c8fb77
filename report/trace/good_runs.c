#include "report/trace/good_runs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "tracer/format/run_folder.h"

enum { MOST_RECORDS = 200, MOST_CHANGES = 500 };

/* NULL unless the state folder exists and is this user's. A run makes it, where it may. */
static const char *records_folder(void)
{
    char root[PATH_MAX];
    return run_root_path(root, RUN_ROOT_STATE, environ) && run_root_is_private(root, RUN_ROOT_STATE)
               ? path_join(root, "good-runs")
               : NULL;
}

static const char *record_path(const struct process *launch, const struct python *python)
{
    const char *folder = records_folder();
    const char *key =
        text_format("%s\n%s\n%s", python->prefix, text_or(launch->environment->cwd, ""),
                    texts_join(&launch->argv, "\n"));
    uInt length = (uInt)strlen(key);
    return folder ? text_format("%s/%08lx%08lx.json", folder, crc32(0, (const Bytef *)key, length),
                                adler32(1, (const Bytef *)key, length))
                  : NULL;
}

static void oldest_remove(const char *folder)
{
    text_list records = disk_glob(folder, "*");
    const char *oldest = NULL;
    time_t earliest = 0;
    struct stat status;
    EACH (record, records)
        if (records.count > MOST_RECORDS && disk_stat(*record, &status) &&
            (!oldest || status.st_mtime < earliest)) {
            oldest = *record;
            earliest = status.st_mtime;
        }
    if (oldest)
        unlink(oldest);
}

/* By way of another name, since the ranks of one job all write the same record. */
void good_run_save(const struct process *launch, const struct python *python,
                   const installed_list *packages)
{
    const char *path = record_path(launch, python);
    char *draft = path && folder_create(path_folder(path)) ? text_format("%s.XXXXXX", path) : NULL;
    int file = draft ? mkstemp(draft) : -1;
    if (file < 0)
        return;
    json_t *record = json_object();
    EACH (each, *packages)
        json_object_set_new(record, (*each)->package.name, json_text((*each)->package.version));
    const char *text = json_encode(record, JSON_COMPACT);
    bool written = write(file, text, strlen(text)) == (ssize_t)strlen(text);
    if (close(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
    oldest_remove(path_folder(path));
}

static void change_add(struct conflict_facts *facts, struct package_change change)
{
    if (!text_equal(change.before, change.after) && facts->changes.count < MOST_CHANGES)
        *LIST_ADD(facts->changes) = change;
}

void good_run_compare(const struct process *launch, const struct python *python,
                      const installed_list *packages, struct conflict_facts *facts)
{
    const char *path = record_path(launch, python), *name;
    json_t *record = json_loads(text_or(disk_read(path), ""), 0, NULL), *version;
    struct stat status;
    if (json_is_object(record) && disk_stat(path, &status)) {
        facts->last_good = status.st_mtime;
        EACH (each, *packages) {
            const struct package *package = &(*each)->package;
            const char *before = json_text_value(json_object_get(record, package->name));
            change_add(facts, (struct package_change){package->name, before, package->version});
            json_object_del(record, package->name);
        }
        json_object_foreach (record, name, version) {
            change_add(facts, (struct package_change){text_copy(name),
                                                      .before = json_text_value(version)});
        }
    }
    json_decref(record);
}

bool good_runs_remove(struct failure *failure)
{
    const char *folder = records_folder();
    text_list records = disk_glob(folder, "*.json*");
    EACH (record, records)
        if (unlink(*record) != 0 && errno != ENOENT)
            return fail_errno(failure, "remove", *record);
    if (folder)
        rmdir(folder);
    return true;
}
