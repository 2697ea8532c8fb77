#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"

static void check(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_SHADOWED, CONFLICT_SHADOWED);
    EACH (each, open) {
        const struct conflict *conflict = &each->conflict;
        const char *file = text_or(conflict->file, conflict->name);
        bool is_folder = !strchr(path_base(file), '.');
        struct finding *finding = findings_explain_conflict(
            findings, each, "your %s %s hides the module %s of %s", is_folder ? "folder" : "file",
            path_base(file), conflict->name, wording_party(&conflict->provider));
        finding_say_use(finding, exam, conflict);
        finding_say(finding, "",
                    "Python looks beside the script, and in PYTHONPATH, before it looks anywhere "
                    "else.");
        if (is_folder)
            finding_advise(finding, "Rename that folder, or run the script from a folder that does "
                                    "not hold it.");
        else {
            struct step step = step_run("mv -n --");
            texts_add(&step.words, file);
            texts_add(&step.words, text_format("%s/my_%s", path_folder(file), path_base(file)));
            finding_advise_step(
                finding, "Rename it, and use the new name wherever you meant that file:", step);
        }
    }
}

const struct rule rule_module_shadowed = {
    .id = "module-shadowed",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "A file of your own hides an installed Python module",
    .explanation =
        "Python imports the first module of a name that it finds, and it looks beside the script "
        "first. A file called random.py, or a checkout called torch, then takes the place of the "
        "real one, for every package that imports it.\n"
        "Rename the file, or start the job from another folder.",
    .checks = {check},
};
