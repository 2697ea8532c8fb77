#include "report/trial/search/harm.h"

#include "report/base/disk.h"
#include "report/base/path.h"

static bool is_suspect(const move_list *moves, const char *name)
{
    EACH (move, *moves)
        if (move->fault && texts_have(&move->fault->suspects, name))
            return true;
    return false;
}

/* Another package may supply the same modules, as onnxruntime-gpu does for onnxruntime. */
static bool is_still_importable(const struct installed *gone, const struct stock *after)
{
    EACH (folder, gone->folders)
        EACH (site, after->python.sites)
            if (disk_has(path_join(*site, path_base(*folder))))
                return true;
    return false;
}

/* A plugin that its framework has left behind is nothing that the job asks for. */
static bool is_wanted(const struct package *package, const move_list *moves)
{
    bool is_plugin = text_ends(package->name, "-plugin") || text_ends(package->name, "-pjrt");
    return package_is_held(package->name) || (!is_plugin && is_suspect(moves, package->name)) ||
           (package->requested && !moves_touch(moves, package->name));
}

static const char *harm_to(const struct stock *before, const struct stock *after,
                           const move_list *moves, const char *name)
{
    const struct package *old = stock_package(before, name), *now = stock_package(after, name);
    if (!now)
        return is_wanted(old, moves) && !is_still_importable(stock_installed(before, name), after)
                   ? text_format("it would remove %s", name)
                   : NULL;
    if (old->route != ROUTE_INDEX && now->route == ROUTE_INDEX)
        return text_format("it would replace your own %s with the index's", name);
    if (package_is_held(name) && !moves_touch(moves, name))
        return text_format("it would move %s to %s", name, now->version);
    return now->cpu_only && !old->cpu_only
               ? text_format("it would leave %s without code for the GPU", name)
               : NULL;
}

const char *harm_done(const struct stock *before, const struct stock *after, const move_list *moves)
{
    package_change_list changes = stock_changes(before, after);
    EACH (change, changes) {
        const char *harm = change->before ? harm_to(before, after, moves, change->name) : NULL;
        if (harm)
            return harm;
    }
    pin_list broken = stock_newly_unmet(before, after);
    const struct pin *pin = broken.items;
    return pin ? text_format("it would break %s %s, which needs %s%s", pin->requirer,
                             pin->requirer_version, pin->name, text_or(pin->specifiers, ""))
               : NULL;
}
