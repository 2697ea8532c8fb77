#include "preload/gpu/driver.h"

#include "preload/gpu/intern.h"
#include "preload/loader/symbols.h"
#include "preload/record/process.h"
#include "preload/record/trace.h"

enum { DEVICES_MAX = 64 };

static struct {
    atomic_bool asking, known;
    _Atomic unsigned devices[DEVICES_MAX], kinds[GPU_KINDS_MAX];
} gpus;

void driver_open(struct driver *driver, const struct object *object)
{
#define DRIVER_RESOLVE(name, ...) driver->name = symbol_defined(object, #name, NULL);
    DRIVER_QUERIES(DRIVER_RESOLVE)
    driver->path = intern_string(object->path);
}

void driver_note_version(struct driver *driver, int version)
{
    /* Libraries ask before each launch, and identifying the process takes a system call. */
    if (driver->announced_by && driver->announced_by == process_known_pid())
        return;
    int pid = process_identify();
    if (atomic_exchange(&driver->announced_by, pid) == pid)
        return;
    struct line line;
    trace_begin(&line, EVENT_DRIVER);
    line_string(&line, "lib", driver->path);
    line_number(&line, "api", version);
    trace_write(&line);
}

void driver_ask_version(struct driver *driver)
{
    int version = 0;
    if (driver->announced_by != process_identify() && driver->cuDriverGetVersion &&
        driver->cuDriverGetVersion(&version) == 0)
        driver_note_version(driver, version);
}

static void remember(int device, unsigned sm)
{
    if (device >= 0 && device < DEVICES_MAX)
        gpus.devices[device] = sm;
    for (size_t kind = 0; kind < GPU_KINDS_MAX; kind++) {
        unsigned held = 0;
        if (atomic_compare_exchange_strong(&gpus.kinds[kind], &held, sm) || held == sm)
            return;
    }
}

static void ask_device(const struct driver *driver, int ordinal, bool announce)
{
    int device = ordinal, major = 0, minor = 0;
    if ((driver->cuDeviceGet && driver->cuDeviceGet(&device, ordinal)) ||
        driver->cuDeviceGetAttribute(&major, ATTRIBUTE_MAJOR, device) ||
        driver->cuDeviceGetAttribute(&minor, ATTRIBUTE_MINOR, device))
        return;
    remember(device, (unsigned)(major * 10 + minor));
    if (!announce)
        return;

    char name[128] = "";
    bool named = driver->cuDeviceGetName && !driver->cuDeviceGetName(name, sizeof name - 1, device);
    struct line line;
    trace_begin(&line, EVENT_GPU);
    line_number(&line, "device", ordinal);
    line_string(&line, "name", named ? name : NULL);
    line_number(&line, "sm", major * 10 + minor);
    trace_write(&line);
}

/* Threads that start together each ask, since none may wait for another here; one of them writes.
 */
void driver_ask_gpus(struct driver *driver)
{
    int count = 0;
    if (gpus.known || !driver->cuDeviceGetCount || !driver->cuDeviceGetAttribute ||
        driver->cuDeviceGetCount(&count))
        return;
    driver_ask_version(driver);
    bool first = !atomic_exchange(&gpus.asking, true);
    for (int ordinal = 0; ordinal < count && ordinal < DEVICES_MAX; ordinal++)
        ask_device(driver, ordinal, first);
    gpus.known = true;
}

unsigned driver_device_sm(int device)
{
    return device >= 0 && device < DEVICES_MAX ? gpus.devices[device] : 0;
}

unsigned driver_current_sm(const struct driver *driver)
{
    if (!gpus.kinds[1])
        return gpus.kinds[0];
    /* Asking for the device with no context would leave an error in the driver's own log. */
    void *context = NULL;
    int device = 0;
    bool known = driver->cuCtxGetCurrent && !driver->cuCtxGetCurrent(&context) && context &&
                 driver->cuCtxGetDevice && !driver->cuCtxGetDevice(&device);
    return known ? driver_device_sm(device) : 0;
}

/* With no context current, one would have to be made. */
bool driver_ask_memory(const struct driver *driver, size_t *free_bytes, size_t *total_bytes)
{
    void *context = NULL;
    return gpus.known && driver->cuMemGetInfo_v2 && driver->cuCtxGetCurrent &&
           !driver->cuCtxGetCurrent(&context) && context &&
           !driver->cuMemGetInfo_v2(free_bytes, total_bytes);
}

unsigned driver_kind_sm(size_t kind)
{
    return gpus.kinds[kind];
}

bool driver_loads_eagerly(const struct driver *driver)
{
    int mode = 0;
    return driver->cuModuleGetLoadingMode && !driver->cuModuleGetLoadingMode(&mode) &&
           mode == LOADING_EAGER;
}

void driver_after_fork(void)
{
    gpus.asking = gpus.known = false;
}
