#include "report/diagnose/fixes/toolchain.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/change.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/fixes/system_packages.h"
#include "report/knowledge/builders.h"
#include "report/knowledge/installers.h"
#include "report/knowledge/system_libraries.h"
#include "report/knowledge/wheels.h"
#include "tracer/toolchain/build_tools.h"

struct cure {
    const struct examination *exam;
    const struct build *build;
    const struct python *python; /* may be NULL */
    const char *site;            /* likewise */
    struct paste paste;
    text_list wheels, conda; /* to be installed, each in one command */
};

static bool system_install(struct cure *cure, const char *phrase, distribution_packages packages)
{
    enum distribution distribution = distribution_find(&cure->exam->facts->system.distribution);
    if (distribution == DISTRIBUTION_COUNT || !packages[distribution])
        return false;
    texts_add_once(&cure->paste.phrases, phrase);
    step_list steps = system_packages_steps(distribution, packages[distribution]);
    EACH (step, steps)
        paste_run(&cure->paste, *step);
    return true;
}

static bool has_conda(const struct cure *cure)
{
    return cure->site && installer_find(cure->python->manager)->conda.install;
}

static bool has_toolkit_wheels(const struct cure *cure)
{
    return cure->site && version_compare(cure->build->cuda, FIRST_CUDA_WITH_NVCC_WHEEL) >= 0;
}

/* Gives the folder in which those wheels make up a toolkit. */
static const char *toolkit_wheel_add(struct cure *cure, const char *extras)
{
    texts_add_once(&cure->wheels, text_format(WHEEL_WHOLE_TOOLKIT "[%s]==%s.*", extras,
                                              version_cut(cure->build->cuda, 2)));
    return text_format("%s/nvidia/cu%d", cure->site, version_part(cure->build->cuda, 0));
}

static void conda_cuda_add(struct cure *cure, const char *package)
{
    texts_add_once(&cure->conda, package);
    if (cure->build->cuda)
        texts_add_once(&cure->conda,
                       text_format("cuda-version=%s", version_cut(cure->build->cuda, 2)));
}

static void environment_on_path(struct cure *cure)
{
    const char *folder = path_join(cure->python->prefix, "bin");
    text_list path = texts_split(process_variable(cure->exam->process, "PATH"), ":");
    if (!texts_have(&path, folder))
        paste_prepend(&cure->paste, "PATH", folder);
}

static bool program_install(struct cure *cure, enum build_tool tool)
{
    if (tool == TOOL_NINJA && cure->site) {
        texts_add_once(&cure->wheels, "ninja");
    } else if (tool <= TOOL_CXX && has_conda(cure)) {
        texts_add_once(&cure->conda, tool == TOOL_C ? "gcc" : "gxx");
    } else if (tool == TOOL_C) {
        return system_install(cure, "install a C compiler",
                              (distribution_packages){"gcc libc6-dev", "gcc", "gcc", "gcc"});
    } else {
        return tool == TOOL_CXX &&
               system_install(cure, "install a C++ compiler",
                              (distribution_packages){"g++", "gcc-c++", "gcc-c++", "gcc"});
    }
    texts_add_once(&cure->paste.phrases,
                   tool == TOOL_NINJA ? "install ninja" : "install a compiler");
    environment_on_path(cure);
    return true;
}

static bool program_cure(struct cure *cure, const struct build_need *need)
{
    enum build_tool tool = build_tool_of(need->name);
    if (!need->have)
        return program_install(cure, tool);
    const char *variable = tool == TOOL_C ? "CC" : "CXX";
    if (tool > TOOL_CXX || text_equal(need->name, path_base(need->have))) {
        texts_add_once(&cure->paste.phrases, text_format("put %s on PATH", path_base(need->have)));
        const char *folder = path_folder(need->have);
        const char *path = process_variable(cure->exam->process, "PATH");
        /* In front, the system's folder would hide the environment's own python. */
        if (text_equal(folder, "/usr/bin") && path && *path)
            paste_set(&cure->paste, "PATH", text_format("%s:%s", path, folder));
        else
            paste_prepend(&cure->paste, "PATH", folder);
        return true;
    }
    texts_add_once(&cure->paste.phrases, "name the compiler that is installed");
    paste_set(&cure->paste, variable, need->have);
    if (build_tool_of(text_or(cure->build->program, "")) == TOOL_NVCC)
        paste_set(&cure->paste, "NVCC_CCBIN", need->have);
    return true;
}

static bool nvcc_cure(struct cure *cure, const struct build_need *need)
{
    const char *root = need->have;
    bool can_install =
        !need->least_release || version_compare(cure->build->cuda, need->least_release) >= 0;
    if (!root && can_install && has_toolkit_wheels(cure)) {
        root = toolkit_wheel_add(cure, "nvcc,cccl");
    } else if (!root && can_install && has_conda(cure) &&
               version_part(cure->build->cuda, 0) >= FIRST_CUDA_WITH_CONDA_NVCC) {
        conda_cuda_add(cure, CONDA_NVCC);
        root = cure->python->prefix;
    } else if (!root) {
        return false;
    }
    texts_add(&cure->paste.phrases, need->have ? "point CUDA_HOME at that nvcc" : "install nvcc");
    paste_set(&cure->paste, "CUDA_HOME", root);
    if (!cure->build->builder || !need->looked.count)
        paste_prepend(&cure->paste, "PATH", path_join(root, "bin"));
    return true;
}

static bool python_header_cure(struct cure *cure, const struct build_need *need)
{
    const char *folder = need->looked.count ? path_base(need->looked.items[0]) : "python3";
    const char *python = text_slice(folder, strspn(folder, "python0123456789."));
    return system_install(
        cure, "install Python's headers",
        (distribution_packages){text_format("%s-dev", python), text_format("%s-devel", python),
                                text_format("%s-devel", text_replace(python, ".", "")), NULL});
}

static bool header_cure(struct cure *cure, const struct build_need *need)
{
    const struct cuda_header *header = cuda_header_find(need->name);
    const char *folder = need->have;
    if (text_equal(need->name, "Python.h"))
        return python_header_cure(cure, need);
    if (header_is_of_c_library(need->name))
        return system_install(
            cure, "install the C library's headers",
            (distribution_packages){"libc6-dev", "glibc-devel", "glibc-devel", "glibc"});
    if (!folder && (!header || !cure->site || !cure->build->cuda))
        return false;
    if (!folder && has_toolkit_wheels(cure)) {
        folder = path_join(toolkit_wheel_add(cure, header->extra), "include");
        if (text_equal(header->extra, "cccl"))
            paste_prepend(&cure->paste, "CPATH", path_join(folder, "cccl"));
    } else if (!folder) {
        /* Only the parts that are named after CUDA itself have its version. */
        const char *pin = text_has(header->wheel, "-cuda-")
                              ? text_format("==%s.*", version_cut(cure->build->cuda, 2))
                              : "";
        texts_add_once(&cure->wheels, text_format("%s-cu%d%s", header->wheel,
                                                  version_part(cure->build->cuda, 0), pin));
        folder = text_format("%s/nvidia/%s/include", cure->site,
                             text_replace(header->wheel + strlen("nvidia-"), "-", "_"));
    }
    texts_add_once(&cure->paste.phrases,
                   need->have ? "show the compiler where the header is" : "install CUDA's headers");
    paste_prepend(&cure->paste, "CPATH", folder);
    return true;
}

static bool library_cure(struct cure *cure, const struct build_need *need)
{
    if (!need->have)
        return false;
    const char *folder = text_equal(path_base(need->have), need->name)
                             ? path_folder(need->have)
                             : paste_link(&cure->paste, cure->build->cuda, need->have, need->name);
    texts_add_once(&cure->paste.phrases, "give the linker the names that it looks for");
    paste_prepend(&cure->paste, "LIBRARY_PATH", folder);
    return true;
}

static const char *advice_in_words(const struct build *build, const struct build_need *need)
{
    const char *release = text_or(need->least_release, version_cut(build->cuda, 2));
    if (need->kind == NEED_NVCC)
        return text_format("Install NVIDIA's CUDA toolkit%s, and set CUDA_HOME to its folder. On a "
                           "cluster, load its module; in a container, take a -devel image.",
                           release ? text_format(" %s", release) : "");
    if (need->kind == NEED_PROGRAM)
        return text_format("Install %s, and have it on PATH.", path_base(need->name));
    return text_format("Install the development package that holds %s.", need->name);
}

static void installs_put_first(struct cure *cure)
{
    const step_list parts[] = {
        change_steps(cure->exam, &(struct change){cure->site, .conda = cure->conda}),
        change_steps(cure->exam, &(struct change){cure->site, .install = cure->wheels}),
        cure->paste.commands,
    };
    cure->paste.commands = (step_list){0};
    for (size_t i = 0; i < COUNT(parts); i++)
        EACH (step, parts[i])
            paste_run(&cure->paste, *step);
}

void toolchain_advise(struct finding *finding, const struct examination *exam,
                      const struct build *build)
{
    static bool (*const cures[])(struct cure *, const struct build_need *) = {
        [NEED_PROGRAM] = program_cure,
        [NEED_NVCC] = nvcc_cure,
        [NEED_HEADER] = header_cure,
        [NEED_LIBRARY] = library_cure,
    };
    struct cure cure = {exam, build, facts_python(exam->facts, NULL), .paste = {.exam = exam}};
    cure.site = cure.python && cure.python->sites.count ? cure.python->sites.items[0] : NULL;
    EACH (need, build->needs) {
        if (cures[need->kind](&cure, need))
            continue;
        if (need == build->needs.items) {
            fix_add(finding, advice_in_words(build, need));
            return;
        }
        finding_say(finding, "", "The fix cannot supply %s.", need->name);
    }
    installs_put_first(&cure);
    paste_advise(&cure.paste, finding);
}
