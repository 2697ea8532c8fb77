/* library-missing, for a library that a package looked up and never tried to open. */
#include "report/base/path.h"
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"

/* A load that failed is the better evidence. */
static bool was_opened(const struct examination *exam, const char *name)
{
    EACH (problem, exam->problems)
        if (text_starts(path_base(problem->name), name))
            return true;
    return false;
}

void check_unopened_libraries(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_NO_LIBRARY, CONFLICT_NO_LIBRARY);
    EACH (each, open) {
        const char *name = each->conflict.name;
        if (!name || was_opened(exam, name))
            continue;
        struct finding *finding =
            findings_explain_conflict(findings, each, "%s needs %s, which Python did not find",
                                      wording_party(&each->conflict.user), name);
        finding->basis = BASIS_INFERRED;
        packages_add_once(&finding->packages, exam_party_package(exam, &each->conflict.user));
        finding_say(finding, "",
                    "It asks ctypes.util.find_library, which goes by the system's list of "
                    "libraries. Its own installation does not bring this one.");
        finding_advise(finding, text_format("Install the package of your system that provides %s. "
                                            "If you built it yourself, run ldconfig as root.",
                                            name));
    }
}
