/* The forms in which `report` and `attach` print a diagnosis. */
#ifndef REPORT_CLI_REPORT_FORMATS_H
#define REPORT_CLI_REPORT_FORMATS_H

#include <stdio.h>

#include "report/cli/options.h"
#include "report/diagnose/diagnosis.h"

extern const char *const report_formats[];

/* As --format and --verbose ask. */
void report_print(FILE *stream, const struct diagnosis *diagnosis, const struct options *options);

/* Writes the trace's report where -o says, and gives the command's exit status. */
int report_deliver(const struct trace *trace, const struct options *options);

/* Whether writing to `path`, which may be NULL, would overwrite one of the files. */
bool path_is_among(const char *path, const text_list *files);

#endif
