/* What ended the job, with which the report of a failed one opens. */
#ifndef REPORT_RENDER_FAILURE_H
#define REPORT_RENDER_FAILURE_H

#include "report/base/json.h"
#include "report/diagnose/diagnosis.h"
#include "report/render/terminal.h"

/* Each of these needs a job that failed. */

/* "ImportError: cannot import name ...", "SIGSEGV (Segmentation fault) in libfoo.so" */
const char *failure_headline(const struct diagnosis *diagnosis);
const char *failure_in_brief(const struct diagnosis *diagnosis); /* cut shorter, for a list */
evidence_list failure_evidence(const struct diagnosis *diagnosis);

/* A few words for a heading, where no finding explains it: "an error in your own code". */
const char *failure_verdict(const struct diagnosis *diagnosis);

/* These print nothing, and give null, for a job that did not. */
void failure_print(struct terminal *terminal, const struct diagnosis *diagnosis);
json_t *failure_json(const struct diagnosis *diagnosis);

#endif
