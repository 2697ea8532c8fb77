#include <string.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/sources.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

#define TORCH_DOWNLOADS "/hub/checkpoints/"

struct download_place {
    const char *folder;
    const char *variable, *name; /* that moves it, and its usual name below ~/.cache; or NULL */
};

static struct download_place place_of(const struct watched_source *seen)
{
    const char *torch = strstr(seen->saved_to, TORCH_DOWNLOADS);
    if (seen->hub_cache)
        return (struct download_place){seen->hub_cache, "HF_HUB_CACHE", "huggingface/hub"};
    if (torch)
        return (struct download_place){text_slice(seen->saved_to, (size_t)(torch - seen->saved_to)),
                                       "TORCH_HOME", "torch"};
    return (struct download_place){.folder = path_folder(seen->saved_to)};
}

static void download_advise(struct finding *finding, const struct source_use *use,
                            struct download_place place)
{
    const struct watched_source *seen = &use->seen;
    if (place.variable && seen->spare && seen->spare_bytes / 2 > seen->bytes) {
        finding_advise_step(finding,
                            "Keep downloads in a folder that lasts, which the next start fills:",
                            step_set(place.variable, path_join(seen->spare, place.name)));
    } else if (place.variable && seen->storage == STORAGE_CONTAINER) {
        struct fix fix = {.summary = "Keep it on a volume. With docker run, add:"};
        texts_add(&fix.options, "-v");
        texts_add(&fix.options,
                  text_format("%s-cache:%s", text_between(place.name, "", "/"), place.folder));
        finding_wants(finding, (struct remedy){.fix = fix});
    } else {
        finding_advise(finding,
                       place.variable
                           ? text_format("Set %s to a folder that lasts.", place.variable)
                           : "Have the program save it in a folder that lasts, and skip the "
                             "download when the file is there.");
    }
    finding_saves(finding, use->row->seconds);
}

static void download_explain(const struct examination *exam, finding_list *findings,
                             const struct source_use *use)
{
    static const struct {
        const char *where, *lost;
    } storages[] = {
        [STORAGE_MEMORY] = {"in memory", "after each restart"},
        [STORAGE_CONTAINER] = {"in the container's own file system", "in each new container"},
        [STORAGE_TEMPORARY] = {"a temporary folder", "once its folder is cleared"},
    };
    const struct watched_source *seen = &use->seen;
    struct download_place place = place_of(seen);
    struct finding *finding = findings_add(
        findings,
        seen->storage == STORAGE_TEMPORARY ? SEVERITY_NOTE : severity_of_loss(use->row->seconds),
        BASIS_INFERRED, "a download of %s will be made again %s", units_duration(use->row->seconds),
        storages[seen->storage].lost);
    finding->whole_job = true;
    finding->key = place.folder;
    finding_say(finding, "fetched", "%s, from %s", units_bytes((uint64_t)seen->bytes),
                use->row->what);
    finding_say(finding, "kept", "in %s, which is %s", wording_path(exam->process, place.folder),
                storages[seen->storage].where);
    download_advise(finding, use, place);
}

static void check(const struct examination *exam, finding_list *findings)
{
    source_use_list uses = source_uses(exam, ACTIVITY_NETWORK);
    EACH (use, uses)
        if (use->seen.saved_to && use->seen.storage && use->seen.bytes &&
            profile_loss_matters(exam->profile, use->row->seconds, use->row->longest_piece))
            download_explain(exam, findings, use);
}

const struct rule rule_repeated_download = {
    .id = "repeated-download",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "A download went to a folder that does not last",
    .explanation =
        "A library keeps what it has downloaded, so that only the first start pays for it. In a "
        "container's own file system, in memory or in a temporary folder, that copy is lost, and "
        "each new container or machine downloads it again.\n"
        "Keep the folder on a volume, or move it. HF_HUB_CACHE moves that of Hugging Face's "
        "client, "
        "and TORCH_HOME that of torch.hub and torchvision.",
    .checks = {check},
};
