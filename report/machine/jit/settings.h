/* The driver's variables about compiling, read as it reads them. Nothing here touches the disk. */
#ifndef REPORT_MACHINE_JIT_SETTINGS_H
#define REPORT_MACHINE_JIT_SETTINGS_H

#include <stdint.h>

#include "report/packages/job.h"

struct jit_settings {
    const char *cache_path; /* NULL with neither CUDA_CACHE_PATH nor HOME */
    bool cache_off;
    bool lazy;  /* by CUDA_MODULE_LOADING, or else by the driver's default */
    bool eager; /* by that variable alone */
    bool limit_set;
    /* They differ where the default holds and the driver's release does not settle it. */
    int64_t least_limit, most_limit;
    const char *forced_by;    /* the variable that makes the driver ignore cubins, or NULL */
    const char *forbidden_by; /* the one that makes it ignore PTX */
};

/* `driver_api` is 12090 for CUDA 12.9, or 0 if it is not known. */
struct jit_settings jit_settings_read(const setting_list *variables, const char *cwd,
                                      int driver_api);

#endif
