#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_STATIC_TLS);
    EACH (each, open) {

        struct finding *finding = findings_explain(
            findings, exam, JUST(*each),
            "%s was loaded too late: the room that it needs for each thread is used up",
            path_base((*each)->name));
        finding_say(finding, "loading", "%s",
                    wording_path(exam->process, (*each)->load->requested));
        finding_say_loader(finding, exam, *each);
        if (!(*each)->culprit_unknown)
            finding_wants(finding,
                          (struct remedy){REMEDY_PRELOAD, .summary = "Load that file first:",
                                          .path = (*each)->name, .problems = *JUST(*each)});
        finding_advise(finding, "Import the package that needs it before the others.");
    }
}

const struct rule rule_static_tls = {
    .id = "static-tls",
    .layer = LAYER_LIBRARIES,
    .summary = "Libraries that were loaded earlier used up the static TLS block",
    .explanation =
        "Some libraries, OpenMP's libgomp above all, keep per-thread data in a block whose size is "
        "fixed when the program starts. Only a little of it is spare for libraries that come "
        "later, "
        "so whether an import works depends on what was imported before it. The error reads "
        "\"cannot "
        "allocate memory in static TLS block\", and has nothing to do with free memory.\n"
        "Preload the very file that the error names: wheels carry renamed copies, for which the "
        "system's libgomp is no substitute. Or swap the imports.",
    .checks = {check},
};
