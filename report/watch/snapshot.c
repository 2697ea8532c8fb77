#include "report/watch/snapshot.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/watchdog.h"
#include "report/watch/family.h"
#include "report/watch/libraries.h"
#include "report/watch/process/procfs.h"
#include "tracer/format/header.h"

struct portrait {
    int pid;
    int64_t age_ns;
    json_t *lines;
};

static struct line *line_start(const struct portrait *portrait, struct line *line,
                               enum event_kind kind)
{
    line_begin(line, kind, portrait->pid, portrait->pid, portrait->age_ns);
    return line;
}

static json_t *line_keep(struct portrait *portrait, struct line *line)
{
    json_t *event = line_end(line) ? json_loadb(line->text, line->length, 0, NULL) : NULL;
    line_release(line);
    json_array_append_new(portrait->lines, event);
    return event;
}

static char *const *texts_closed(text_list texts)
{
    texts_add(&texts, NULL);
    return (char *const *)texts.items;
}

static bool has_other_root(int pid)
{
    struct stat ours, theirs;
    return disk_stat("/", &ours) && disk_stat(text_format("/proc/%d/root", pid), &theirs) &&
           (ours.st_dev != theirs.st_dev || ours.st_ino != theirs.st_ino);
}

/* The loader read the variables of the start. A program that sets its own title writes over those,
 * and then the present ones come closest. */
static text_list first_variables(int pid, const text_list *present)
{
    text_list variables = procfs_texts(pid, "environ");
    return variables.count && text_has(variables.items[0], "=") ? variables : *present;
}

static void process_portray(struct portrait *portrait, const struct member *member, const char *exe,
                            enum snapshot_source source)
{
    int pid = member->pid;
    text_list present = image_variables(&member->image, pid), argv = procfs_texts(pid, "cmdline");
    if (!argv.count)
        texts_add(&argv, member->image.program);
    struct header header = {
        .start = (clock_ns(CLOCK_REALTIME) - portrait->age_ns) / 1000,
        .ppid = member->ppid,
        .exe = exe,
        .cwd = procfs_link(pid, "cwd"),
        .argv = texts_closed(argv),
        .environment = texts_closed(first_variables(pid, &present)),
    };
    struct line line;
    header_write(line_start(portrait, &line, EVENT_PROCESS), &header);
    line_string(&line, "snapshot", snapshot_source_names[source]);
    line_flag(&line, "other_root", has_other_root(pid));
    json_object_set_new(line_keep(portrait, &line), "uid", json_integer(procfs_user(pid)));
    if (!present.count)
        return;
    line_string(line_start(portrait, &line, EVENT_ENV), "cwd", header.cwd);
    header_write_environment(&line, texts_closed(present));
    line_keep(portrait, &line);
}

/* What no file links came by dlopen, unless it is a preloaded library, which precedes all that are
 * linked, or the loader itself. */
static void libraries_portray(struct portrait *portrait, const struct held_libraries *held)
{
    int load = 0;
    bool any_linked = false;
    EACH (library, held->list) {
        any_linked |= library->by != NULL;
        bool opened = library->requested && !library->by && any_linked &&
                      !text_starts(path_base(library->path), "ld-linux");
        struct line line;
        if (opened) {
            line_number(line_start(portrait, &line, EVENT_DLOPEN), "id", ++load);
            line_string(&line, "name", library->requested);
            line_keep(portrait, &line);
            line_number(line_start(portrait, &line, EVENT_DLOPEN_END), "id", load);
            line_string(&line, "outcome", outcome_names[OUTCOME_LOADED]);
            line_flag(&line, "late", true);
        } else {
            line_start(portrait, &line, EVENT_OBJECT);
            if (held->source == SNAPSHOT_LINK_MAP)
                line_number(&line, "load", load);
            line_string(&line, "name", library->by ? library->requested : NULL);
            line_string(&line, "by", library->by);
        }
        line_string(&line, "path", library->path);
        line_string(&line, "real", library->real);
        line_keep(portrait, &line);
    }
}

/* The open files of a process that are named as traces are. */
static text_list open_traces(int pid)
{
    text_list descriptors = disk_list(text_format("/proc/%d/fd", pid)), files = {0};
    EACH (descriptor, descriptors) {
        const char *file = procfs_link(pid, text_format("fd/%s", *descriptor));
        if (text_ends(file, ".jsonl"))
            texts_add(&files, file);
    }
    return files;
}

static bool traces_add(json_t *files, const text_list *candidates, int pid)
{
    size_t before = json_array_size(files);
    const char *pattern = text_format("*-%d-?????????????.jsonl", pid);
    EACH (file, *candidates)
        if (fnmatch(pattern, path_base(*file), 0) == 0 && watchdog_admit(*file) &&
            access(*file, R_OK) == 0)
            json_array_append_new(files, json_text(*file));
    return json_array_size(files) > before;
}

/* The trace of a forked child does not list what it inherited, so that of the root never serves
 * where its parent has one too. */
static json_t *member_portray(struct member *member, struct map *traces)
{
    int pid = member->pid;
    struct procfs_status status;
    if (!watchdog_admit(text_format("/proc/%d", pid)) || !procfs_status(pid, &status) ||
        image_follow(&member->image, pid, 0) == IMAGE_GONE)
        return NULL;
    text_list *own = map_put(traces, text_format("%d", pid))->value = NEW(text_list);
    *own = open_traces(pid);
    const text_list *known = map_get(traces, text_format("%d", member->ppid));
    text_list parents = known ? *known : open_traces(member->ppid);
    json_t *files = json_array();
    bool launched = traces_add(files, &parents, pid);
    if ((known || launched || !parents.count) && traces_add(files, own, pid))
        return json_pack("{so}", "files", files);

    struct portrait portrait = {pid, status.age_ns, json_array()};
    const char *exe = procfs_link(pid, "exe");
    struct held_libraries held = libraries_read(&member->image, pid, exe);
    process_portray(&portrait, member, exe, held.source);
    libraries_portray(&portrait, &held);
    return json_pack("{so so}", "files", files, "lines", portrait.lines);
}

static json_t *family_portray(void *data)
{
    struct family family = {*(int *)data, .mark = NULL};
    struct map traces = {0};
    json_t *processes = json_object();
    family_search(&family, 0);
    for (struct member *member = family.members; member; member = member->next)
        json_object_set_new(processes, text_format("%d", member->pid),
                            member_portray(member, &traces));
    return processes;
}

json_t *snapshot_take(int root)
{
    return watchdog_run(family_portray, &root, &(text_list){0});
}

static bool process_write(json_t *process, bool running, int file, text_list *files)
{
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(process, "files"), i, item)
        if (disk_has(json_text_value(item)))
            texts_add_once(files, json_text_value(item));
    bool written = true;
    json_array_foreach (json_object_get(process, "lines"), i, item) {
        if (i == 0 && running)
            json_object_set_new(item, "running", json_true());
        written =
            written && dprintf(file, "%s\n", json_encode(json_incref(item), JSON_COMPACT)) > 0;
    }
    return written;
}

bool snapshots_write(json_t *first, json_t *last, int file, text_list *files)
{
    const char *pid;
    json_t *process;
    bool written = true;
    json_object_foreach (first, pid, process)
        if (!json_object_get(last, pid))
            written = written && process_write(process, false, file, files);
    json_object_foreach (last, pid, process)
        written = written && process_write(process, true, file, files);
    return written;
}
