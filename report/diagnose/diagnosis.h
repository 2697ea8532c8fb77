/* Everything that a report says. Renderers only lay it out. */
#ifndef REPORT_DIAGNOSE_DIAGNOSIS_H
#define REPORT_DIAGNOSE_DIAGNOSIS_H

#include "report/diagnose/redirects.h"
#include "report/diagnose/request.h"
#include "report/diagnose/rules/ranks/groups.h"

struct diagnosis {
    const struct trace *trace;
    const struct job_outcome *outcome;
    cohort_list cohorts;
    examination_list exams; /* one for each cohort */
    struct rank_summary ranks;
    request_list requests;
    package_selection packages; /* that own a file which was loaded or failed */
    struct redirect_summary redirects;
    const struct jit_time *jit;
    const struct profile *profile;     /* NULL where nothing was sampled */
    const struct cache_outlook *cache; /* NULL where the cache played no part */
    cache_verdict_list caches;         /* of the other compilers */
    finding_list findings;             /* root cause first */
    size_t counts[SEVERITY_ERROR + 1];
    text_list caveats; /* what the report could not see */
};

struct diagnosis *diagnose(const struct trace *trace);

#endif
