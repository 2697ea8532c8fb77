#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/inspect/tool_release.h"
#include "report/knowledge/compilers.h"
#include "report/machine/jit/survey.h"

static struct tool *tool_add(struct facts *facts, const char *name, const char *path)
{
    struct stat status;
    path = disk_real_path(path);
    if (!disk_stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    EACH (tool, facts->jit.tools)
        if (text_equal(tool->path, path))
            return tool;
    struct tool *tool = LIST_ADD(facts->jit.tools);
    *tool =
        (struct tool){name, path, .release = text_equal(name, "ptxas") ? tool_release(path) : NULL};
    return tool;
}

static void xla_add(struct facts *facts, const char *name, const char *path)
{
    struct tool *tool = tool_add(facts, name, path);
    if (tool)
        tool->for_xla = true;
}

static void root_add(struct facts *facts, const char *root, bool for_xla)
{
    static const char *const parts[][2] = {
        {"ptxas", "bin/ptxas"},
        {"libdevice", "nvvm/libdevice/libdevice.10.bc"},
    };
    for (size_t i = 0; root && *root && i < COUNT(parts); i++) {
        struct tool *tool = tool_add(facts, parts[i][0], path_join(root, parts[i][1]));
        if (tool) {
            tool->root = text_or(tool->root, root);
            tool->for_xla |= for_xla;
        }
    }
}

/* Every place that some release of XLA looks in, so that none is blamed wrongly. */
static void xla_seek(struct facts *facts, const struct job *job)
{
    static const char *const in_site[] = {"nvidia/cuda_nvcc", "nvidia/cu[0-9]*", "tensorflow/cuda",
                                          "tensorflow/python/platform/cuda", "jaxlib/cuda"};
    const char *flags = settings_get(&job->variables, "XLA_FLAGS");
    root_add(facts, text_between(flags, "--xla_gpu_cuda_data_dir=", " "), true);
    root_add(facts, settings_get(&job->variables, "CUDA_ROOT"), true);
    root_add(facts, "/usr/local/cuda", true);
    root_add(facts, "/opt/cuda", true);
    EACH (python, facts->pythons) {
        root_add(facts, python->prefix, true);
        EACH (site, python->sites)
            for (size_t i = 0; i < COUNT(in_site); i++) {
                text_list roots = disk_glob(*site, in_site[i]);
                EACH (root, roots)
                    root_add(facts, *root, true);
            }
    }
    xla_add(facts, "ptxas", job_find_program(job, "ptxas"));
    if (job->cwd)
        xla_add(facts, "libdevice", path_join(job->cwd, "libdevice.10.bc"));

    root_add(facts, settings_get(&job->variables, "CUDA_HOME"), false);
    root_add(facts, "/usr/lib/cuda", false);
    text_list installations = {0};
    EACH (copy, facts->copies)
        if (copy->origin != ORIGIN_WHEEL && texts_add_once(&installations, copy->installation))
            root_add(facts, copy->installation, false);
}

/* Triton takes the first of its ptxas programs that runs; newer releases bring several. */
static void triton_seek(struct facts *facts, const struct job *job)
{
    text_list paths = {0};
    const struct compiler *triton = compiler_find("triton");
    texts_add_once(&paths, settings_get(&job->variables, triton->ptxas_variable));
    EACH (python, facts->pythons)
        EACH (site, python->sites) {
            text_list own = disk_glob(*site, triton->own_ptxas);
            EACH (path, own)
                texts_add(&paths, *path);
        }
    EACH (path, paths) {
        struct tool *tool = tool_add(facts, "ptxas", *path);
        if (tool)
            tool->for_triton = true;
    }
}

void jit_survey_tools(struct facts *facts, const struct job *job)
{
    facts->jit.tools_sought = true;
    xla_seek(facts, job);
    triton_seek(facts, job);
}

void jit_survey_ptxas(struct facts *facts, const char *path)
{
    tool_add(facts, "ptxas", path);
}
