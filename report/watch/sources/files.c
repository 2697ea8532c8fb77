#include "report/watch/sources/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/watch/locks/open_files.h"
#include "report/watch/process/budget.h"
#include "report/watch/process/procfs.h"

enum { SHORTEST_PAUSE_NS = 100000000 };
enum { SMALLEST_DATA = 256 << 10, FRESH_SECONDS = 2, STANDARD_STREAMS = 3 };

/* An older count of the libraries' pages says nothing of what is coming in now. */
static const int64_t comparable_ns = 5000000000;

struct mapped_file {
    const char *path;
    int64_t size, resident;
};
typedef LIST(struct mapped_file) mapped_list;

bool file_is_data(const char *path)
{
    return text_starts(path, "/") &&
           !text_matches_any("*.py *.pyc *.so *.so.* /proc/* /sys/* /dev/* /memfd:* /SYSV* "
                             "/usr/lib/* /usr/bin/* */bin/python* *.dist-info/*",
                             path);
}

int64_t file_size_of(int pid, int descriptor)
{
    return (int64_t)procfs_descriptor(pid, descriptor).stx_size;
}

/* A mapping's first line starts with its addresses, and each of the others with a capital. */
static mapped_list mapped_files_list(int pid)
{
    mapped_list files = {0};
    struct mapped_file *file = NULL;
    struct buffer table = procfs_read(pid, "smaps");
    for (char *rest = table.bytes, *line; (line = strsep(&rest, "\n"));) {
        if (*line < 'A' || *line > 'Z') {
            const char *path = strchr(line, '/');
            struct mapped_file *last = files.count ? &files.items[files.count - 1] : NULL;
            file = !path ? NULL : last && text_equal(last->path, path) ? last : LIST_ADD(files);
            if (file)
                file->path = path;
        } else if (file && text_starts(line, "Size:")) {
            file->size += strtoll(line + strlen("Size:"), NULL, 10) << 10;
        } else if (file && text_starts(line, "Rss:")) {
            file->resident += strtoll(line + strlen("Rss:"), NULL, 10) << 10;
        }
    }
    return files;
}

static int64_t growth_note(struct mapping_watch *watch, const struct mapped_file *file)
{
    uint64_t hash = map_hash(file->path);
    size_t place = hash % MAPPINGS_KEPT;
    for (size_t tried = 0;
         tried < MAPPINGS_KEPT && watch->files[place].hash && watch->files[place].hash != hash;
         tried++)
        place = (place + 1) % MAPPINGS_KEPT;
    int64_t before = watch->files[place].hash == hash ? watch->files[place].bytes : 0;
    watch->files[place].hash = hash;
    watch->files[place].bytes = file->resident;
    return file->resident - before;
}

/* The file that grew most. Where none did, a read is still under way, and the choice stays. */
static struct mapped_file mapped_file_choose(struct mapping_watch *watch, int pid, int64_t now)
{
    mapped_list files = mapped_files_list(pid);
    struct mapped_file best = {0};
    int64_t most = -1, library_bytes = 0;
    EACH (file, files) {
        if (!file_is_data(file->path) || file->size < SMALLEST_DATA) {
            library_bytes += file->resident;
            continue;
        }
        int64_t growth = growth_note(watch, file);
        watch->grown += growth > 0 && watch->waited_ns ? growth : 0;
        int64_t score = growth + text_equal(file->path, watch->chosen);
        if (score > most && (growth > 0 || file->resident < file->size)) {
            most = score;
            best = *file;
        }
    }
    bool libraries_grew_more = watch->looked_at && now - watch->looked_at < comparable_ns &&
                               library_bytes > watch->library_bytes && most <= 0;
    watch->grown_ns += watch->waited_ns;
    watch->waited_ns = 0;
    watch->library_bytes = library_bytes;
    return libraries_grew_more ? (struct mapped_file){0} : best;
}

static bool is_open_for_writing(const struct open_file *file)
{
    struct buffer about = procfs_read(file->pid, text_format("fdinfo/%d", file->number));
    const char *flags = text_or(text_between(about.bytes, "flags:", "\n"), "0");
    return (strtol(flags, NULL, 8) & O_ACCMODE) != O_RDONLY;
}

static struct mapped_file largest_open_file(int pid, bool written)
{
    struct mapped_file best = {0};
    open_file_list files = open_files_of(pid);
    EACH (file, files) {
        if (file->number < STANDARD_STREAMS || !file_is_data(file->path) ||
            is_open_for_writing(file) != written ||
            (written && text_matches_any("*.jsonl *.log *.out *.wandb *.tfevents.*", file->path)))
            continue;
        struct statx status = procfs_descriptor(pid, file->number);
        if ((int64_t)status.stx_size > best.size &&
            (!written || time(NULL) - status.stx_mtime.tv_sec <= FRESH_SECONDS))
            best = (struct mapped_file){file->path, .size = (int64_t)status.stx_size};
    }
    return best;
}

void file_being_read_find(struct member *member, bool or_open, int64_t now)
{
    struct mapping_watch *watch = &member->sources.mappings;
    if (now < watch->next_look || (watch->looked_at && now - watch->looked_at < SHORTEST_PAUSE_NS))
        return;
    int64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    struct mapped_file file = mapped_file_choose(watch, member->pid, now);
    watch->chosen_is_mapped = file.path;
    if (!file.path && or_open)
        file = largest_open_file(member->pid, false);
    snprintf(watch->chosen, sizeof watch->chosen, "%s", file.size < SMALLEST_DATA ? "" : file.path);
    watch->chosen_size = file.size;
    watch->looked_at = now;
    watch->next_look = budget_spend(watch->next_look, now, before);
}

/* The Hub's cache names a file by its hash, and has a link to it under its own name. */
const char *file_usual_name(struct member *member, const char *path)
{
    struct source_watch *watch = &member->sources;
    if (!path || !text_matches_any("*/models--*/blobs/* */datasets--*/blobs/*", path))
        return path;
    if (watch->blob == map_hash(path))
        return watch->blob_name;
    watch->blob = map_hash(path);
    snprintf(watch->blob_name, sizeof watch->blob_name, "%s", path);
    const char *repository = path_folder(path_folder(path));
    text_list links = texts_joined(disk_glob(repository, "snapshots/*/*"),
                                   disk_glob(repository, "snapshots/*/*/*"));
    EACH (link, links)
        if (text_equal(path_base(disk_link_target(*link)), path_base(path)))
            snprintf(watch->blob_name, sizeof watch->blob_name, "%s", *link);
    return watch->blob_name;
}

const char *file_being_written(int pid)
{
    return largest_open_file(pid, true).path;
}
