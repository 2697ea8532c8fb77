#include "report/trace/settings.h"

#include <ctype.h>
#include <string.h>

#include "report/base/secrets.h"
#include "report/base/sha256.h"
#include "report/base/text.h"
#include "tracer/format/variables.h"

enum { MOST_SETTINGS = 200, LONGEST_NAME = 80, LONGEST_VALUE = 120, LONGEST_MIXED_WORD = 7 };
enum { CHECKSUM_SHIFT = 48 };

static const char families[] =
    "TORCH* PYTORCH_* TRITON_* VLLM_* SGLANG_* SGL_* FLASHINFER_* JAX_* XLA_* TF_* ORT_* CUPY_* "
    "NUMBA_* CUDA_* CUDNN_* CUBLAS* NVTE_* NCCL_* GLOO_* UCX_* OMP_* MKL_* OPENBLAS_* KMP_* HF_* "
    "TRANSFORMERS_* TOKENIZERS_* ACCELERATE_* SAFETENSORS_* PYTHONHASHSEED";

/* Kubernetes and torchrun make these up for each job. */
static const char made_up[] = "*_SERVICE_HOST *_SERVICE_PORT* *_PORT_[0-9]* TORCHELASTIC_*";

/* A long word with a digit in it may be a key. An address may hold one anywhere. */
static bool is_plain(const char *value)
{
    size_t length = 0;
    bool has_digit = false;
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        if (!isalnum(*at) && !strchr("_-+.,:=^/ ", *at))
            return false;
        length = isalnum(*at) ? length + 1 : 0;
        has_digit = length && (has_digit || isdigit(*at));
        if (has_digit && length > LONGEST_MIXED_WORD)
            return false;
    }
    return strlen(value) <= LONGEST_VALUE && !text_has(value, "://") &&
           text_equal(value, text_without_secrets(value));
}

/* A secret's value may stand in another variable too. */
static bool holds_secret(const char *value, const text_list *secrets)
{
    EACH (secret, *secrets)
        if (strlen(*secret) > LONGEST_MIXED_WORD && text_has(value, *secret))
            return true;
    return false;
}

static bool is_tuning(const char *name)
{
    return strlen(name) <= LONGEST_NAME && text_matches_any(families, name) &&
           !text_matches_any(made_up, name) && text_index(recorded_variables, name) < 0;
}

text_list settings_to_save(char *const *environment)
{
    text_list saved = {0}, secrets = {0}, tuning = {0};
    for (char *const *entry = environment; *entry; entry++) {
        const char *value = strchr(*entry, '='), *name = text_between(*entry, "", "=");
        if (value && name_is_of_secret(name))
            texts_add(&secrets, value + 1);
        else if (value && is_tuning(name) && tuning.count < MOST_SETTINGS)
            texts_add(&tuning, *entry);
    }
    EACH (entry, tuning) {
        const char *value = strchr(*entry, '=') + 1;
        texts_add(&saved,
                  is_plain(value) && !holds_secret(value, &secrets)
                      ? *entry
                      : text_format("%.*s(not saved; checksum %04x)", (int)(value - *entry), *entry,
                                    (unsigned)(sha256_start(value) >> CHECKSUM_SHIFT)));
    }
    return saved;
}
