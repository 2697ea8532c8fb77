/* A change of packages while it is being turned into steps. change.h is the way in. */
#ifndef REPORT_DIAGNOSE_FIXES_PLAN_H
#define REPORT_DIAGNOSE_FIXES_PLAN_H

#include "report/diagnose/rules/base/examination.h"
#include "report/knowledge/installers.h"
#include "report/steps/change.h"

struct plan {
    const struct examination *exam;
    const struct change *change;
    const struct python *python; /* or NULL */
    const struct installer *installer;
    step_list steps;
    text_list remarks;
    bool impossible;   /* the environment's tool cannot do it */
    bool only_by_hand; /* a remark says why */
};

struct plan plan_start(const struct examination *exam, const struct change *change);

/* Adds the step's packages to a step that differs in nothing else, or else adds the step. */
void plan_add(struct plan *plan, struct step step);
void plan_remark(struct plan *plan, const char *format, ...) PRINTF(2);

/* The package that a requirement names, or NULL. */
const struct package *plan_installed(const struct plan *plan, const char *requirement);

/* Where the project's manifest names it. */
declaration_list plan_declarations(const struct plan *plan, const char *name);

/* Whether the package that asks will be there afterwards, and ask the same. */
bool plan_keeps(const struct plan *plan, const struct dependency *requirer);

bool plan_changes(const struct plan *plan, const char *name);
const struct installer_verbs *plan_verbs(const struct plan *plan, bool by_conda);

/* The index that has this very build, as PyTorch's has 2.8.0+cu128; NULL for the usual one. */
const char *plan_index_of(const struct plan *plan, const struct package *package);

/* The one of the requirements that names that package, or NULL. */
const char *requirement_among(const text_list *requirements, const char *name);

/* What keeps a package at its very build. */
const char *requirement_pin(const struct package *package, bool by_conda);

bool package_is_condas(const struct package *package);

#endif
