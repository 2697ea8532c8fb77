#include <dlfcn.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/watchdog.h"
#include "report/machine/state/processes.h"
#include "report/machine/state/survey.h"

enum { MOST_GPUS = 64, MOST_PROCESSES = 512, MOST_OCCUPANTS = 4, UUID_BYTES = 96 };
enum { NVML_MODE_PROHIBITED = 2 };

/* As nvmlMemory_t and nvmlProcessInfo_v2_t. A size that the driver withholds has all its bits set.
 */
struct nvml_memory {
    uint64_t total, free, used;
};
struct nvml_process {
    unsigned pid;
    uint64_t bytes;
    unsigned gpu_instance, compute_instance;
};

struct asking {
    void *nvml;
    bool container;
    int64_t failed_us;
};

static int larger_first(const void *a, const void *b)
{
    const struct occupant *x = a, *y = b;
    return (x->bytes < y->bytes) - (x->bytes > y->bytes);
}

/* A pid of the host may be another process's in a container. */
static bool is_ours_to_see(const struct asking *asking, unsigned pid)
{
    return !asking->container ||
           text_has(disk_read(text_format("/proc/%u/maps", pid)), "/libcuda.so");
}

static void occupants_add(struct gpu_use *gpu, const struct asking *asking, void *device,
                          const char *function, struct map *seen)
{
    int (*list)(void *, unsigned *, struct nvml_process *) = dlsym(asking->nvml, function);
    struct nvml_process *processes = memory_alloc(MOST_PROCESSES * sizeof *processes);
    unsigned count = MOST_PROCESSES;
    if (!list || list(device, &count, processes) != 0)
        return;
    for (unsigned i = 0; i < count && i < MOST_PROCESSES; i++) {
        unsigned pid = processes[i].pid;
        struct occupant occupant = {
            .pid = pid, .bytes = processes[i].bytes > INT64_MAX ? 0 : (int64_t)processes[i].bytes};
        if (!map_add_once(seen, text_format("%u", pid)))
            continue;
        if (!is_ours_to_see(asking, pid) ||
            occupant_describe(&occupant, (int)pid, asking->failed_us))
            *LIST_ADD(gpu->occupants) = occupant;
        else
            gpu->used -= occupant.bytes < gpu->used ? occupant.bytes : gpu->used;
    }
}

static struct gpu_use gpu_survey(const struct asking *asking, void *device)
{
    int (*get_memory)(void *, struct nvml_memory *) =
        dlsym(asking->nvml, "nvmlDeviceGetMemoryInfo");
    int (*get_mode)(void *, int *) = dlsym(asking->nvml, "nvmlDeviceGetComputeMode");
    int (*get_uuid)(void *, char *, unsigned) = dlsym(asking->nvml, "nvmlDeviceGetUUID");
    struct gpu_use gpu = {0};
    struct nvml_memory memory;
    if (get_memory && get_memory(device, &memory) == 0) {
        gpu.total = (int64_t)memory.total;
        gpu.used = (int64_t)memory.used;
    }
    int mode = 0;
    if (get_mode && get_mode(device, &mode) == 0 && mode)
        gpu.mode = mode == NVML_MODE_PROHIBITED ? COMPUTE_PROHIBITED : COMPUTE_EXCLUSIVE;
    char uuid[UUID_BYTES + 1] = "";
    if (get_uuid && get_uuid(device, uuid, UUID_BYTES) == 0)
        gpu.uuid = text_copy(uuid);
    struct map seen = {0}; /* a process can be in both lists */
    occupants_add(&gpu, asking, device, "nvmlDeviceGetComputeRunningProcesses_v3", &seen);
    occupants_add(&gpu, asking, device, "nvmlDeviceGetGraphicsRunningProcesses_v3", &seen);
    LIST_SORT(gpu.occupants, larger_first);
    if (gpu.occupants.count > MOST_OCCUPANTS)
        gpu.occupants.count = MOST_OCCUPANTS;
    return gpu;
}

void state_survey_gpus(struct host_state *state, bool container, int64_t failed_us)
{
    struct asking asking = {watchdog_admit("NVML") ? dlopen("libnvidia-ml.so.1", RTLD_NOW) : NULL,
                            container, failed_us};
    if (!asking.nvml)
        return;
    int (*start)(void) = dlsym(asking.nvml, "nvmlInit_v2");
    int (*get_count)(unsigned *) = dlsym(asking.nvml, "nvmlDeviceGetCount_v2");
    int (*get_device)(unsigned, void **) = dlsym(asking.nvml, "nvmlDeviceGetHandleByIndex_v2");
    unsigned count = 0;
    if (!start || !get_count || !get_device || start() != 0 || get_count(&count) != 0)
        return;
    for (unsigned i = 0; i < count && i < MOST_GPUS && watchdog_admit("NVML"); i++) {
        void *device;
        *LIST_ADD(state->gpus) =
            get_device(i, &device) == 0 ? gpu_survey(&asking, device) : (struct gpu_use){0};
    }
}

/* The module's major number differs from one boot to another. */
static bool uvm_is_misnumbered(const char *root)
{
    struct stat node;
    if (!disk_stat(path_join(root, "dev/nvidia-uvm"), &node) || !S_ISCHR(node.st_mode))
        return false;
    text_list lines = texts_split(disk_read(path_join(root, "proc/devices")), "\n");
    EACH (line, lines)
        if (text_ends(*line, " nvidia-uvm"))
            return strtoul(*line, NULL, 10) != major(node.st_rdev);
    return false;
}

void state_survey_devices(struct host_state *state, const char *root)
{
    state->nvswitch = disk_glob(root, "proc/driver/nvidia-nvswitch/devices/*").count ||
                      disk_glob(root, "dev/nvidia-nvswitch[0-9]*").count;
    state->fabric_manager = state->nvswitch && process_is_running("nv-fabricmanage");
    state->infiniband = disk_glob(root, "dev/infiniband/uverbs*").count > 0;
    state->uvm_misnumbered = uvm_is_misnumbered(root);
}
