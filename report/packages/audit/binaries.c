/* Packages that were compiled for another Python or NumPy than the one that is installed. */
#include <string.h>

#include "report/base/parallel.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/package_files.h"
#include "report/knowledge/wheels.h"
#include "report/packages/audit/checks.h"
#include "report/packages/numpy_abi.h"

/* "cp310-cp310-manylinux_2_28_x86_64" serves one release, and "cp39-abi3-..." all later ones. */
static bool tag_excludes(const char *tag, const char *release)
{
    if (!release || !text_starts(tag, "cp3"))
        return false;
    int built = version_part(tag + strlen("cp3"), 0), running = version_part(release, 1);
    return text_has(tag, "-cp3") ? built != running : text_has(tag, "-abi3") && built > running;
}

/* Some wheels bear one release's tag and hold modules for several. */
static struct conflict other_python_find(const struct audit *audit, struct installed *installed)
{
    const char *own =
        text_format(".cpython-%s", text_replace(text_or(audit->release, ""), ".", ""));
    const char *module = NULL;
    EACH (file, installed->compiled) {
        const char *name = path_base(file->path);
        if (text_has(name, own))
            return (struct conflict){0};
        if (!module && (text_has(name, ".cpython-") || text_has(name, ".abi3")))
            module = file->path;
    }
    if (!module || !tag_excludes(installed_package(installed).tag, audit->release))
        return (struct conflict){0};
    return (struct conflict){CONFLICT_OTHER_PYTHON, .provider = party_of_installed(installed),
                             .name = file_bare_name(module), .file = module};
}

/* Searching every library's constants would take seconds, and few of them call Python at all. */
static const struct symbols *python_binary_read(const struct installed *installed, const char *path)
{
    const char *name = path_base(path);
    if ((text_starts(name, "lib") && !text_has(name, "py") && !text_has(name, ".abi3")) ||
        path_is_beside_code(path_below(path, installed->package.site)))
        return NULL;
    return symbols_read(path);
}

/* Any pybind11 module may hold code for arrays that its package never reaches, as Triton's does. */
static struct conflict old_numpy_find(struct installed *installed, struct installed *numpy)
{
    bool lazy_counts = installed_requires(installed, "numpy");
    EACH (file, installed->compiled) {
        enum numpy_use use = numpy_1_use_of(python_binary_read(installed, file->path));
        if (use == NUMPY_1_AT_IMPORT || (use == NUMPY_1_ON_DEMAND && lazy_counts))
            return (struct conflict){CONFLICT_BINARY, party_of_installed(installed),
                                     party_of_installed(numpy), .file = file->path, .wanted = "<2"};
    }
    return (struct conflict){0};
}

struct search {
    const struct audit *audit;
    struct installed *numpy;  /* NULL unless it is 2 or later */
    struct conflict *results; /* one for each package */
};

static void package_examine(size_t index, void *data)
{
    const struct search *search = data;
    struct installed *installed = search->audit->packages.items[index];
    struct conflict conflict = other_python_find(search->audit, installed);
    if (!conflict.kind && search->numpy && installed != search->numpy &&
        !wheel_holds_gpu_tools(installed->package.name))
        conflict = old_numpy_find(installed, search->numpy);
    search->results[index] = conflict;
}

conflict_list audit_binaries(const struct audit *audit)
{
    size_t count = audit->packages.count;
    struct search search = {audit, .results = memory_alloc(count * sizeof(struct conflict))};
    EACH (each, audit->packages) {
        installed_compiled(*each); /* which may add to the package, as no thread may */
        if (text_equal((*each)->package.name, "numpy") &&
            version_part((*each)->package.version, 0) >= 2)
            search.numpy = *each;
    }
    parallel_run(count, package_examine, &search);
    conflict_list found = {0};
    for (size_t i = 0; i < count; i++)
        if (search.results[i].kind)
            *LIST_ADD(found) = search.results[i];
    return found;
}
