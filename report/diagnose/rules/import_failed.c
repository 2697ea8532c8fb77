#include "report/diagnose/rules/base/rule.h"

/* Its findings come from doctor/findings.c, once no other rule has explained the failure. */
const struct rule rule_import_failed = {
    .id = "import-failed",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "A package cannot be imported, for no reason that cudatrace knows",
    .explanation =
        "'cudatrace doctor --import' imported the package in a Python of its own, and that Python "
        "failed. Nothing in its last words or in the packages' files shows why, so the finding "
        "quotes the error. The package may want a variable, a file or a service that is not "
        "there.\n"
        "Run the same import under 'cudatrace run' to see all that it prints.",
};
