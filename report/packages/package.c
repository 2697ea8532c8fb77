#include "report/packages/package.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"

static const char *const winner_names[] = {"unknown", "this", "rival", NULL};
static const char *const route_names[] = {"index",  "archive",  "repository",
                                          "folder", "editable", NULL};

static const char *const section_names[] = {"main", "group", "extra", "platform", NULL};

/* clang-format off */
#define RECORD struct dependency
static const struct schema dependency_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(version, FIELD_TEXT), FIELD(specifiers, FIELD_TEXT),
    FIELD(extra, FIELD_TEXT));
#undef RECORD

#define RECORD struct rival
static const struct schema rival_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(version, FIELD_NAME), FIELD(file, FIELD_NAME),
    FIELD(files, FIELD_NUMBER), FIELD(winner, FIELD_WORD, winner_names));
#undef RECORD

#define RECORD struct package
const struct schema package_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(version, FIELD_NAME), FIELD(site, FIELD_NAME),
    FIELD(installer, FIELD_TEXT), FIELD(cuda, FIELD_TEXT), FIELD(cpu_only, FIELD_FLAG), FIELD(cudnn, FIELD_TEXT),
    FIELD(requirements, FIELD_TEXTS), FIELD(conda_name, FIELD_TEXT), FIELD(conda_build, FIELD_TEXT),
    FIELD(route, FIELD_WORD, route_names), FIELD_SAVED_AS("from", source, FIELD_TEXT),
    FIELD(channel, FIELD_TEXT),
    FIELD(tag, FIELD_TEXT), FIELD(requested, FIELD_FLAG), FIELD(flaw, FIELD_TEXT),
    FIELD(requires, FIELD_LIST, &dependency_schema),
    FIELD(required_by, FIELD_LIST, &dependency_schema), FIELD(rivals, FIELD_LIST, &rival_schema),
    FIELD(files, FIELD_TEXTS), FIELD(lost_files, FIELD_TEXTS), FIELD(binaries_for, FIELD_TEXTS));
#undef RECORD

#define RECORD struct section
static const struct schema section_schema = SCHEMA(
    FIELD(kind, FIELD_WORD, section_names), FIELD(name, FIELD_TEXT));
#undef RECORD

#define RECORD struct declaration
static const struct schema declaration_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(section, FIELD_RECORD, &section_schema),
    FIELD(extras, FIELD_TEXTS), FIELD(marker, FIELD_TEXT), FIELD(source, FIELD_TEXT),
    FIELD(has_index, FIELD_FLAG), FIELD(pinned, FIELD_FLAG), FIELD(installed, FIELD_FLAG));
#undef RECORD

#define RECORD struct python
const struct schema python_schema = SCHEMA(
    FIELD(prefix, FIELD_NAME), FIELD(executable, FIELD_TEXT), FIELD(manager, FIELD_NAME),
    FIELD(tool, FIELD_TEXT), FIELD(manifest, FIELD_TEXT), FIELD(declared, FIELD_TEXTS),
    FIELD(project, FIELD_TEXT), FIELD(flaw, FIELD_TEXT), FIELD(has_sources, FIELD_FLAG),
    FIELD(declarations, FIELD_LIST, &declaration_schema),
    FIELD(sites, FIELD_TEXTS), FIELD(packages, FIELD_LIST, &package_schema));
#undef RECORD
/* clang-format on */

static int compare_with_file(const void *name, const void *file)
{
    return strcmp(name, *(const char *const *)file);
}

bool package_has_file(const struct package *package, const char *path)
{
    const text_list *files = &package->files;
    return files->count && bsearch(path_below(path, package->site), files->items, files->count,
                                   sizeof *files->items, compare_with_file);
}

const struct dependency *package_requirement(const struct package *package, const char *name)
{
    EACH (dependency, package->requires)
        if (text_equal(dependency->name, name))
            return dependency;
    return NULL;
}

bool package_meets(const struct package *package, const char *specifiers)
{
    return version_satisfies(package->version, specifiers) ||
           (package->conda_name && version_within(package->version, specifiers));
}

const char *package_local_version(const struct package *package)
{
    const char *plus = package->version ? strchr(package->version, '+') : NULL;
    return plus ? plus + 1 : NULL;
}
