/* Tells which of an environment's packages make up its GPU stack. */
#ifndef REPORT_PACKAGES_AUDIT_GPU_STACK_H
#define REPORT_PACKAGES_AUDIT_GPU_STACK_H

#include "report/packages/relations.h"

/* A set of frameworks has one bit for each, by its place in the table of frameworks. */
struct stack_role {
    bool uses_gpu;      /* it is a framework, builds on one, or is made for use with one */
    bool needed;        /* it is such a package, or one of those requires it */
    unsigned builds_on; /* the frameworks that it is or requires, however indirectly */
    unsigned serves;    /* those that it is, or that require it likewise */
};

/* One for each package of the index, by its `number`. */
const struct stack_role *stack_roles_find(const struct package_index *index,
                                          const relation_list *relations);

/* The set of the one framework that has a package of this name, or the empty set. */
unsigned framework_set_of(const char *name);

#endif
