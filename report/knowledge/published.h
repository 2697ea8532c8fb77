/* The releases that PyPI has of the GPU packages, as their own metadata describes them. A script
 * writes the table. Whatever came out after its date is unknown, never wrong. */
#ifndef REPORT_KNOWLEDGE_PUBLISHED_H
#define REPORT_KNOWLEDGE_PUBLISHED_H

#include "report/base/list.h"

struct published {
    const char *name, *version;
    const char *pythons; /* specifiers for those that it has wheels for */
    bool for_arm;
    const char *needs; /* of NVIDIA's wheels and the other packages here, joined by spaces */
};
typedef LIST(const struct published *) published_list;

/* "2026-12-30" */
extern const char published_date[];

/* The newest first. */
published_list published_releases(const char *name);

/* The version may have a local part. NULL for a release that is not in the table. */
const struct published *published_find(const char *name, const char *version);

/* The specifiers that it has for that package, which may be "". NULL if it does not need it. */
const char *published_need(const struct published *release, const char *name);

/* The CUDA whose wheels it asks for: "12.4", or NULL. */
const char *published_cuda(const struct published *release);

#endif
