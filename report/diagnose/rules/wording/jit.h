/* Phrases, evidence and advice that the rules about GPU code share. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_JIT_H
#define REPORT_DIAGNOSE_RULES_WORDING_JIT_H

#include "report/diagnose/rules/base/examination.h"
#include "report/diagnose/symptoms/refusal.h"
#include "report/jit/time.h"

/* "sm_86 (RTX 3090)", or "this GPU" */
const char *wording_gpu(const struct process *process);

/* Whose code a file holds: "TensorFlow 2.4.1", "cuBLAS 10.2.1.243", or else its name. */
const char *wording_code_owner(const struct process *process, const char *path);

/* A heading, then a row for each library and compiler with its share of the time. */
evidence_list wording_jit_table(const struct jit_time *time, const char *label);

/* "measured at the compiler", and so on. */
const char *wording_timing_methods(const struct jit_time *time);

/* "cuModuleLoadData for cuDNN 7.6.5" */
const char *wording_jit_call(const struct jit_call *call);

/* The call that failed, and what it tried to load. */
void finding_say_refusal(struct finding *finding, const struct examination *exam,
                         const struct refusal *refusal);

#endif
