/* Reads any bytes as each form of a cache's key. */
#include <assert.h>
#include <string.h>

#include "report/knowledge/ingredients.h"
#include "report/machine/jit/key_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum key_form form = KEYS_IN_LINES; form <= KEYS_IN_JSON; form++) {
        struct cache_key key = cache_key_parse(form, (const char *)data, size);
        EACH (part, key.parts) {
            assert(ingredient_title((*part)->name) && (*part)->identity);
            assert(!(*part)->plain || !strpbrk((*part)->plain, "/:@"));
        }
    }
    memory_release_all();
    return 0;
}
