#include "report/machine/facts.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/frameworks.h"

static const char *const effect_names[] = {"goes-on", "takes", "fails", NULL};

/* clang-format off */
#define RECORD struct gpu
static const struct schema gpu_schema = SCHEMA(FIELD(name, FIELD_TEXT), FIELD(sm, FIELD_NUMBER));
#undef RECORD

#define RECORD struct system
static const struct schema system_schema = SCHEMA(
    FIELD(processor, FIELD_TEXT), FIELD(instructions, FIELD_TEXTS),
    FIELD(kernel_module, FIELD_TEXT), FIELD(gpus, FIELD_LIST, &gpu_schema),
    FIELD(cards, FIELD_NUMBER), FIELD(bus_known, FIELD_FLAG), FIELD(device, FIELD_FLAG),
    FIELD(device_denied, FIELD_FLAG), FIELD(nouveau, FIELD_FLAG), FIELD(wsl, FIELD_FLAG),
    FIELD(container, FIELD_FLAG), FIELD(jetson, FIELD_FLAG), FIELD(cache_folders, FIELD_TEXTS),
    FIELD(distribution, FIELD_TEXTS), FIELD(amd_device, FIELD_FLAG),
    FIELD(uvm_unloaded, FIELD_FLAG), FIELD(uvm_without_device, FIELD_FLAG),
    FIELD(device_forbidden, FIELD_FLAG), FIELD(no_sudo, FIELD_FLAG), FIELD(cudatrace, FIELD_TEXT));
#undef RECORD

#define RECORD struct place
static const struct schema place_schema = SCHEMA(
    FIELD(source, FIELD_WORD, search_source_names), FIELD(owner, FIELD_TEXT),
    FIELD(folder, FIELD_TEXT), FIELD(path, FIELD_TEXT), FIELD(state, FIELD_WORD, elf_state_names),
    FIELD(effect, FIELD_WORD, effect_names), FIELD(no_folder, FIELD_FLAG), FIELD(lost, FIELD_FLAG));
#undef RECORD

#define RECORD struct lookup
static const struct schema lookup_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(requester, FIELD_TEXT), FIELD(found, FIELD_TEXT),
    FIELD(reused, FIELD_FLAG), FIELD(exec_stack, FIELD_FLAG), FIELD(static_tls, FIELD_FLAG),
    FIELD(places, FIELD_LIST, &place_schema));
#undef RECORD

#define RECORD struct nearest_symbol
static const struct schema nearest_symbol_schema = SCHEMA(
    FIELD(sought, FIELD_FLAG), FIELD(likeness, FIELD_WORD, likeness_names), FIELD(file, FIELD_TEXT),
    FIELD(symbol, FIELD_TEXT));
#undef RECORD

#define RECORD struct missing_symbol
static const struct schema missing_symbol_schema = SCHEMA(
    FIELD(symbol, FIELD_TEXT), FIELD(version, FIELD_TEXT), FIELD(needer, FIELD_TEXT),
    FIELD(provider, FIELD_TEXT), FIELD(newest, FIELD_TEXT), FIELD(definers, FIELD_TEXTS),
    FIELD(nearest, FIELD_RECORD, &nearest_symbol_schema));
#undef RECORD

#define RECORD struct retrace
static const struct schema retrace_schema = SCHEMA(
    FIELD(requested, FIELD_TEXT), FIELD(requester, FIELD_TEXT), FIELD(error, FIELD_TEXT),
    FIELD(program, FIELD_TEXT), FIELD(library_path, FIELD_TEXT), FIELD(cwd, FIELD_TEXT),
    FIELD(lookups, FIELD_LIST, &lookup_schema),
    FIELD_SAVED_AS("lack", missing, FIELD_RECORD, &missing_symbol_schema));
#undef RECORD

#define RECORD struct program
static const struct schema program_schema = SCHEMA(
    FIELD(path, FIELD_TEXT), FIELD(is_static, FIELD_FLAG), FIELD(setuid, FIELD_FLAG),
    FIELD(foreign, FIELD_FLAG), FIELD(drops_preload, FIELD_FLAG),
    FIELD(start, FIELD_RECORD, &retrace_schema));
#undef RECORD

#define RECORD struct facts
const struct schema facts_schema = SCHEMA(
    FIELD(unknown, FIELD_TEXTS),
    FIELD(system, FIELD_RECORD, &system_schema),
    FIELD(pythons, FIELD_LIST, &python_schema),
    FIELD(other_packages, FIELD_LIST, &package_schema),
    FIELD(copies, FIELD_LIST, &copy_schema),
    FIELD(retraces, FIELD_LIST, &retrace_schema),
    FIELD(program, FIELD_RECORD, &program_schema),
    FIELD(checks, FIELD_LIST, &package_check_schema),
    FIELD(builds, FIELD_LIST, &build_schema),
    FIELD(conflicts, FIELD_RECORD, &conflict_facts_schema),
    FIELD(state, FIELD_RECORD, &host_state_schema),
    FIELD(jit, FIELD_RECORD, &jit_facts_schema));
#undef RECORD
/* clang-format on */

bool system_shows_gpu(const struct system *system)
{
    return system->cards || system->device || system->kernel_module || system->uvm_unloaded ||
           system->gpus.count || system->wsl || system->jetson;
}

const struct copy *facts_copy(const struct facts *facts, const char *path)
{
    if (!facts || !path)
        return NULL;
    EACH (copy, facts->copies)
        if (text_equal(copy->path, path))
            return copy;
    EACH (copy, facts->copies)
        if (text_equal(copy->real, path))
            return copy;
    return NULL;
}

const struct python *facts_python(const struct facts *facts, const char *path)
{
    if (!facts || !facts->pythons.count)
        return NULL;
    EACH (python, facts->pythons)
        EACH (site, python->sites)
            if (path_within(path, *site))
                return python;
    return facts->pythons.items;
}

static const struct package *owner_among(const package_list *packages, const char *path)
{
    EACH (package, *packages)
        if (package_has_file(package, path))
            return package;
    return NULL;
}

const struct package *facts_owner(const struct facts *facts, const char *path)
{
    if (!facts || !path)
        return NULL;
    const char *tidy = strstr(path, "./") || strstr(path, "//") ? path_tidy(path) : path;
    const struct package *owner = owner_among(&facts->other_packages, tidy);
    EACH (python, facts->pythons)
        owner = owner ? owner : owner_among(&python->packages, tidy);
    if (owner)
        return owner;
    const struct copy *copy = facts_copy(facts, path);
    owner = copy && copy->package ? facts_package(facts, copy->package, NULL) : NULL;
    return owner && path_within(copy->real, owner->site) ? owner : framework_of_file(facts, tidy);
}

package_selection facts_packages(const struct facts *facts)
{
    package_selection packages = {0};
    if (!facts)
        return packages;
    EACH (python, facts->pythons)
        EACH (package, python->packages)
            *LIST_ADD(packages) = package;
    EACH (package, facts->other_packages)
        *LIST_ADD(packages) = package;
    return packages;
}

const struct package *facts_package(const struct facts *facts, const char *name,
                                    const struct package *near)
{
    const struct package *found = NULL;
    package_selection packages = facts_packages(facts);
    EACH (each, packages)
        if (text_equal((*each)->name, name) &&
            (!found || (near && text_equal((*each)->site, near->site))))
            found = *each;
    memory_free(packages.items);
    return found;
}

void packages_add_once(package_selection *packages, const struct package *package)
{
    EACH (known, *packages)
        if (package && text_equal((*known)->name, package->name) &&
            text_equal((*known)->version, package->version))
            return;
    if (package)
        *LIST_ADD(*packages) = package;
}

const struct package *framework_of_file(const struct facts *facts, const char *path)
{
    return facts && path ? framework_among(&facts->pythons, path) : NULL;
}

const struct place *lookup_end(const struct lookup *lookup)
{
    EACH (place, lookup->places)
        if (place->effect != SEARCH_GOES_ON && !place->lost)
            return place;
    return NULL;
}
