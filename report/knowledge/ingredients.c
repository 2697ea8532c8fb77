#include "report/knowledge/ingredients.h"

#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

/* A name that ends with [ or . stands for all that start so, and the rest follows its title. */
static const struct ingredient_row {
    const char *name, *title;
    enum ingredient_kind kind;
} rows[] = {
    /* Inductor */
    {"gm", "the traced graph, so the code or the model", INGREDIENT_GRAPH},
    {"example_inputs[", "the shape, type or device of input", INGREDIENT_INPUT},
    {"torch_version", "PyTorch's release (torch_version)", INGREDIENT_RELEASE},
    {"system_info[version]", "the release of Triton or CUDA (system_info)", INGREDIENT_RELEASE},
    {"system_info[device]", "the GPU's model (system_info)", INGREDIENT_RELEASE},
    {"inductor_config[", "Inductor's setting", INGREDIENT_SETTING},
    {"cpp_runtime_thread_count", "the number of threads (OMP_NUM_THREADS)", INGREDIENT_SETTING},
    {"cache_key_tag", "cache_key_tag (TORCH_COMPILE_CACHE_KEY_TAG)", INGREDIENT_SETTING},
    /* vLLM */
    {"env.", "the variable", INGREDIENT_SETTING},
    {"config.", "vLLM's setting", INGREDIENT_SETTING},
    {"config_hash", "vLLM's arguments or the model (config_hash)", INGREDIENT_SETTING},
    {"code.files[", "the source file", INGREDIENT_INPUT},
};

static bool is_family(const struct ingredient_row *row)
{
    return text_ends(row->name, "[") || text_ends(row->name, ".");
}

static const struct ingredient_row *row_of(const char *name)
{
    for (const struct ingredient_row *row = rows; row < rows + COUNT(rows); row++)
        if (is_family(row) ? text_starts(name, row->name) : text_equal(name, row->name))
            return row;
    return NULL;
}

enum ingredient_kind ingredient_kind_of(const char *name)
{
    return row_of(name) ? row_of(name)->kind : INGREDIENT_SETTING;
}

const char *ingredient_title(const char *name)
{
    const struct ingredient_row *row = row_of(name);
    if (!row || !is_family(row))
        return row ? row->title : name;
    const char *rest = name + strlen(row->name);
    return text_format("%s %.*s", row->title, (int)strlen(rest) - text_ends(rest, "]"), rest);
}
