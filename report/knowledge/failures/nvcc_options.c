#include "report/knowledge/failures/nvcc_options.h"

#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

static const struct {
    const char *name, *release;
} options[] = {
    {"generate-dependencies-with-compile", "10.2"},
    {"forward-unknown-to-host-compiler", "10.2"},
    {"c++17", "11.0"},
    {"threads", "11.2"},
    {"c++20", "12.0"},
    {"compress-mode", "12.8"},
    {"static-global-template-stub", "12.8"},
};

const char *nvcc_option_first_release(const char *option)
{
    const char *name = option + strspn(option, "-");
    for (size_t i = 0; i < COUNT(options); i++)
        if (text_equal(text_slice(name, strcspn(name, "=")), options[i].name))
            return options[i].release;
    return NULL;
}
