#include "report/packages/copy.h"

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "tracer/gpu/catalog.h"

const char *const origin_names[] = {"folder", "wheel", "conda", "toolkit", "system", NULL};

/* clang-format off */
#define RECORD struct copy
const struct schema copy_schema = SCHEMA(
    FIELD(path, FIELD_NAME), FIELD(real, FIELD_NAME), FIELD(soname, FIELD_TEXT),
    FIELD(version, FIELD_TEXT), FIELD(cuda, FIELD_TEXT), FIELD(origin, FIELD_WORD, origin_names),
    FIELD(installation, FIELD_NAME), FIELD(package, FIELD_TEXT), FIELD(rival_packages, FIELD_TEXTS),
    FIELD(needed, FIELD_TEXTS), FIELD(state, FIELD_WORD, elf_state_names), FIELD(stub, FIELD_FLAG),
    FIELD(size, FIELD_NUMBER), FIELD(searched, FIELD_FLAG), FIELD(among_others, FIELD_FLAG),
    FIELD(exposed, FIELD_FLAG));
#undef RECORD
/* clang-format on */

const char *copy_own_name(const struct copy *copy)
{
    return text_or(copy->soname, path_base(copy->real));
}

/* A file that was copied out of its package has lost its version, but not its size. */
bool copies_alike(const struct copy *one, const struct copy *other)
{
    if (text_equal(one->real, other->real))
        return true;
    if (one->version && other->version)
        return text_equal(one->version, other->version);
    return one->size && one->size == other->size;
}

bool copy_is_private(const struct copy *copy)
{
    struct library_name name;
    return library_name_parse(copy->path, &name) && name.renamed && !catalog_find(copy->path);
}

bool copy_serves_as(const struct copy *copy, const char *name)
{
    name = path_base(name);
    return library_same_stem(name, copy->path) && library_same_release(name, copy_own_name(copy)) &&
           (!copy_is_private(copy) || text_equal(path_base(copy->path), name));
}

bool copy_is_renamed(const struct copy *copy)
{
    struct library_name name;
    return library_name_parse(copy->path, &name) && name.renamed;
}

const char *copy_version_in_name(const char *path)
{
    struct library_name name;
    if (!path || !library_name_parse(path, &name))
        return NULL;
    /* Drivers are numbered from 300 up, with two parts or three. WSL's "libcuda.so.1.1" is none. */
    const struct library *library = catalog_find(path);
    if (library && library->family == FAMILY_DRIVER)
        return version_part(name.suffix, 0) >= 300 ? name.suffix : NULL;
    return version_part(name.suffix, 2) >= 0 ? name.suffix : NULL;
}
