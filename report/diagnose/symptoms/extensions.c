#include "report/diagnose/symptoms/extensions.h"

#include <string.h>

#include "report/base/path.h"
#include "report/knowledge/package_files.h"
#include "report/packages/optional.h"
#include "report/packages/site.h"
#include "tracer/gpu/catalog.h"

bool file_is_go_between(const char *path)
{
    const char *name = path_base(path);
    return !name || text_starts(name, "python") || text_starts(name, "libpython") ||
           text_starts(name, "_ctypes") || text_starts(name, "libffi") ||
           text_starts(name, "_cffi_backend");
}

static const struct package *owner_of(const struct process *process, const char *file)
{
    return process->facts ? facts_owner(process->facts, file) : NULL;
}

bool extension_is_installed(const struct process *process, const char *file)
{
    return !catalog_find(file) && (owner_of(process, file) || python_site_of(file));
}

static bool is_for(const struct process *process, const char *file, const char *lacked)
{
    return library_is_optional(owner_of(process, file), file, lacked,
                               process->facts && process->facts->system.amd_device);
}

bool extension_is_optional(const struct process *process, const struct problem *problem)
{
    /* A compiled library opens each of its plugins in turn, and keeps those that load. */
    const char *asker = problem->load->requester;
    if (asker && !file_is_go_between(asker) && !text_equal(asker, process->exe))
        return true;
    const char *file = try_file(process, problem->load);
    if (problem->retrace)
        EACH (lookup, problem->retrace->lookups)
            if (!lookup->found && is_for(process, file, lookup->name))
                return true;
    return is_for(process, file, problem->name);
}

/* "_swig" of "_swig_avx2" */
static const char *without_last_word(const char *name)
{
    const char *end = strrchr(name, '_');
    return end && end > name ? text_slice(name, (size_t)(end - name)) : name;
}

bool extension_had_fallback(const struct process *process, const struct problem *problem)
{
    const char *file = try_file(process, problem->load);
    const struct load *next = problem->load, *end = process->loads.items + process->loads.count;
    while (next < end && !(next->outcome == OUTCOME_LOADED && try_is_deliberate(next)))
        next++;
    if (next == end || !next->path ||
        !text_equal(path_tidy(path_folder(next->path)), path_tidy(path_folder(file))))
        return false;
    const char *head = without_last_word(file_bare_name(file)), *other = file_bare_name(next->path);
    const struct package *owner = owner_of(process, file);
    /* All of a package's files may start with its name. */
    if (owner && text_equal(text_replace(head, "_", "-"), owner->name))
        return text_equal(other, head);
    return text_equal(other, head) || text_starts(other, text_format("%s_", head));
}
