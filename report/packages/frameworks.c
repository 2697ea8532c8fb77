#include "report/packages/frameworks.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

static const char *lowest_allowed(const char *specifiers)
{
    text_list parts = texts_split(specifiers, ",");
    EACH (part, parts)
        if (strchr(">=~", **part))
            return version_cut(text_replace(*part + strspn(*part, ">=~"), ".*", ""), 2);
    return NULL;
}

static void build_from_requirements(struct package *package)
{
    EACH (line, package->requirements) {
        struct requirement needs = metadata_requirement(*line);
        if (text_starts(needs.name, library_package("libcudart.so")->pip) ||
            text_equal(needs.name, WHEEL_WHOLE_TOOLKIT))
            package->cuda = text_or(package->cuda, text_or(lowest_allowed(needs.specifiers),
                                                           metadata_cuda_in_name(needs.name)));
        if (text_starts(needs.name, library_package("libcudnn.so")->pip))
            package->cudnn = text_or(package->cudnn, lowest_allowed(needs.specifiers));
    }
}

/* conda builds against a cuDNN of its own, and keeps the requirements of PyPI's wheel. */
const char *framework_least_cudnn(const struct package *package)
{
    struct package required = {.requirements = package->requirements};
    if (!package->conda_name)
        build_from_requirements(&required);
    return required.cudnn;
}

static void build_from_table(struct package *package)
{
    const struct tested_build *build = framework_tested_build(package->name, package->version);
    if (build) {
        package->cuda = text_or(package->cuda, build->cuda);
        package->cudnn = text_or(package->cudnn, build->cudnn);
    }
}

/* Before its plugins, JAX said it in its version: "0.4.13+cuda12.cudnn89". */
static void build_from_version(struct package *package)
{
    const char *cuda = text_between(package->version, "+cuda", "."),
               *cudnn = text_between(package->version, ".cudnn", ".");
    if (cuda && strlen(cuda) >= 2)
        package->cuda = text_or(package->cuda, text_slice(cuda, 2));
    if (cudnn && *cudnn)
        package->cudnn = text_or(package->cudnn, text_slice(cudnn, 1));
}

static const char *build_source(const struct package *package)
{
    const char *file = framework_of_package(package->name)->build_file;
    return file ? disk_read(path_join(package->site, file)) : NULL;
}

bool framework_says_cuda(const struct package *package)
{
    const char *mark = framework_of_package(package->name)->gpu_mark;
    return mark && text_has(build_source(package), mark);
}

void framework_read_build(struct package *package)
{
    const struct framework *framework = framework_of_package(package->name);
    const char *source = build_source(package);
    /* A build without CUDA may require it all the same. */
    for (const char *const *mark = framework->cpu_marks; mark && *mark; mark++)
        package->cpu_only |= text_has(source, *mark);
    if (package->cpu_only)
        return;
    package->cuda = metadata_build_value(source, framework->cuda_key);
    package->cudnn =
        framework->cudnn_key ? metadata_build_value(source, framework->cudnn_key) : NULL;
    build_from_requirements(package);
    package->cuda = text_or(package->cuda, metadata_cuda_in_name(package->name));
    build_from_version(package);
    build_from_table(package);

    text_list patterns = texts_split(framework->gpu_files, " ");
    package->cpu_only = framework->steps && !package->cuda && !framework_says_cuda(package);
    EACH (pattern, patterns)
        package->cpu_only &= !disk_glob(package->site, *pattern).count;
}

static const struct framework *framework_in_site(const char *site, const char *path)
{
    if (!path_within(path, site))
        return NULL;
    const char *top = path + strlen(site);
    top += strspn(top, "/");
    return framework_of_folder(top, strcspn(top, "/"));
}

const struct package *framework_among(const python_list *pythons, const char *path)
{
    const struct package *found = NULL;
    const struct framework *framework = NULL;
    const char *site = NULL;
    EACH (python, *pythons)
        EACH (package, python->packages) {
            if (!text_equal(package->site, site))
                framework = framework_in_site(site = package->site, path);
            if (framework && (!found || (!found->cuda && package->cuda)) &&
                framework_of_package(package->name) == framework)
                found = package;
        }
    return found;
}

const char *framework_describe(const struct package *package)
{
    const struct framework *framework = framework_of_package(package->name);
    const char *name = framework ? framework->title : package->name;
    return package->version ? text_format("%s %s", name, package->version) : name;
}
