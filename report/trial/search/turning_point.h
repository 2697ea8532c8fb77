/* Tells from a package's wheels, without installing them, at which release a failure ends: the
 * first that has the name which was missing, or that no longer uses it. */
#ifndef REPORT_TRIAL_SEARCH_TURNING_POINT_H
#define REPORT_TRIAL_SEARCH_TURNING_POINT_H

#include "report/trial/packages/catalogue.h"
#include "report/trial/search/fault.h"

/* `releases` run from one that has the fault to one that has not. 0 if the wheels do not tell. */
size_t turning_point(struct catalogue *catalogue, const struct fault *fault, const char *package,
                     const offer_list *releases);

#endif
