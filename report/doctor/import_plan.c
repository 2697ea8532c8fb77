#include "report/doctor/import_plan.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/lazy_packages.h"
#include "report/knowledge/package_files.h"
#include "report/knowledge/wheels.h"
#include "report/packages/audit/gpu_stack.h"
#include "report/packages/metadata.h"

/* The name goes into a line of Python. */
static bool is_public_name(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return !strchr("_0123456789", *name) && !name[strspn(name, allowed)] &&
           !path_is_beside_code(name);
}

static text_list top_modules(const struct installed *package)
{
    text_list names = {0};
    EACH (folder, package->folders)
        if (is_public_name(path_base(*folder)) && disk_has(path_join(*folder, "__init__.py")))
            texts_add(&names, path_base(*folder));
    EACH (file, package->modules) {
        const char *name = text_slice(path_base(*file), strcspn(path_base(*file), "."));
        if (is_public_name(name))
            texts_add(&names, name);
    }
    return names;
}

/* A part of a namespace has no module at the top: `jax_plugins.cuda` of jax-plugins-cuda. Only its
 * name vouches that a folder further down is meant to be imported from the site. */
static const char *namespace_module(const struct installed *package)
{
    const char *name = package->package.name;
    const char *plain = text_replace(name, "-", "_");
    if (!is_public_name(plain))
        return NULL;
    for (const char *at = name; (at = strchr(at, '-')); at++) {
        int length = (int)(at - name);
        const char *path = text_format("%.*s/%s", length, plain, plain + length + 1);
        if (is_public_name(path_base(path)) &&
            disk_has(text_format("%s/%s/__init__.py", package->package.site, path)))
            return text_replace(path, "/", ".");
    }
    return NULL;
}

/* The one that the package is named after, or else its first: `cupy` of cupy-cuda13x. */
static const char *main_module(const struct installed *package)
{
    text_list names = top_modules(package);
    const char *best = NULL, *own = text_format("%s-", package->package.name);
    EACH (name, names)
        if (text_starts(own, text_format("%s-", metadata_normal_name(*name))) &&
            (!best || strlen(*name) > strlen(best)))
            best = *name;
    return best ? best : names.count ? names.items[0] : namespace_module(package);
}

static text_list modules_to_import(const struct python_packages *packages,
                                   const struct installed *package)
{
    text_list modules = {0};
    if (wheel_holds_gpu_tools(package->package.name) ||
        !texts_add_once(&modules, main_module(package)))
        return modules;
    const struct lazy_package *lazy = lazy_package_find(modules.items[0]);
    EACH (folder, package->folders)
        if (lazy && disk_has(path_join(*folder, lazy->file)) &&
            index_find(packages->index, package->package.site, lazy->with))
            texts_add_once(&modules, lazy_package_module(lazy));
    return modules;
}

static text_list names_serving(const struct python_packages *packages,
                               const struct stack_role *roles, unsigned framework)
{
    text_list names = {0};
    EACH (each, packages->all)
        if (roles[(*each)->number].serves & framework)
            texts_add(&names, (*each)->package.name);
    return names;
}

void import_plan_add(package_check_list *checks, const struct python_packages *packages)
{
    relation_list relations = relations_find(packages->index);
    const struct stack_role *roles = stack_roles_find(packages->index, &relations);
    size_t compiled = 0;
    EACH (each, packages->all) {
        const struct stack_role *role = &roles[(*each)->number];
        struct package_check *check = (*each)->compiled.count ? &checks->items[compiled++] : NULL;
        bool computes = (check && check->has_gpu_code) || installed_requires(*each, "numpy");
        text_list modules = (*each)->metadata && (role->uses_gpu || computes)
                                ? modules_to_import(packages, *each)
                                : (text_list){0};
        if (!check && modules.count)
            *(check = LIST_ADD(*checks)) = package_check_start(*each);
        if (!check)
            continue;
        check->modules = modules;
        check->builds_on = role->builds_on;
        unsigned own = framework_set_of((*each)->package.name);
        if (own)
            check->rests_on = names_serving(packages, roles, own);
    }
}
