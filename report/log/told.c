#include "report/log/told.h"

#include <ctype.h>
#include <string.h>

#include "report/base/text.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/published.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

enum { MOST_PACKAGES = 4000, LONGEST_VALUE = 80 };

#define DIGITS "0123456789"
#define ALPHANUMERIC DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum subject { TOLD_TABLE, TOLD_PACKAGE, TOLD_TORCH_CUDA, TOLD_DRIVER, TOLD_GPU };

/* %N is a package's name, unless the row gives that, and %t or %m the value. */
static const struct {
    enum subject subject;
    const char *shape, *package;
} tellings[] = {
    {TOLD_TABLE, "Package %_Version", NULL},
    {TOLD_TABLE, "# Name %_Version %_Build", NULL},
    {TOLD_PACKAGE, "%N==%t%$", NULL},
    {TOLD_PACKAGE, "+ %N==%t%$", NULL},
    {TOLD_PACKAGE, "[pip%*] %N==%t", NULL},
    {TOLD_PACKAGE, "[conda] %N %_%t", NULL},
    {TOLD_PACKAGE, "PyTorch version%_: %t", "torch"},
    {TOLD_PACKAGE, "vLLM API server version %t", "vllm"},
    {TOLD_PACKAGE, "vLLM Version%_: %t", "vllm"},
    {TOLD_PACKAGE, "- `%N` version: %t", NULL},
    {TOLD_TORCH_CUDA, "CUDA used to build PyTorch%_: %t", "torch"},
    {TOLD_DRIVER, "Nvidia driver version%_: %t", NULL},
    {TOLD_DRIVER, "NVIDIA-SMI %w %_Driver Version: %t", NULL},
    {TOLD_GPU, "GPU models and configuration%_: GPU 0: %m", NULL},
    {TOLD_GPU, "GPU %d: %m (UUID", NULL},
    {TOLD_GPU, "GPU %d: %m", NULL},
    {TOLD_GPU, "%d  %m  %_O%w%_| %d:", NULL},
};

/* A stranger's text gets into the facts only where it has the form of what it claims to be. */
static bool consists_of(struct span text, const char *first, const char *others)
{
    return text.length && text.length <= LONGEST_VALUE && strchr(first, *text.start) &&
           strspn(text.start, others) >= text.length;
}

static struct package *package_of(struct telling *telling, struct span name)
{
    if (telling->places.count == MOST_PACKAGES ||
        !consists_of(name, ALPHANUMERIC "_", ALPHANUMERIC "._-"))
        return NULL;
    python_list *pythons = &telling->facts->pythons;
    package_list *packages = &(pythons->count ? pythons->items : LIST_ADD(*pythons))->packages;
    const char *spelt = span_text(name, LONGEST_VALUE), *normal = metadata_normal_name(spelt);
    struct map_entry *entry =
        map_put(&telling->places, text_equal(normal, "pytorch") ? "torch" : normal);
    memory_free((void *)spelt);
    memory_free((void *)normal);
    if (!entry->value) {
        LIST_ADD(*packages)->name = entry->key;
        entry->value = (void *)packages->count;
    }
    return &packages->items[(size_t)entry->value - 1];
}

/* One list gives "2.8.0+cu128" where another gives "2.8.0". */
static bool package_take(struct telling *telling, struct span name, struct span version)
{
    struct package *package =
        consists_of(version, DIGITS, ALPHANUMERIC ".+!_") ? package_of(telling, name) : NULL;
    if (package &&
        !(package->version && strncmp(package->version, version.start, version.length) == 0 &&
          strchr("+", package->version[version.length]))) {
        memory_free((void *)package->version);
        package->version = span_text(version, LONGEST_VALUE);
    }
    return package;
}

static bool torch_cuda_take(struct telling *telling, struct span name, struct span cuda)
{
    bool none = text_equal(cuda.start, "None");
    struct package *torch =
        none || consists_of(cuda, DIGITS, DIGITS ".") ? package_of(telling, name) : NULL;
    if (torch && !torch->cuda) {
        torch->cpu_only = none;
        torch->cuda = none ? NULL : span_text(cuda, LONGEST_VALUE);
    }
    return torch;
}

static bool gpu_take(struct system *system, struct span name)
{
    if (system->gpus.count || !consists_of(name, ALPHANUMERIC, ALPHANUMERIC " -"))
        return false;
    struct gpu gpu = {span_text(name, LONGEST_VALUE), 0};
    unsigned sm;
    if (!isdigit((unsigned char)*gpu.name) && gpu_parse(gpu.name, &sm, &(struct failure){0}))
        gpu.sm = sm;
    if (gpu.sm || text_starts(gpu.name, "NVIDIA "))
        *LIST_ADD(system->gpus) = gpu;
    return system->gpus.count;
}

static bool value_take(struct telling *telling, size_t row, const struct parts *parts)
{
    struct system *system = &telling->facts->system;
    struct span name = tellings[row].package ? span_of(tellings[row].package) : parts->name;
    switch (tellings[row].subject) {
    case TOLD_TABLE:
        return telling->in_table = true;
    case TOLD_PACKAGE:
        return package_take(telling, name, parts->type);
    case TOLD_TORCH_CUDA:
        return torch_cuda_take(telling, name, parts->type);
    case TOLD_DRIVER:
        if (!system->kernel_module && consists_of(parts->type, DIGITS, DIGITS "."))
            system->kernel_module = span_text(parts->type, LONGEST_VALUE);
        return true;
    case TOLD_GPU:
        return gpu_take(system, parts->message);
    }
    return false;
}

bool told_take(struct telling *telling, const struct text_line *line)
{
    struct parts parts;
    if (telling->in_table)
        telling->in_table =
            text_starts(line->body, "---") || (shape_match("%N %_%t", line->body, &parts) &&
                                               package_take(telling, parts.name, parts.type));
    if (telling->in_table)
        return true;
    for (size_t row = 0; row < COUNT(tellings); row++)
        if (shape_match(tellings[row].shape, line->body, &parts))
            return value_take(telling, row, &parts);
    return false;
}

/* A build from another index than PyPI says in its version what it is for: "+cu128", "+cpu". */
static void build_complete(struct package *package)
{
    const char *local = package_local_version(package);
    package->cpu_only |= text_equal(local, "cpu");
    if (local && !package->cuda && shape_fits("cu%d%$", local) && strlen(local) == strlen("cu128"))
        package->cuda = text_format("%.2s.%s", local + strlen("cu"), local + strlen("cu12"));
}

static void pins_check(struct facts *facts, const struct package *package)
{
    const struct published *release =
        package->version ? published_find(package->name, package->version) : NULL;
    if (!release)
        return;
    EACH (other, facts->pythons.items->packages) {
        const char *need = other->version ? published_need(release, other->name) : NULL;
        if (need && !wheel_holds_gpu_tools(other->name) && !package_meets(other, need))
            *LIST_ADD(facts->conflicts.unmet) = (struct pin){
                package->name, package->version, other->name, need, .version = other->version};
    }
}

void told_complete(struct facts *facts)
{
    EACH (python, facts->pythons)
        EACH (package, python->packages) {
            build_complete(package);
            pins_check(facts, package);
        }
}
