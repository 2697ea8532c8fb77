/* Packages whose import does next to nothing, since they import their parts when those are used. */
#ifndef REPORT_KNOWLEDGE_LAZY_PACKAGES_H
#define REPORT_KNOWLEDGE_LAZY_PACKAGES_H

struct lazy_package {
    const char *module;
    const char *file; /* in its folder: a part that nearly every program needs */
    const char *with; /* the package without which that part is not meant to work */
};

/* By the name of its top module, or NULL. */
const struct lazy_package *lazy_package_find(const char *module);

/* The name by which that part is imported. */
const char *lazy_package_module(const struct lazy_package *package);

#endif
