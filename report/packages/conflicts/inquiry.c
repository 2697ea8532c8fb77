#include "report/packages/conflicts/inquiry.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/python_files.h"
#include "report/knowledge/python_modules.h"
#include "report/packages/metadata.h"
#include "report/packages/python.h"

const char *module_top(const char *module)
{
    return text_slice(module, strcspn(module, "./"));
}

/* Python looks first beside its script, or with -m and -c in the working folder. A traceback that
 * was caught does not reach back to the script. */
static const char *script_folder(const struct inquiry *inquiry, const frame_list *frames)
{
    const text_list *argv = &inquiry->argv;
    const char *cwd = inquiry->job->cwd;
    text_list files = {0};
    for (size_t i = 1; i < argv->count && !files.count; i++)
        if (text_equal(argv->items[i], "-m"))
            return cwd;
        else if (!text_starts(argv->items[i], "-"))
            texts_add(&files, argv->items[i]);
    EACH (frame, *frames)
        texts_add(&files, frame->file);
    EACH (file, files) {
        const char *real = *file && cwd ? disk_real_path(path_join(cwd, *file)) : NULL;
        if (real && (file == files.items || party_of_file(inquiry, real).kind == PARTY_USER))
            return path_folder(real);
    }
    return cwd;
}

void inquiry_find_folders(struct inquiry *inquiry, const frame_list *frames)
{
    const struct job *job = inquiry->job;
    inquiry->first_folders = (text_list){0};
    texts_add_once(&inquiry->first_folders, script_folder(inquiry, frames));
    text_list entries = texts_split(settings_get(&job->variables, "PYTHONPATH"), ":");
    EACH (entry, entries)
        texts_add_once(&inquiry->first_folders, disk_real_path(path_join(job->cwd, *entry)));

    /* A virtual environment's own copy of the interpreter has no library beside it. */
    const char *home =
        text_between(disk_read(path_join(inquiry->python->prefix, "pyvenv.cfg")), "home = ", "\n");
    const char *release = inquiry->python->sites.count
                              ? text_between(inquiry->python->sites.items[0], "/python3.", "/")
                              : NULL;
    const char *pattern = text_format("lib*/python3.%s/os.py", text_or(release, "*"));
    text_list found = disk_glob(job->exe ? path_folder(path_folder(job->exe)) : NULL, pattern);
    found = found.count || !home ? found : disk_glob(path_folder(home), pattern);
    inquiry->library = found.count ? path_folder(found.items[0]) : NULL;
}

struct party party_of_python(const char *path)
{
    const char *release = text_between(path, "/python3.", "/");
    return (struct party){PARTY_PYTHON, "Python",
                          .version =
                              release ? text_format("3.%d", version_part(release, 0)) : NULL};
}

struct party party_of_installed(struct installed *installed)
{
    const struct package *package = &installed->package;
    return (struct party){PARTY_PACKAGE, package->name, package->version, package->site,
                          .installed = installed};
}

/* A package under a shared folder goes by both parts: "google-protobuf". */
static struct party party_by_name(const char *module, const char *site)
{
    const char *name = module_top(module), *rest = module + strlen(name);
    if (python_module_is_namespace(name) && *rest)
        name = text_format("%s-%s", name, module_top(rest + 1));
    return (struct party){PARTY_PACKAGE, metadata_normal_name(name), .site = site};
}

/* A project that is installed in place holds its owner's scripts too. */
static bool is_beside_package(const struct installed *installed, const char *path)
{
    if (installed->package.route != ROUTE_EDITABLE || python_site_of(path))
        return false;
    EACH (folder, installed->folders)
        if (path_within(disk_real_path(path), *folder))
            return false;
    return true;
}

struct party party_of_file(const struct inquiry *inquiry, const char *path)
{
    if (text_starts(path, "<frozen "))
        return party_of_python(inquiry->library);
    if (!path || python_file_is_cythons(path))
        return (struct party){0};
    struct installed *installed = inquiry->index ? index_owner(inquiry->index, path) : NULL;
    if (installed && installed->metadata && !is_beside_package(installed, path))
        return party_of_installed(installed);
    const char *site = python_site_of(path);
    if (site)
        return party_by_name(path_below(path, site), site);
    if (text_has(path, "/lib/python3") || text_has(path, "/lib64/python3"))
        return party_of_python(path);
    return (struct party){PARTY_USER, .name = path_base(path)};
}

struct installed *inquiry_package(const struct inquiry *inquiry, const char *name)
{
    if (!inquiry->index || !inquiry->python->sites.count)
        return NULL;
    const struct installed asker = {.package.site = inquiry->python->sites.items[0]};
    return index_resolve(inquiry->index, &asker, name);
}

const char *module_file_in(const char *folder, const char *name)
{
    static const char *const forms[] = {"/__init__.py", ".py", ".so", ".abi3.so"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        const char *file = text_format("%s/%s%s", folder, name, forms[i]);
        if (disk_has(file))
            return file;
    }
    text_list compiled = disk_glob(folder, text_format("%s.cpython-*.so", name));
    return compiled.count ? compiled.items[0] : NULL;
}

static text_list folders_to_search(const struct inquiry *inquiry, const char *top)
{
    text_list folders = {0};
    EACH (folder, inquiry->first_folders)
        texts_add(&folders, *folder);
    if (inquiry->library) {
        texts_add(&folders, inquiry->library);
        texts_add(&folders, path_join(inquiry->library, "lib-dynload"));
    }
    EACH (site, inquiry->python->sites)
        texts_add_once(&folders, *site);
    EACH (installed, inquiry->index->packages)
        EACH (folder, (*installed)->folders)
            if ((*installed)->package.route == ROUTE_EDITABLE &&
                text_equal(path_base(*folder), top))
                texts_add_once(&folders, path_folder(*folder));
    return folders;
}

/* A folder without __init__.py counts only where no search finds more, and may have several parts.
 */
struct module_place module_find(const struct inquiry *inquiry, const char *module)
{
    struct module_place place = {0};
    if (!inquiry->index)
        return place;
    text_list folders = folders_to_search(inquiry, module_top(module));
    text_list parts = texts_split(module, ".");
    EACH (part, parts) {
        const char *file = NULL;
        text_list inner = {0};
        for (size_t i = 0; i < folders.count && !file; i++) {
            file = module_file_in(folders.items[i], *part);
            inner.count = file ? 0 : inner.count;
            if (disk_has_folder(path_join(folders.items[i], *part)))
                texts_add(&inner, path_join(folders.items[i], *part));
        }
        place = (struct module_place){text_or(file, place.file), file || inner.count};
        folders = inner;
    }
    return place;
}

struct party party_of_module(const struct inquiry *inquiry, const char *module)
{
    const char *file = module_find(inquiry, module).file;
    if (file)
        return party_of_file(inquiry, file);
    if (python_module_is_standard(module_top(module)))
        return party_of_python(inquiry->library);
    return inquiry->index ? (struct party){0} : party_by_name(module, NULL);
}

bool parties_are_in_doubt(const struct inquiry *inquiry, const struct party *one,
                          const struct party *other)
{
    const struct conflict_facts *known = inquiry->known;
    return known &&
           (pin_unmet(known, one->name, other->name) || pin_unmet(known, other->name, one->name) ||
            package_change_of(known, one->name) || package_change_of(known, other->name));
}
