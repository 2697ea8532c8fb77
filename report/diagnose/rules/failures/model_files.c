#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_model_files = {
    .id = "model-files",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "A model's files are damaged, or could not be had",
    .explanation = "Readers of weights seldom name the file that they refuse. The report looks for "
                   "it in the message, the failing lines, the job's arguments and script, the "
                   "working folder and Hugging Face's cache, and reads the first and last bytes of "
                   "each. So it finds Git LFS pointers, downloads that were cut short, and saved "
                   "error pages. It does not check the weights themselves.\nA gated model, a wrong "
                   "name and a missing network are told from the message.",
};
