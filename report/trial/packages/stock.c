#include "report/trial/packages/stock.h"

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/knowledge/frameworks.h"
#include "report/machine/survey.h"
#include "report/packages/conflicts/standing.h"
#include "report/packages/python.h"

static void packages_complete(struct stock *stock, const struct package_index *index)
{
    const struct stock surveyed = *stock;
    stock->python.packages = (package_list){0};
    EACH (each, index->packages) {
        if ((*each)->stale || !index_is_visible(index, *each))
            continue;
        const struct package *known = stock_package(&surveyed, (*each)->package.name);
        struct package package = known && text_equal(known->site, (*each)->package.site) &&
                                         text_equal(known->version, (*each)->package.version)
                                     ? *known
                                     : installed_package(*each);
        relations_describe(&stock->relations, *each, &package);
        *LIST_ADD(stock->packages) = *each;
        *LIST_ADD(stock->python.packages) = package;
    }
}

const struct stock *stock_read(const char *executable, const char *user_base)
{
    struct stock *stock = NEW(struct stock);
    struct package_index *index = NEW(struct package_index);
    struct job job = survey_own_job(executable), own = job;
    job.variables = (setting_list){0};
    if (user_base)
        *LIST_ADD(job.variables) = (struct setting){"PYTHONUSERBASE", user_base};
    EACH (setting, own.variables)
        *LIST_ADD(job.variables) = *setting;
    python_list pythons = {0};
    if (executable)
        python_survey(&pythons, index, &job);
    if (!pythons.count)
        return stock;
    stock->python = pythons.items[0];
    if (!text_equal(disk_real_path(stock->python.executable), disk_real_path(executable)))
        stock->python.executable = executable;
    stock->relations = relations_find(index);
    stock->unmet = standing_unmet(&stock->relations, &stock->python);
    packages_complete(stock, index);
    return stock;
}

/* One of conda's libraries may have the name of a Python package, which is then the one meant. */
const struct package *stock_package(const struct stock *stock, const char *name)
{
    const struct package *found = NULL;
    EACH (package, stock->python.packages)
        if (text_equal(package->name, name) &&
            (!found || text_equal(found->site, stock->python.prefix)))
            found = package;
    return found;
}

const struct installed *stock_installed(const struct stock *stock, const char *name)
{
    const struct package *package = stock_package(stock, name);
    return package ? stock->packages.items[package - stock->python.packages.items] : NULL;
}

package_change_list stock_changes(const struct stock *before, const struct stock *after)
{
    package_change_list changes = {0};
    EACH (package, before->python.packages) {
        const struct package *now = stock_package(after, package->name);
        if (stock_package(before, package->name) == package &&
            (!now || !text_equal(now->version, package->version) || now->route != package->route))
            *LIST_ADD(changes) =
                (struct package_change){package->name, package->version, now ? now->version : NULL};
    }
    EACH (package, after->python.packages)
        if (!stock_package(before, package->name))
            *LIST_ADD(changes) = (struct package_change){package->name, .after = package->version};
    return changes;
}

pin_list stock_newly_unmet(const struct stock *before, const struct stock *after)
{
    const struct conflict_facts earlier = {.unmet = before->unmet};
    pin_list broken = {0};
    EACH (pin, after->unmet)
        if (!pin->extra && !pin_unmet(&earlier, pin->requirer, pin->name))
            *LIST_ADD(broken) = *pin;
    return broken;
}

bool stock_needs(const struct stock *stock, const char *name, const char *needed)
{
    text_list reached = {0};
    texts_add(&reached, name);
    for (size_t i = 0; i < reached.count; i++)
        EACH (relation, stock->relations)
            if (relation->firm && relation->required &&
                text_equal(relation->requirer->package.name, reached.items[i]))
                texts_add_once(&reached, relation->required->package.name);
    return texts_have(&reached, needed);
}

bool package_is_held(const char *name)
{
    return (framework_of_package(name) && !text_ends(name, "-plugin")) ||
           frameworks_have_word(name);
}
