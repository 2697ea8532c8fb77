#include "report/knowledge/known_packages.h"

#include "report/base/text.h"
#include "report/knowledge/published.h"

/* Widely used projects that PyPI has under the names of their modules. Those of the table of
 * published releases count too. */
static const char established[] =
    "accelerate datasets deepspeed diffusers flax huggingface-hub jax jaxlib keras matplotlib "
    "numba numpy onnx optax pandas peft pyarrow pydantic safetensors "
    "scipy setuptools timm tokenizers transformers triton trl einops h5py librosa omegaconf "
    "psutil requests seaborn sentencepiece soundfile tensorboard tiktoken torchmetrics tqdm wandb "
    "lightning pytorch-lightning sentence-transformers";

/* The same, for those whose module has another name. */
static const struct {
    const char *module, *package;
} renamed[] = {
    {"PIL", "pillow"},       {"cv2", "opencv-python-headless"}, {"google.protobuf", "protobuf"},
    {"hydra", "hydra-core"}, {"skimage", "scikit-image"},       {"sklearn", "scikit-learn"},
    {"yaml", "pyyaml"},
};

const char *package_known_for_module(const char *module)
{
    for (size_t i = 0; i < COUNT(renamed); i++)
        if (text_equal(module, renamed[i].module))
            return renamed[i].package;
    const char *name = text_replace(module, "_", "-");
    return text_has_word(established, name) ? name : NULL;
}

bool package_is_known(const char *name)
{
    for (size_t i = 0; i < COUNT(renamed); i++)
        if (text_equal(name, renamed[i].package))
            return true;
    return text_has_word(established, name) || published_releases(name).count;
}
