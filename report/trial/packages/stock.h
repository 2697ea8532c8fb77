/* What is installed in an environment at one moment. */
#ifndef REPORT_TRIAL_PACKAGES_STOCK_H
#define REPORT_TRIAL_PACKAGES_STOCK_H

#include "report/packages/conflicts/conflict.h"
#include "report/packages/relations.h"

struct stock {
    struct python python; /* with every package, and not only those that a trace saves */
    installed_list packages;
    relation_list relations;
    pin_list unmet;
};

/* `user_base` stands in for PYTHONUSERBASE, unless it is NULL. Empty if `executable` is NULL. */
const struct stock *stock_read(const char *executable, const char *user_base);

/* Both give NULL for a package that is not installed. */
const struct package *stock_package(const struct stock *stock, const char *name);
const struct installed *stock_installed(const struct stock *stock, const char *name);

package_change_list stock_changes(const struct stock *before, const struct stock *after);

/* The requirements that are not met, and were before. */
pin_list stock_newly_unmet(const struct stock *before, const struct stock *after);

/* Whether the one needs the other, directly or through further packages. */
bool stock_needs(const struct stock *stock, const char *name, const char *needed);

/* A framework itself, which a cure holds. Its plugins follow it. */
bool package_is_held(const char *name);

#endif
