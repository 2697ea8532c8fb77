#include "report/diagnose/rules/analysis/mismatch.h"

#include <ctype.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/analysis/replacement.h"
#include "report/knowledge/frameworks.h"
#include "tracer/gpu/catalog.h"

static bool is_framework(const struct package *package)
{
    return package && framework_of_package(package->name);
}

bool package_is_for_amd(const struct package *package)
{
    return text_has(package_local_version(package), "rocm") || text_has(package->name, "rocm") ||
           text_has(package->conda_build, "rocm");
}

const struct package *mismatch_suspect(const struct examination *exam,
                                       const struct problem *problem)
{
    const char *file = problem->requester;
    const struct package *owner = facts_owner(exam->facts, file);
    bool bundled = is_framework(owner) || text_has(file, ".libs/");
    return catalog_find(file) && !bundled ? NULL : owner;
}

/* The digits that follow a word in a build's label: "2.6" of "cu12torch2.6cxx11abiTRUE". */
static const char *number_after(const char *label, const char *word)
{
    for (const char *at = label; at && (at = strstr(at, word)); at++) {
        const char *number = at + strlen(word);
        size_t length = strspn(number, "0123456789.");
        while (length && number[length - 1] == '.')
            length--;
        if (length && (at == label || !isalpha((unsigned char)at[-1])))
            return text_slice(number, length);
    }
    return NULL;
}

/* Its requirement, or failing that what its wheel's name says. */
static struct mismatch release_mismatch(const struct package *package, const struct package *host)
{
    const struct dependency *need = package_requirement(package, host->name);
    if (need && !need->extra && !package_meets(host, need->specifiers)) {
        const char *pin = need->specifiers;
        bool exact = text_starts(pin, "==") && !strchr(pin, ',');
        return (struct mismatch){MISMATCH_RELEASE, package, host,
                                 exact ? text_replace(pin + strlen("=="), ".*", "") : pin,
                                 .pin = pin};
    }
    const char *label = text_or(number_after(package_local_version(package), host->name),
                                number_after(text_between(package->source, "+", "-"), host->name));
    if (text_has(label, ".") && !version_within(host->version, text_format("==%s.*", label)))
        return (struct mismatch){MISMATCH_RELEASE, package, host, .wanted = label};
    return (struct mismatch){0};
}

/* conda keeps a framework's libraries in a package of their own, which nothing pins. */
static const struct package *host_of_file(const struct examination *exam, const char *file)
{
    const struct package *owner = facts_owner(exam->facts, file);
    package_selection all =
        owner && !is_framework(owner) ? facts_packages(exam->facts) : (package_selection){0};
    EACH (each, all)
        if (is_framework(*each) && path_within((*each)->site, owner->site) &&
            text_equal((*each)->version, owner->version) &&
            framework_has_library(framework_of_package((*each)->name), path_base(file)))
            return *each;
    return owner;
}

/* The owners of what the failed load links, frameworks first, and then the frameworks that the
 * package requires. */
static package_selection hosts_of(const struct examination *exam, const struct problem *problem,
                                  const struct package *package)
{
    package_selection linked = {0}, hosts = {0};
    if (problem->retrace)
        EACH (lookup, problem->retrace->lookups)
            if (lookup->found && !catalog_find(lookup->found) &&
                facts_owner(exam->facts, lookup->requester) == package)
                packages_add_once(&linked, host_of_file(exam, lookup->found));
    EACH (need, package->requires)
        if (!need->extra && need->version && framework_of_package(need->name))
            packages_add_once(&linked, facts_package(exam->facts, need->name, package));
    for (int frameworks = 1; frameworks >= 0; frameworks--)
        EACH (each, linked)
            if (*each != package && is_framework(*each) == frameworks)
                packages_add_once(&hosts, *each);
    return hosts;
}

/* Whatever else differs, the right release of the package is the cure. */
static struct mismatch release_or(struct mismatch otherwise)
{
    struct mismatch release = release_mismatch(otherwise.package, otherwise.host);
    return release.kind ? release : otherwise;
}

static bool has_own_cuda(const struct examination *exam, const struct package *framework,
                         const char *library)
{
    EACH (copy, exam->facts->copies)
        if (copy->state == ELF_OK && library_same_stem(copy->path, library) &&
            path_within(copy->real, framework->site) &&
            (!copy->cuda || version_part(copy->cuda, 0) == version_part(framework->cuda, 0)))
            return true;
    return false;
}

/* The one Python package whose library the file links, if its own package requires that one. A
 * framework's symbols are known by their names, so it is left out. */
static const struct package *sole_supplier(const struct examination *exam,
                                           const struct problem *problem,
                                           const struct package *package)
{
    package_selection suppliers = {0};
    if (problem->retrace)
        EACH (lookup, problem->retrace->lookups) {
            const struct package *owner = facts_owner(exam->facts, lookup->found);
            if (owner && text_equal(lookup->requester, problem->missing.needer) &&
                !is_framework(owner) && !catalog_find(lookup->found) &&
                text_equal(owner->site, package->site) && package_requirement(package, owner->name))
                packages_add_once(&suppliers, owner);
        }
    return suppliers.count == 1 ? suppliers.items[0] : NULL;
}

static struct mismatch symbol_mismatch(const struct examination *exam,
                                       const struct problem *problem, const struct package *package)
{
    const struct missing_symbol *missing = &problem->missing;
    const struct nearest_symbol *nearest = &missing->nearest;
    package_selection hosts = hosts_of(exam, problem, package);
    const struct library *provider = catalog_find(missing->provider);
    if (provider || catalog_find(nearest->file)) {
        /* The library could be upgraded, but for the framework that came with it. */
        EACH (host, hosts)
            if (provider && provider->family == FAMILY_TOOLKIT && (*host)->cuda &&
                path_within(path_tidy(missing->provider), (*host)->site) &&
                has_own_cuda(exam, *host, missing->provider))
                return release_or((struct mismatch){MISMATCH_NEWER_CUDA, package, .host = *host});
        return (struct mismatch){0};
    }
    if (!missing->symbol)
        return (struct mismatch){0};
    if (text_starts(missing->symbol + strspn(missing->symbol, "_"), "Py") && nearest->file)
        return (struct mismatch){MISMATCH_PYTHON, .package = package};

    const struct package *holder = host_of_file(exam, nearest->file);
    enum mismatch_kind kind = nearest->likeness == LIKE_BUT_ABI ? MISMATCH_ABI : MISMATCH_RELEASE;
    /* Packages copy each other's code, so a broken pin says more than a likeness does. */
    if (holder && holder != package && kind == MISMATCH_RELEASE &&
        !release_mismatch(package, holder).kind)
        EACH (host, hosts)
            if (release_mismatch(package, *host).kind)
                return release_mismatch(package, *host);
    if (holder && holder != package)
        return release_or((struct mismatch){kind, package, .host = holder});
    if (!holder && nearest->likeness >= LIKE_FUNCTION)
        return (struct mismatch){kind, .package = package};
    const struct framework *framework =
        framework_of_symbol_family(symbol_name_read(missing->symbol).family);
    EACH (host, hosts)
        if (framework && framework_of_package((*host)->name) == framework)
            return release_or((struct mismatch){MISMATCH_RELEASE, package, .host = *host});
    /* A function of its own is no other package's to supply. */
    EACH (host, hosts)
        if (!holder && release_mismatch(package, *host).kind)
            return release_mismatch(package, *host);
    /* A library may drop a function and leave nothing like it. */
    const struct package *supplier = holder ? NULL : sole_supplier(exam, problem, package);
    return supplier ? release_or((struct mismatch){MISMATCH_RELEASE, package, .host = supplier})
                    : (struct mismatch){0};
}

static bool is_amds(const char *name)
{
    const struct library *library = catalog_find(name);
    return library ? library->family == FAMILY_ROCM : text_has(path_base(name), "_hip.");
}

static struct mismatch cuda_mismatch(const struct problem *problem, const struct package *package,
                                     const struct package *host)
{
    const struct library *library = catalog_find(problem->name);
    struct release_range range = release_of_library(problem->name, NULL);
    struct library_name name;
    if (library->family == FAMILY_TOOLKIT && host->cuda &&
        !release_within(version_cut(host->cuda, 1), range))
        return (struct mismatch){MISMATCH_CUDA, package, host,
                                 .wanted = version_cut(range.last, 1)};
    if (library->family == FAMILY_CUDNN && host->cudnn &&
        library_name_parse(problem->name, &name) && *name.suffix &&
        version_part(name.suffix, 0) != version_part(host->cudnn, 0))
        return (struct mismatch){MISMATCH_CUDNN, package, host,
                                 .wanted = version_cut(name.suffix, 1)};
    return (struct mismatch){0};
}

/* The file is one that the host has in its other builds or releases. */
static struct mismatch host_file_mismatch(const struct examination *exam,
                                          const struct problem *problem,
                                          const struct package *package, const struct package *host)
{
    const char *name = path_base(problem->name);
    if (!is_framework(host) || !framework_has_library(framework_of_package(host->name), name) ||
        replacement_best(exam, problem))
        return (struct mismatch){0};
    EACH (file, host->lost_files)
        if (text_equal(path_base(*file), name))
            return (struct mismatch){0};
    enum mismatch_kind kind = is_amds(name)                           ? MISMATCH_FOR_AMD
                              : !text_has(name, "cuda") || host->cuda ? MISMATCH_RELEASE
                              : package_is_for_amd(host)              ? MISMATCH_FOR_NVIDIA
                                                                      : MISMATCH_GPU;
    struct mismatch mismatch = {kind, package, .host = host};
    return kind == MISMATCH_RELEASE ? release_or(mismatch) : mismatch;
}

/* Another package has the library under another release's name: libarrow.so.1900 for .1700. */
static struct mismatch soname_mismatch(const struct examination *exam,
                                       const struct problem *problem, const struct package *package)
{
    EACH (copy, exam->facts->copies) {
        const struct package *host = library_same_stem(copy->path, problem->name)
                                         ? facts_owner(exam->facts, copy->path)
                                         : NULL;
        if (host && host != package && package_requirement(package, host->name) &&
            !copy_is_private(copy) && !replacement_best(exam, problem))
            return release_or((struct mismatch){MISMATCH_RELEASE, package, .host = host});
    }
    return (struct mismatch){0};
}

/* It shares an environment with a framework, whose CUDA and cuDNN are what it gets. */
static struct mismatch neighbour_mismatch(const struct examination *exam,
                                          const struct problem *problem,
                                          const struct package *package)
{
    package_selection all = facts_packages(exam->facts);
    EACH (each, all) {
        if (!is_framework(*each) || !text_equal((*each)->site, package->site) ||
            framework_of_package((*each)->name) == framework_of_package(package->name))
            continue;
        struct mismatch mismatch = cuda_mismatch(problem, package, *each);
        const char *own = mismatch.kind == MISMATCH_CUDNN ? "libcudnn.so" : problem->name;
        mismatch.only_beside = true;
        if (mismatch.kind && has_own_cuda(exam, *each, own) && !replacement_best(exam, problem))
            return mismatch;
    }
    return (struct mismatch){0};
}

static struct mismatch library_mismatch(const struct examination *exam,
                                        const struct problem *problem,
                                        const struct package *package)
{
    const struct library *library = catalog_find(problem->name);
    package_selection hosts = hosts_of(exam, problem, package);
    EACH (host, hosts) {
        struct mismatch mismatch = library ? cuda_mismatch(problem, package, *host)
                                           : host_file_mismatch(exam, problem, package, *host);
        if (mismatch.kind)
            return library ? release_or(mismatch) : mismatch;
    }
    if (!library)
        return soname_mismatch(exam, problem, package);
    if (library->family != FAMILY_ROCM)
        return neighbour_mismatch(exam, problem, package);

    EACH (host, hosts)
        if ((*host)->cuda)
            return (struct mismatch){MISMATCH_FOR_AMD, package, .host = *host};
    bool nvidia_only = exam_shows_gpu(exam) && !exam->facts->system.amd_device;
    return (struct mismatch){nvidia_only ? MISMATCH_FOR_AMD : MISMATCH_NONE, .package = package};
}

struct mismatch mismatch_of_problem(const struct examination *exam, const struct problem *problem)
{
    const struct package *package = mismatch_suspect(exam, problem);
    if (package && problem->kind == PROBLEM_SYMBOL)
        return symbol_mismatch(exam, problem, package);
    if (package && problem->kind == PROBLEM_MISSING && problem->lookup &&
        !lookup_end(problem->lookup))
        return library_mismatch(exam, problem, package);
    return (struct mismatch){0};
}

struct mismatch mismatch_declared(const struct facts *facts, const struct package *package)
{
    EACH (need, package->requires) {
        const struct package *host =
            need->extra || !need->version ? NULL : facts_package(facts, need->name, package);
        if (!is_framework(host))
            continue;
        if (release_mismatch(package, host).kind)
            return release_mismatch(package, host);
        /* "cu118" and "cu12" both begin with the major release. */
        const char *label = number_after(package_local_version(package), "cu");
        const char *cuda = label && strlen(label) >= 2 ? text_slice(label, 2) : NULL;
        if (cuda && host->cuda && version_part(cuda, 0) != version_part(host->cuda, 0))
            return (struct mismatch){MISMATCH_CUDA, package, host, .wanted = cuda};
    }
    return (struct mismatch){0};
}
