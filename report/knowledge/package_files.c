#include "report/knowledge/package_files.h"

#include <ctype.h>
#include <string.h>

#include "report/base/memory.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/system_libraries.h"
#include "tracer/gpu/catalog.h"

static const char *const driver_files[] = {"libcuda.so", "libnvidia-", "libnvcuvid.", "libnvoptix.",
                                           "libcudadebugger."};
static const char *const driver_prefixes[] = {"cu", "cuvid", "nvml", "NvEncode", "NvOF"};

static const char *const file_words[] = {
    [WORD_CUDA] = "cu cuda",
    [WORD_CPU] = "cpu",
    [WORD_VENDOR] = "rocm hip amd xpu sycl oneapi npu ascend cann hpu musa mlu",
    [WORD_EXTRA] = ("plugin plugins transport transports bootstrap test tests testing stub stubs "
                    "example examples contrib"),
};

const char *const library_loading_marks[] = {"CDLL",   "LoadLibrary",      "load_library",
                                             "dlopen", WHEEL_FINDING_MARK, NULL};

/* From release 8 on, libcudnn itself only passes calls on to its parts. */
static const struct {
    const char *name, *releases, *part;
} first_parts[] = {
    {"libcudnn.so", "==8.*", "libcudnn_ops_infer.so.8"},
    {"libcudnn.so", "==9.*", "libcudnn_graph.so.9"},
};

bool file_comes_with_driver(const char *name)
{
    for (size_t i = 0; i < COUNT(driver_files); i++)
        if (text_starts(path_base(name), driver_files[i]))
            return true;
    return false;
}

bool symbol_comes_with_driver(const char *name)
{
    for (size_t i = 0; i < COUNT(driver_prefixes); i++)
        if (text_starts(name, driver_prefixes[i]) &&
            isupper((unsigned char)name[strlen(driver_prefixes[i])]))
            return true;
    return false;
}

const char *file_bare_name(const char *path)
{
    const char *name = path_base(path);
    name += text_starts(name, "lib") ? strlen("lib") : 0;
    return text_slice(name, strcspn(name, "."));
}

text_list plugin_words(const char *name, bool has_amd_gpu)
{
    enum { SHORTEST_WORD = 3 }; /* shorter ones turn up by chance */
    const struct system_library *system = system_library_find(name);
    const struct library *library = catalog_find(name);
    if (library && library->family == FAMILY_ROCM)
        return texts_split(has_amd_gpu ? "" : "rocm hip amd", " ");
    text_list words = texts_split(system ? system->words : "", " ");
    if (strlen(file_bare_name(name)) >= SHORTEST_WORD)
        texts_add(&words, file_bare_name(name));
    if (library)
        texts_add(&words, library->product);
    return words;
}

enum file_word file_word_of(const char *word)
{
    for (size_t i = WORD_PLAIN + 1; i < COUNT(file_words); i++)
        if (text_has_word(file_words[i], word))
            return (enum file_word)i;
    return WORD_PLAIN;
}

bool path_is_beside_code(const char *path)
{
    static const char *const folders[] = {"test", "tests", "example",   "examples",
                                          "doc",  "docs",  "benchmark", "benchmarks"};
    for (size_t length; *path; path += length + !!path[length]) {
        length = strcspn(path, "/");
        for (size_t i = 0; i < COUNT(folders); i++)
            if (strncmp(path, folders[i], length) == 0 && !folders[i][length])
                return true;
    }
    return false;
}

const char *library_first_part(const char *path)
{
    struct library_name name;
    for (size_t i = 0; i < COUNT(first_parts); i++)
        if (library_same_stem(path, first_parts[i].name) && library_name_parse(path, &name) &&
            version_within(name.suffix, first_parts[i].releases))
            return first_parts[i].part;
    return NULL;
}
