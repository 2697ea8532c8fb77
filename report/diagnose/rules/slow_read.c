#include <math.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/analysis/sources.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/file_systems.h"
#include "report/packages/site.h"

enum { MOST_FILES_SHOWN = 3, MOST_FILES_PASTED = 8, MEASURED_PART = 5, SLIVER_PART = 50 };

/* In bytes a second. An ordinary local disk gives the first, and any disk that works the last. */
static const double local_rate = 500e6, modest_rate = 200e6, poor_rate = 50e6;

/* The files of one mount. */
struct volume {
    LIST(const struct source_use *) files; /* the longest first, without those that hardly count */
    struct watched_source first;
    double seconds, longest_piece;
    double bytes, measured_seconds; /* of all processes, where the bytes are known */
    double size, recorded_seconds;  /* of the files that have a record */
};
typedef LIST(struct volume) volume_list;

/* A loader that computes is not held up by its disk. */
static double waited_seconds(const struct profile_row *row)
{
    return row->seconds - row->state_seconds[THREAD_COMPUTING];
}

static void volume_add(struct volume *volume, const struct source_use *use)
{
    double seconds = waited_seconds(use->row);
    if (!volume->files.count)
        volume->first = use->seen;
    if (!volume->files.count ||
        seconds >= waited_seconds(volume->files.items[0]->row) / SLIVER_PART)
        *LIST_ADD(volume->files) = use;
    volume->seconds += seconds;
    volume->longest_piece = fmax(volume->longest_piece, fmin(use->row->longest_piece, seconds));
    volume->size += (double)use->seen.size;
    volume->recorded_seconds += use->seen.mount ? seconds : 0;
    volume->bytes += (double)use->seen.bytes;
    volume->measured_seconds += use->seen.bytes ? units_seconds(use->seen.counted_ns) : 0;
}

/* A file without a record is on the innermost mount that is known to hold it. */
static struct volume *volume_find(const volume_list *volumes, const struct source_use *use)
{
    struct volume *found = NULL;
    EACH (volume, *volumes)
        if (use->seen.mount ? text_equal(volume->first.mount, use->seen.mount)
                            : path_within(use->row->what, volume->first.mount) &&
                                  (!found || path_within(volume->first.mount, found->first.mount)))
            found = volume;
    return found;
}

/* Of a data set's many files, only a few have a record, and those stand for the rest. */
static volume_list volumes_list(const source_use_list *uses)
{
    volume_list volumes = {0};
    EACH (use, *uses)
        if (use->seen.mount) {
            struct volume *volume = volume_find(&volumes, use);
            volume_add(volume ? volume : LIST_ADD(volumes), use);
        }
    EACH (use, *uses) {
        struct volume *volume = use->seen.mount ? NULL : volume_find(&volumes, use);
        if (volume)
            volume_add(volume, use);
    }
    return volumes;
}

/* A process that ends right after one long read takes its count of bytes with it. */
static bool rate_is_measured(const struct volume *volume)
{
    return volume->measured_seconds > volume->recorded_seconds / MEASURED_PART;
}

static double rate_of(const struct volume *volume)
{
    return rate_is_measured(volume) ? volume->bytes / volume->measured_seconds
                                    : volume->size / fmax(volume->recorded_seconds, 1e-3);
}

static void files_say(struct finding *finding, const struct examination *exam,
                      const struct volume *volume)
{
    const char *folder = path_folder(volume->first.what);
    for (size_t i = 0; i < volume->files.count && i < MOST_FILES_SHOWN; i++) {
        const struct source_use *use = volume->files.items[i];
        finding_say(finding, "file", "%s" TEXT_CELL "%s" TEXT_CELL "%s",
                    path_below(use->row->what, folder),
                    use->seen.size ? units_bytes((uint64_t)use->seen.size) : "",
                    units_duration(use->row->seconds));
    }
    if (volume->files.count > MOST_FILES_SHOWN)
        finding_say(finding, "file", "and %zu more", volume->files.count - MOST_FILES_SHOWN);
    finding_say(finding, "in", "%s", wording_path(exam->process, folder));
    finding_say(finding, "disk", "%s, mounted at %s", text_or(volume->first.file_system, "unknown"),
                volume->first.mount);
    const struct python_function *caller = volume->files.items[0]->row->caller;
    if (caller)
        finding_say(finding, "read", "from %s", python_function_title(caller));
}

static struct step copy_step(const char *folder, text_list sources)
{
    struct step step = step_run("cp -R -u -t");
    texts_add(&step.words, folder);
    step.words = texts_joined(step.words, sources);
    return step;
}

/* Its own links lead from a repository's snapshots to its blobs, so a copy of it is whole. */
static struct fix hub_copy_fix(const struct watched_source *seen)
{
    const char *cache = path_join(seen->spare, "local-copies/hub");
    text_list repository = {0};
    texts_add(
        &repository,
        path_join(seen->hub_cache, text_between(path_below(seen->what, seen->hub_cache), "", "/")));
    struct fix fix = fix_of_step("Copy the model to a local disk once, and load it from there:",
                                 (struct step){STEP_MAKE_FOLDER, .path = cache});
    *LIST_ADD(fix.steps) = copy_step(cache, repository);
    *LIST_ADD(fix.steps) = step_set("HF_HUB_CACHE", cache);
    return fix;
}

static struct fix copy_fix(const struct volume *volume)
{
    const struct watched_source *seen = &volume->first;
    if (!seen->spare || (double)seen->spare_bytes < 2 * volume->size || !seen->size ||
        (!seen->hub_cache && volume->files.count > MOST_FILES_PASTED))
        return (struct fix){.summary = "Copy the files to a faster disk once, such as one in this "
                                       "machine, and have the job read them there."};
    if (seen->hub_cache)
        return hub_copy_fix(seen);
    const char *folder = path_join(seen->spare, "local-copies");
    text_list files = {0};
    EACH (use, volume->files)
        texts_add(&files, (*use)->row->what);
    struct fix fix = fix_of_step("Copy to a local disk once, with any files that belong beside, "
                                 "and then give the job the new path:",
                                 (struct step){STEP_MAKE_FOLDER, .path = folder});
    *LIST_ADD(fix.steps) = copy_step(folder, files);
    fix.partial = true;
    return fix;
}

static void volume_explain(const struct examination *exam, finding_list *findings,
                           const struct volume *volume)
{
    const struct watched_source *seen = &volume->first;
    double rate = rate_of(volume);
    struct finding *finding = findings_add(
        findings, rate < poor_rate ? severity_of_loss(volume->seconds) : SEVERITY_NOTE,
        rate_is_measured(volume) ? BASIS_MEASURED : BASIS_INFERRED, "reading %s took %s%s",
        volume->files.count > 1 ? text_count(volume->files.count, "file") : path_base(seen->what),
        units_duration(volume->seconds),
        rate > 0
            ? text_format(", at %s%s", rate_is_measured(volume) ? "" : "about ", wording_rate(rate))
            : "");
    finding->whole_job = true;
    finding->key = seen->mount;
    files_say(finding, exam, volume);
    finding_wants(finding, (struct remedy){.fix = copy_fix(volume),
                                           .saves = volume->seconds * (1 - rate / local_rate)});
    if (seen->mapped && file_system_is_remote(seen->file_system))
        finding_advise(finding,
                       "The file is mapped, so it comes in many small requests. Read it once from "
                       "end to end just before the job starts, as cksum does.");
}

static void files_check(const struct examination *exam, finding_list *findings)
{
    source_use_list uses = source_uses(exam, ACTIVITY_READ);
    volume_list volumes = volumes_list(&uses);
    EACH (volume, volumes)
        if (profile_loss_matters(exam->profile, volume->seconds, volume->longest_piece) &&
            rate_of(volume) < (volume->seconds >= STALL_SECONDS ? modest_rate : poor_rate))
            volume_explain(exam, findings, volume);
}

/* Thousands of small files are what a network's file system is worst at. */
static void imports_check(const struct examination *exam, finding_list *findings)
{
    if (!exam_judges_profile(exam))
        return;
    double seconds = 0;
    const char *site = NULL;
    EACH (row, exam->profile->rows)
        if ((*row)->activity == ACTIVITY_IMPORT) {
            seconds += (*row)->state_seconds[THREAD_DISK];
            site = site || !(*row)->owner ? site : python_site_of((*row)->owner->file);
        }
    double whole = profile_activity_seconds(exam->profile, ACTIVITY_IMPORT);
    if (seconds < STALL_SECONDS || seconds < whole / 2)
        return;
    struct finding *finding = findings_add(findings, SEVERITY_NOTE, BASIS_MEASURED,
                                           "imports waited for a disk for %s of their %s",
                                           units_duration(seconds), units_duration(whole));
    finding->whole_job = true;
    finding->key = "imports";
    if (site)
        finding_say(finding, "from", "%s", site);
    finding_advise(finding, "The first start after a boot does this. If every start does, install "
                            "the environment on a faster disk, such as one in this machine.");
    finding_saves(finding, seconds);
}

const struct rule rule_slow_read = {
    .id = "slow-read",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "Weights, data or modules came slowly from a disk",
    .explanation =
        "A network volume, a mounted bucket or a throttled disk can be a hundred times slower than "
        "a local one. The rate is the bytes that a process got, over the time for which it "
        "waited.\n"
        "A file that is mapped, as safetensors does it, is read a few pages at a time, which is "
        "the slowest way to use such a disk. A copy on a local disk cures both.",
    .checks = {files_check, imports_check},
};
