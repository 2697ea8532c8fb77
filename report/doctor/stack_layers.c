#include "report/doctor/stack_layers.h"

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/releases.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

static struct stack_layer gpu_layer(const struct examination *exam, bool other_gpu)
{
    struct stack_layer layer = {.name = "GPU"};
    if (exam->gpu && exam->gpu->sm)
        layer.found = text_format("%s%s", gpu_describe((unsigned)exam->gpu->sm, exam->gpu->name),
                                  other_gpu ? ", as asked" : "");
    else if (exam->gpu || exam->facts->system.cards)
        layer.found = text_or(exam->gpu ? exam->gpu->name : NULL, "a card of unknown model");
    gpu_list others = process_other_gpus(exam->process);
    EACH (other, others)
        layer.found =
            text_format("%s and %s", layer.found, gpu_describe((unsigned)other->sm, other->name));
    return layer;
}

static struct stack_layer driver_layer(const struct examination *exam)
{
    const struct driver *driver = &exam->driver;
    struct stack_layer layer = {.name = "driver"};
    if (driver->copy && driver->copy->stub)
        layer.found = "the toolkit's stub";
    else if (driver->held || driver->copy)
        layer.found = text_format("%s%s%s", text_or(driver->version, "version unknown"),
                                  driver->cuda ? text_format(", for CUDA %s", driver->cuda) : "",
                                  exam->trace->other_driver ? ", as asked" : "");
    if (layer.found && exam->facts->system.kernel_module)
        layer.needs = text_format("kernel module %s", text_or(driver->version, "of its version"));
    return layer;
}

static bool lacks(const struct examination *exam, enum family family)
{
    EACH (problem, exam->problems)
        if (!problem->optional && catalog_find(problem->name) &&
            catalog_find(problem->name)->family == family)
            return true;
    return false;
}

/* The runtime names the release best. Some frameworks have theirs built in. */
static const struct held *held_of(const struct examination *exam, enum family family)
{
    const struct held *found = NULL;
    EACH (held, exam->held)
        if (catalog_find(held->load->path)->family == family && held->copy &&
            (!found || !found->copy->cuda || library_same_stem(held->name, "libcudart.so")))
            found = held;
    return found;
}

static const char *found_text(const struct examination *exam, enum family family,
                              const char *version)
{
    return text_format("%s%s", text_or(version, "version unknown"),
                       lacks(exam, family) ? ", in part" : "");
}

static struct stack_layer cuda_layer(const struct examination *exam)
{
    const struct held *held = held_of(exam, FAMILY_TOOLKIT);
    struct stack_layer layer = {.name = "CUDA"};
    if (!held)
        return layer;
    layer.found = found_text(exam, FAMILY_TOOLKIT, held->copy->cuda);
    const char *least = release_least_driver(held->copy->cuda);
    layer.needs = least ? text_format("driver %s or newer", least) : NULL;
    return layer;
}

static struct stack_layer cudnn_layer(const struct examination *exam)
{
    const struct held *held = held_of(exam, FAMILY_CUDNN);
    struct stack_layer layer = {.name = "cuDNN"};
    if (held) {
        layer.found = found_text(exam, FAMILY_CUDNN, held->copy->version);
        layer.needs =
            held->copy->cuda ? text_format("CUDA %s", version_cut(held->copy->cuda, 1)) : NULL;
    } else if (exam->framework && !lacks(exam, FAMILY_CUDNN) && !exam->framework->cudnn &&
               !ending_failed(&exam->ending)) {
        layer.found = "not asked for";
    }
    return layer;
}

static struct stack_layer python_layer(const struct examination *exam)
{
    const struct process *process = exam->process;
    const char *version = text_between(path_base(process->exe), "python", "/");
    if (!process->argv.count || (!version && !exam->predicted))
        return (struct stack_layer){.name = "Python"};
    const char *where = wording_path(process, process->argv.items[0]);
    return (struct stack_layer){
        "Python", .found = version && *version ? text_format("%s, %s", version, where) : where};
}

static struct stack_layer framework_layer(const struct package *framework)
{
    struct stack_layer layer = {.name = "framework"};
    if (!framework)
        return layer;
    layer.found = framework_describe(framework);
    if (framework->cuda)
        layer.needs =
            text_format("CUDA %s%s", framework->cuda,
                        framework->cudnn ? text_format(" and cuDNN %s", framework->cudnn) : "");
    return layer;
}

void stack_layers_list(struct stack *stack, const struct examination *exam, bool other_gpu)
{
    const struct stack_layer layers[] = {
        gpu_layer(exam, other_gpu),
        driver_layer(exam),
        cuda_layer(exam),
        cudnn_layer(exam),
        python_layer(exam),
        framework_layer(exam->framework ? exam->framework : stack->package),
    };
    for (size_t i = 0; i < COUNT(layers); i++)
        *LIST_ADD(stack->layers) = layers[i];
}
