/* Reads a trace once before it is rewritten, to learn whose names and paths it holds. */
#ifndef REPORT_REDACT_SURVEY_H
#define REPORT_REDACT_SURVEY_H

#include "report/base/failure.h"
#include "report/redact/fields.h"
#include "report/redact/names.h"
#include "report/trace/trace.h"

/* NULL if the trace's files can no longer be read. */
struct privacy *privacy_survey(const struct trace *trace, struct trace_field *events,
                               struct failure *failure);

/* Whether the object is a frame of a stack, which it then reads. */
bool frame_of_json(const json_t *object, struct code_frame *frame);

#endif
