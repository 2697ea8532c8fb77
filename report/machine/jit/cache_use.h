/* Works out where a compiler has its cache, from a process's variables and a look at the disk. */
#ifndef REPORT_MACHINE_JIT_CACHE_USE_H
#define REPORT_MACHINE_JIT_CACHE_USE_H

#include "report/knowledge/compilers.h"
#include "report/machine/jit/cache_folder.h"
#include "report/packages/job.h"

/* A process at the moment at which it runs or imports a compiler. */
struct cache_user {
    setting_list variables;
    const char *cwd;
    int uid;
    struct folder_view view;
    bool unseen;              /* its view of the disk cannot be had */
    bool in_code;             /* it seems to set this cache up by itself */
    const char *build_folder; /* where one of the compiler's programs runs, or NULL */
};

/* Where the variables put it; NULL for nowhere. */
const char *cache_locate(const struct compiler *compiler, const struct cache_user *user);

struct cache_use cache_use_survey(const struct compiler *compiler, const struct cache_user *user);

/* Fills in its two spare folders. */
void cache_spares_find(struct cache_use *use, const struct cache_user *user);

#endif
