#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/causes/weigh.h"
#include "report/gather/clues.h"

static void check_unmapped(const struct examination *exam, finding_list *findings)
{
    EACH (problem, exam->problems) {
        const char *file =
            exam_is_open(exam, problem) ? clue_to_unmapped_file(exam->facts, problem->load) : NULL;
        if (!file)
            continue;
        struct inquiry inquiry = inquiry_start(exam, exam->process, topic_find("unmappable"), "");
        inquiry.path = file;
        const struct finding *cause = causes_prove(&inquiry);
        if (cause)
            finding_adopt(findings_explain(findings, exam, JUST(problem), "%s", cause->headline),
                          cause);
    }
}

const struct rule rule_folder_unusable = {
    .id = "folder-unusable",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "A folder that the job needs is full, read-only or mounted noexec",
    .explanation =
        "Frameworks download models and compile code into caches, mostly below the home folder or "
        "in /tmp. In a container those may be read-only or small. Docker's --tmpfs is also noexec, "
        "so that what Triton compiles there cannot be loaded: the loader says \"failed to map "
        "segment from shared object\".\n"
        "Where the folder is a cache that a variable moves, the fix sets that variable to a folder "
        "that was found to be writable.",
    .checks = {check_unmapped},
};
