/* What the driver will have to compile for a process that has not got that far. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_JIT_FORECAST_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_JIT_FORECAST_H

#include "report/diagnose/rules/base/examination.h"
#include "report/diagnose/symptoms/refusal.h"
#include "report/knowledge/jit_cost.h"

/* From this long a compile is a stall, and from the shorter time worth a note. */
enum { STALL_SECONDS = 5, NOTABLE_SECONDS = 1 };

struct forecast_row {
    const struct library_code *code;
    int64_t ptx_bytes;
};

struct jit_forecast {
    LIST(struct forecast_row) rows; /* the largest first */
    double ptx_bytes, modules;
    struct jit_cost cost;
};

/* A library that frameworks link, and few of their programs ever call; or a file that a package
 * holds for other GPUs, beside one for this GPU. */
bool code_is_along_for_the_ride(const struct examination *exam, const struct library_code *code);

/* Empty where the trace shows what really happened, or where something else comes first. */
struct jit_forecast jit_forecast_make(const struct examination *exam);

/* The first refusal of GPU code, unless a finding says already why the GPU cannot be used. */
struct refusal exam_refusal(const struct examination *exam);

/* The finding for that refusal, an error unless the program overcame it. */
struct finding *findings_explain_refusal(finding_list *findings, const struct examination *exam,
                                         const struct refusal *refusal, const char *headline);

#endif
