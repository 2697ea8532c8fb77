#include "report/doctor/other_driver.h"

#include <fnmatch.h>
#include <string.h>

#include "report/base/version.h"
#include "report/packages/origin.h"
#include "tracer/gpu/catalog.h"

enum { OLDEST_BRANCH = 300 };

static const char example[] = "a driver's version is like 580.65.06 or 580";

bool other_driver_parse(const char *text, const char **version, struct failure *failure)
{
    const char *number = text_trim(text);
    number += *number == 'R' || *number == 'r';
    if (fnmatch("+([0-9])?(.+([0-9]))?(.+([0-9]))", number, FNM_EXTMATCH) != 0 ||
        strcspn(number, ".") > strlen("9999"))
        return fail(failure, "'%s' is no version; %s", text, example);
    if (version_part(number, 0) < OLDEST_BRANCH)
        return fail(failure, "'%s' is too low, perhaps a release of CUDA; %s (nvidia-smi shows it)",
                    text, example);
    *version = number;
    return true;
}

const char *other_driver_install(struct simulation *stack, const char *version)
{
    const char *driver = NULL;
    EACH (load, stack->loads) {
        const struct library *library = catalog_find(text_or(load->requested, load->path));
        if (!library || library->family != FAMILY_DRIVER ||
            (load->path && origin_identify(&(struct origins){0}, load->path).stub))
            continue;
        load->path = text_format("%s.so.%s", library->stem, version);
        load->error = NULL;
        driver = library_same_stem(load->path, "libcuda.so") ? load->path : driver;
    }
    if (driver || link_model_find(stack->map, "libcuda.so.1"))
        return driver;
    /* A build for the CPU asks for none, but the advice for it depends on the driver. */
    driver = text_format("libcuda.so.%s", version);
    *LIST_ADD(stack->loads) =
        (struct predicted_load){"libcuda.so.1", stack->job->exe, .path = driver};
    return driver;
}

void other_driver_forget_own(struct system *system, bool gpu_too)
{
    system->kernel_module = NULL;
    if (!gpu_too)
        return;
    system->gpus.count = 0;
    system->cards = 0;
    system->bus_known = system->device = system->device_denied = system->amd_device = false;
    system->nouveau = system->wsl = system->jetson = false;
}
