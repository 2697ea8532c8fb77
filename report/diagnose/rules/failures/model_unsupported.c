#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_model_unsupported = {
    .id = "model-unsupported",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The model does not go with this package, these options or this GPU",
    .explanation =
        "The package is older than the model's architecture, the model was pickled under another "
        "release, an option does not fit the model's shape, or the GPU is older than a number "
        "format or a kernel needs. The "
        "program's own message has the details.\n"
        "Upgrade the package, change the option that the message names, or take a model "
        "that this GPU can run.\n"
        "A new model often needs a release of transformers, vLLM or llama.cpp from after its own. "
        "bfloat16 and FlashAttention 2 need a GPU of compute capability 8.0 or newer.",
};
