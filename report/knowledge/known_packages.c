#include "report/knowledge/known_packages.h"

#include "report/base/text.h"
#include "report/knowledge/published.h"

/* Widely used projects that PyPI has under these very names. Those of the table of published
 * releases count too. */
static const char established[] =
    "accelerate datasets deepspeed diffusers flax huggingface-hub jax jaxlib keras matplotlib "
    "numba numpy onnx optax pandas peft pillow protobuf pyarrow pydantic safetensors scikit-learn "
    "scipy setuptools timm tokenizers transformers triton trl";

bool package_is_known(const char *name)
{
    return text_has_word(established, name) || published_releases(name).count;
}
