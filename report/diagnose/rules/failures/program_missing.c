#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_program_missing = {
    .id = "program-missing",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The job tried to start a program that is not on its PATH",
    .explanation =
        "Python says \"No such file or directory\" of a program that it cannot start, as it does "
        "of "
        "a file that it cannot open. Packages start programs such as ffmpeg and git, which pip "
        "does "
        "not install.\nA program that did come with a package lies beside that environment's "
        "python. It is found only if the environment is activated, which starting its python by a "
        "full path does not do.",
};
