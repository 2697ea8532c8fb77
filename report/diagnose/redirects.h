/* The redirects that a run used, and how to have their effect without cudatrace. */
#ifndef REPORT_DIAGNOSE_REDIRECTS_H
#define REPORT_DIAGNOSE_REDIRECTS_H

#include "report/diagnose/rules/base/examination.h"

struct redirect_summary {
    LIST(const struct redirect *) used; /* each once */
    struct fix permanent;               /* no summary if nothing was redirected */
};

void redirects_add(struct redirect_summary *summary, const struct examination *exam);

#endif
