#include "report/machine/system.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/version.h"
#include "report/knowledge/gpus.h"
#include "report/packages/job.h"

enum { DEEPEST_INCLUDE = 4 };

static const char *read_below(const char *root, const char *path)
{
    return disk_read(path_join(root, path));
}

/* The value of a "name : value" line. */
static const char *line_value(const char *text, const char *name)
{
    const char *value = text_between(text_between(text, name, "\n"), ":", "\n");
    return value ? text_trim(value) : NULL;
}

static void processor_read(struct system *system, const char *root)
{
    static const char *const notable[] = {"sse4_1",  "sse4_2", "avx",     "avx2", "fma",
                                          "avx512f", "asimd",  "atomics", "sve",  NULL};
    const char *text = read_below(root, "proc/cpuinfo");
    system->processor = line_value(text, "model name");
    text_list flags =
        texts_split(text_or(line_value(text, "\nflags"), line_value(text, "\nFeatures")), " ");
    EACH (flag, flags)
        if (text_index(notable, *flag) >= 0)
            texts_add(&system->instructions, *flag);
}

/* "NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.104.05  Sat Aug 19 ..." */
static const char *kernel_module_version(const char *root)
{
    text_list words = texts_split(text_or(read_below(root, "proc/driver/nvidia/version"),
                                          read_below(root, "sys/module/nvidia/version")),
                                  " \n");
    EACH (word, words)
        if (version_part(*word, 0) >= 300 && version_part(*word, 1) >= 0)
            return *word;
    return NULL;
}

/* A scheduler forbids the GPUs of other jobs, so one file that opens is enough. A file's mode gives
 * EACCES, and the device cgroup gives EPERM. */
static void refusal_note(struct system *system, const text_list *nodes)
{
    int error = 0;
    EACH (node, *nodes) {
        if (access(*node, R_OK | W_OK) == 0)
            return;
        error = errno;
    }
    system->device_denied |= error != 0;
    system->device_forbidden |= error == EPERM;
}

static void gpus_read(struct system *system, const char *root)
{
    text_list files = disk_glob(root, "proc/driver/nvidia/gpus/*/information");
    EACH (file, files) {
        const char *name = line_value(disk_read(*file), "Model");
        unsigned sm = 0;
        bool known = name && gpu_parse(name, &sm, &(struct failure){0});
        *LIST_ADD(system->gpus) = (struct gpu){name, known ? sm : 0};
    }

    text_list devices = disk_glob(root, "sys/bus/pci/devices/*");
    system->bus_known = devices.count > 0;
    EACH (device, devices)
        system->cards += text_starts(read_below(*device, "vendor"), "0x10de") &&
                         text_starts(read_below(*device, "class"), "0x03");

    static const char *const nodes[] = {"dev/nvidia[0-9]*", "dev/dxg", "dev/nvhost-gpu",
                                        "dev/nvgpu"};
    for (size_t i = 0; i < COUNT(nodes); i++) {
        text_list found = disk_glob(root, nodes[i]);
        system->device |= found.count > 0;
        refusal_note(system, &found);
    }
    text_list control = disk_glob(root, "dev/nvidiactl");
    refusal_note(system, &control);
}

/* A sandbox may show the driver's version and devices, and no modules at all. */
static void uvm_read(struct system *system, const char *root)
{
    const char *modules = text_format("\n%s", text_or(read_below(root, "proc/modules"), ""));
    bool listed = text_has(modules, "\nnvidia ") || disk_has(path_join(root, "sys/module/nvidia"));
    bool loaded =
        text_has(modules, "\nnvidia_uvm ") || disk_has(path_join(root, "sys/module/nvidia_uvm"));
    bool node = disk_has(path_join(root, "dev/nvidia-uvm"));
    system->uvm_unloaded = !loaded && (listed || (system->kernel_module && !node));
    system->uvm_without_device = loaded && !node;
}

static void cache_folders_read(text_list *folders, const char *root, const char *file, int depth)
{
    text_list lines = texts_split(disk_read(file), "\n");
    EACH (raw, lines) {
        const char *line = text_trim(text_slice(*raw, strcspn(*raw, "#")));
        if (line[0] == '/')
            texts_add_once(folders, path_tidy(line));
        if (!text_starts(line, "include") || depth == DEEPEST_INCLUDE)
            continue;
        const char *pattern = text_trim(line + strlen("include"));
        text_list included = pattern[0] == '/' ? disk_glob(root, pattern + 1)
                                               : disk_glob(path_folder(file), pattern);
        EACH (next, included)
            cache_folders_read(folders, root, *next, depth + 1);
    }
}

static void distribution_read(struct system *system, const char *root)
{
    const char *text = text_format("\n%s", text_or(read_below(root, "etc/os-release"), ""));
    system->distribution =
        texts_split(text_format("%s %s", text_or(text_between(text, "\nID=", "\n"), ""),
                                text_or(text_between(text, "\nID_LIKE=", "\n"), "")),
                    " \"'");
}

void system_survey(struct system *system, const char *root)
{
    processor_read(system, root);
    system->kernel_module = kernel_module_version(root);
    gpus_read(system, root);
    distribution_read(system, root);
    system->amd_device = disk_has(path_join(root, "dev/kfd"));
    uvm_read(system, root);
    system->nouveau = disk_has(path_join(root, "sys/module/nouveau"));
    system->wsl =
        strcasestr(text_or(read_below(root, "proc/sys/kernel/osrelease"), ""), "microsoft");
    system->jetson = disk_has(path_join(root, "etc/nv_tegra_release"));
    system->container = disk_has(path_join(root, ".dockerenv")) ||
                        disk_has(path_join(root, "run/.containerenv")) ||
                        disk_has(path_join(root, ".singularity.d")) ||
                        disk_has(path_join(root, "run/secrets/kubernetes.io"));
    system->no_sudo =
        !job_find_program(&(struct job){.cwd = "/", .variables = settings_own()}, "sudo");
    system->cudatrace = disk_real_path("/proc/self/exe");
    cache_folders_read(&system->cache_folders, root, path_join(root, "etc/ld.so.conf"), 0);
}
