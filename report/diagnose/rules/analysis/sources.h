/* The hosts and files that a job waited for, with all that its processes saw of each. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_SOURCES_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_SOURCES_H

#include "report/diagnose/rules/base/examination.h"

struct source_use {
    const struct profile_row *row; /* the job's wall time that went to it */
    struct watched_source seen;    /* the sum of its records; zeroed if it has none */
};
typedef LIST(struct source_use) source_use_list;

/* Of ACTIVITY_NETWORK or ACTIVITY_READ, the longest first. A finding about the whole job is made
 * once, so the list is empty in all cohorts but the first. */
source_use_list source_uses(const struct examination *exam, enum activity activity);

/* Whether this is the cohort in which the findings about a profile are made. */
bool exam_judges_profile(const struct examination *exam);

/* Whether so many seconds of the job are worth a finding. Over a long job, short waits add up
 * without being a fault, so they count only as a large share of it, or where they came in one
 * piece. */
bool profile_loss_matters(const struct profile *profile, double seconds, double longest_piece);

/* A warning from five seconds, and else a note. */
enum severity severity_of_loss(double seconds);

const char *wording_rate(double bytes_per_second); /* "1.0 MB/s" */

#endif
