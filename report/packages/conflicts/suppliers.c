#include "report/packages/conflicts/suppliers.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/metadata.h"

/* "pyyaml", "python-dateutil" and "protobuf" are named as yaml, dateutil and google.protobuf. */
static bool is_named_as(const char *package, const char *module)
{
    const char *whole = metadata_normal_name(module),
               *top = metadata_normal_name(module_top(module));
    const char *bare = text_replace(text_replace(package, "python-", ""), "-python", "");
    return text_equal(bare, top) || text_equal(bare, whole) ||
           text_equal(bare, text_format("py%s", top)) ||
           text_ends(whole, text_format("-%s", bare)) ||
           text_starts(bare, text_format("%s-", whole));
}

static void need_add(struct conflict *conflict, const struct need *need)
{
    const char *extras =
        need->extras.count ? text_format("[%s]", texts_join(&need->extras, ",")) : "";
    texts_add_once(&conflict->requirements,
                   text_format("%s%s%s", need->name, extras, text_or(need->specifiers, "")));
}

bool suppliers_find_declared(const struct inquiry *inquiry, struct conflict *conflict, bool by_name)
{
    const struct installed *user = conflict->user.installed;
    if (!user)
        return false;
    const struct need *named = NULL;
    EACH (need, user->needs)
        if (!index_resolve(inquiry->index, user, need->name) &&
            is_named_as(need->name, conflict->name) && (!named || (named->extra && !need->extra)))
            named = need;
    if (named && named->extra) {
        conflict->extra = named->extra;
        need_add(conflict, named);
        return true;
    }
    /* Whatever left one requirement out has often left out others, which would fail next. */
    if (named)
        need_add(conflict, named);
    EACH (need, user->needs)
        if ((named || !by_name) && !need->extra && !index_resolve(inquiry->index, user, need->name))
            need_add(conflict, need);
    return conflict->requirements.count;
}

/* The environments that are active or on the PATH, and those in the job's folder. */
static text_list prefixes_near(const struct inquiry *inquiry)
{
    const struct job *job = inquiry->job;
    text_list prefixes = {0};
    texts_add_once(&prefixes, settings_get(&job->variables, "VIRTUAL_ENV"));
    texts_add_once(&prefixes, settings_get(&job->variables, "CONDA_PREFIX"));
    static const char *const marks[] = {".*/pyvenv.cfg", "*/pyvenv.cfg"};
    for (size_t i = 0; i < COUNT(marks); i++) {
        text_list found = disk_glob(job->cwd, marks[i]);
        EACH (mark, found)
            texts_add_once(&prefixes, path_folder(*mark));
    }
    text_list programs = texts_split(settings_get(&job->variables, "PATH"), ":");
    EACH (folder, programs)
        if (**folder == '/')
            texts_add_once(&prefixes, path_folder(*folder));
    return prefixes;
}

const char *suppliers_find_interpreter(const struct inquiry *inquiry, const char *module)
{
    text_list prefixes = prefixes_near(inquiry);
    EACH (prefix, prefixes) {
        text_list sites = disk_glob(*prefix, "lib/python3*/*-packages");
        EACH (site, sites) {
            const char *release = path_base(path_folder(*site));
            const char *program = text_format("%s/bin/%s", *prefix, release);
            if (!texts_have(&inquiry->python->sites, disk_real_path(*site)) && disk_has(program) &&
                module_file_in(*site, text_replace(module, ".", "/")))
                return program;
        }
    }
    return NULL;
}

const char *suppliers_find_folder(const struct inquiry *inquiry, const char *module)
{
    if (!inquiry->first_folders.count)
        return NULL;
    const char *above = path_folder(inquiry->first_folders.items[0]), *top = module_top(module);
    const char *cwd = text_or(inquiry->job->cwd, above);
    const char *folders[] = {cwd, above, path_folder(above), path_join(cwd, "src")};
    for (size_t i = 0; i < COUNT(folders); i++)
        if (!texts_have(&inquiry->first_folders, folders[i]) &&
            (module_file_in(folders[i], top) ||
             (!i && disk_glob(path_join(folders[i], top), "*.py").count)))
            return folders[i];
    return NULL;
}
