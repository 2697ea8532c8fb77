/* The parts of the man page, the completions and docs/errors.md that come from the tables. */
#ifndef REPORT_PACKAGING_GENERATE_H
#define REPORT_PACKAGING_GENERATE_H

#include "report/base/list.h"
#include "report/base/text.h"

void manual_write_commands(struct buffer *text);
void manual_write_findings(struct buffer *text);

void completion_write_bash(struct buffer *text);
void completion_write_zsh_commands(struct buffer *text);
void completion_write_zsh_arguments(struct buffer *text);

void errors_write_causes(struct buffer *text);
void errors_write_other_causes(struct buffer *text);
void errors_write_wrappers(struct buffer *text);
void errors_write_cascades(struct buffer *text);
void errors_write_noise(struct buffer *text);

#endif
