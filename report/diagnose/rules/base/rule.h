/* A rule is a pure function of a trace and its facts. It never looks at the disk or the clock and
 * changes nothing: it returns findings, and each of those says what it explains. A rule is one file
 * in rules/ and one row in rules/table.c. */
#ifndef REPORT_DIAGNOSE_RULES_BASE_RULE_H
#define REPORT_DIAGNOSE_RULES_BASE_RULE_H

#include "report/diagnose/rules/base/examination.h"

/* Of equally severe findings, those of a lower layer come first. */
enum layer { LAYER_DRIVER, LAYER_LIBRARIES, LAYER_CODE };

/* What a rule's findings mean for the job's use of the GPU. */
enum consequence {
    CONSEQUENCE_FAULT,    /* it may fail, as the severity says */
    CONSEQUENCE_SLOW,     /* it starts late */
    CONSEQUENCE_NO_GPU,   /* the machine offers none */
    CONSEQUENCE_CPU_ONLY, /* it never asks for one */
};

enum { MOST_CHECKS = 6 };

struct rank_summary;

typedef void rule_check(const struct examination *exam, finding_list *findings);

struct rule {
    const char *id;
    enum layer layer;
    enum consequence consequence;
    bool with_or_without_gpu; /* its faults would matter on a machine that has none, too */
    bool for_each_gpu;        /* what it predicts depends on the kind of GPU */
    const char *summary;
    const char *explanation; /* paragraphs, separated by a newline */

    /* Called in turn for each cohort of processes, with an empty list to fill. Each sees as
     * explained what the checks and rules before it returned. */
    rule_check *checks[MOST_CHECKS];

    /* Likewise, but before any rule's `checks`: for a cause that would pass for several others. */
    rule_check *first_check;

    /* For a rule that compares the ranks of a job. Called once. */
    void (*check_ranks)(const struct rank_summary *ranks, finding_list *findings);
};

/* Whether it only says that a machine with no sign of a GPU has none. Nearly every library looks
 * for one and goes on without, so any other cause of a failure is the likelier one. */
bool finding_is_want_of_gpu(const struct examination *exam, const struct finding *finding);

#endif
