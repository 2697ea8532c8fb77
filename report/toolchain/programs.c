#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/inspect/tool_release.h"
#include "report/knowledge/gpus.h"
#include "report/toolchain/search.h"

static const char default_toolkit[] = "/usr/local/cuda";

static const struct compiler_names {
    const char *any, *variable;
    const char *usual;  /* what builders try if the variable is not set */
    const char *others; /* patterns for the names under which conda and Debian also have one */
} compilers[] = {
    [TOOL_C] = {"cc", "CC", "gcc clang", "gcc clang *-conda-linux-gnu-gcc gcc-[0-9]*"},
    [TOOL_CXX] = {"c++", "CXX", "g++ c++", "g++ clang++ *-conda-linux-gnu-g++ g++-[0-9]*"},
};

/* An environment that is used without being activated has its programs off PATH. */
static const char *substitute_find(const struct build_search *search, const char *patterns)
{
    text_list folders = {0}, names = texts_split(patterns, " ");
    EACH (python, search->facts->pythons)
        texts_add(&folders, path_join(python->prefix, "bin"));
    build_folders_add(&folders, &search->job, "PATH");
    texts_add_once(&folders, "/usr/bin");
    EACH (name, names)
        EACH (folder, folders) {
            text_list found = disk_glob(*folder, *name);
            if (found.count)
                return found.items[found.count - 1];
        }
    return NULL;
}

void build_search_program(const struct build_search *search, const char *name)
{
    enum build_tool tool = build_tool_of(name);
    const struct compiler_names *kind =
        tool == TOOL_C || tool == TOOL_CXX ? &compilers[tool] : NULL;
    text_list tried = {0};
    if (kind && text_equal(name, kind->any)) {
        const char *set = settings_get(&search->job.variables, kind->variable);
        tried = texts_split(set && *set ? set : kind->usual, " ");
    }
    EACH (each, tried)
        if (job_find_program(&search->job, *each))
            return;
    if (!tried.count && job_find_program(&search->job, name))
        return;
    struct build_need *need =
        build_need_add(search, NEED_PROGRAM, tried.count ? tried.items[0] : name, NULL);
    if (need)
        need->have = substitute_find(search, kind ? kind->others : path_base(name));
}

text_list build_search_roots(const struct build_search *search)
{
    text_list roots = {0};
    EACH (python, search->facts->pythons) {
        EACH (site, python->sites) {
            text_list wheels = disk_glob(*site, "nvidia/*");
            EACH (wheel, wheels)
                texts_add(&roots, *wheel);
        }
        texts_add(&roots, python->prefix);
    }
    const char *on_path = disk_real_path(job_find_program(&search->job, "nvcc"));
    texts_add_once(&roots, on_path ? path_folder(path_folder(on_path)) : NULL);
    text_list numbered = disk_glob(path_folder(default_toolkit), "cuda*");
    EACH (root, numbered)
        texts_add_once(&roots, *root);
    EACH (copy, search->facts->copies)
        if (copy->origin != ORIGIN_WHEEL && copy->origin != ORIGIN_SYSTEM)
            texts_add_once(&roots, copy->installation);
    return roots;
}

static const char *nvcc_of(const char *root)
{
    const char *nvcc = path_join(root, "bin/nvcc");
    return disk_has(nvcc) ? nvcc : NULL;
}

/* Frameworks refuse an nvcc of another major release than their own. */
static const char *toolkit_that_serves(const struct build_search *search, const char *least)
{
    const char *cuda = search->build->cuda;
    text_list roots = build_search_roots(search);
    EACH (root, roots) {
        const char *release = nvcc_of(*root) ? tool_release(nvcc_of(*root)) : NULL;
        if (release ? (!cuda || version_part(release, 0) == version_part(cuda, 0)) &&
                          (!least || version_compare(release, least) >= 0)
                    : nvcc_of(*root) && !least)
            return *root;
    }
    return NULL;
}

const char *usual_toolkit(const struct job *job)
{
    const char *named = text_or(settings_get(&job->variables, "CUDA_HOME"),
                                settings_get(&job->variables, "CUDA_PATH"));
    if (named && *named)
        return path_tidy(path_join(job->cwd, named));
    const char *on_path = job_find_program(job, "nvcc");
    return on_path ? path_folder(path_folder(on_path)) : default_toolkit;
}

static struct build_need *nvcc_need_add(const struct build_search *search, const char *root,
                                        const char *least)
{
    struct build_need *need = build_need_add(search, NEED_NVCC, "nvcc", NULL);
    if (need) {
        texts_add_once(&need->looked, root);
        need->have = toolkit_that_serves(search, least);
    }
    return need;
}

const char *build_search_nvcc(const struct build_search *search, const char *nvcc)
{
    const char *root = !nvcc               ? usual_toolkit(&search->job)
                       : strchr(nvcc, '/') ? path_folder(path_folder(nvcc))
                                           : NULL;
    if (!nvcc && nvcc_of(root))
        return root;
    const struct build_need *need = nvcc_need_add(search, root, NULL);
    return need ? need->have : NULL;
}

void build_search_nvcc_release(const struct build_search *search, const char *nvcc, unsigned sm)
{
    const struct gpu_generation *generation = gpu_generation_find(sm);
    const char *release = generation ? tool_release(nvcc) : NULL;
    if (!release || version_compare(release, generation->first_toolkit) >= 0)
        return;
    struct build_need *need =
        nvcc_need_add(search, path_folder(path_folder(nvcc)), generation->first_toolkit);
    if (need) {
        need->release = release;
        need->least_release = generation->first_toolkit;
    }
}
