/* Chooses the run that `report` means when it is given none. */
#ifndef REPORT_TRACE_READ_LATEST_RUN_H
#define REPORT_TRACE_READ_LATEST_RUN_H

#include "report/base/list.h"

struct latest_run {
    text_list paths;         /* its folder, its saved trace or both; none if there is no run */
    const char *passed_over; /* the newest of the later runs that did nothing with a GPU, if any */
};

struct latest_run latest_run_find(void);

#endif
