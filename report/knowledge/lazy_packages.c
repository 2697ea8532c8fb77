#include "report/knowledge/lazy_packages.h"

#include "report/base/memory.h"
#include "report/base/text.h"

static const struct lazy_package packages[] = {
    {"diffusers", "pipelines/pipeline_utils.py", "torch"},
    {"transformers", "modeling_utils.py", "torch"},
    {"trl", "trainer/sft_trainer.py", "torch"},
    {"vllm", "entrypoints/llm.py", "torch"},
};

const struct lazy_package *lazy_package_find(const char *module)
{
    for (size_t i = 0; i < COUNT(packages); i++)
        if (text_equal(packages[i].module, module))
            return &packages[i];
    return NULL;
}

const char *lazy_package_module(const struct lazy_package *package)
{
    return text_format("%s.%s", package->module,
                       text_replace(text_replace(package->file, ".py", ""), "/", "."));
}
