/* The course of `cudatrace fix`, and its result. */
#ifndef REPORT_RENDER_TRIALS_H
#define REPORT_RENDER_TRIALS_H

#include "report/render/terminal.h"
#include "report/trial/search/record.h"

/* These are printed as the search goes. */
void trials_print_notice(struct terminal *terminal, const struct search_limits *limits);
void trials_print_first(struct terminal *terminal, const struct search *search);
void trial_print_start(struct terminal *terminal, const struct trial *trial);
void trial_print_end(struct terminal *terminal, const struct search *search,
                     const struct trial *trial);

void trials_print_result(struct terminal *terminal, const struct search *search, bool to_apply);
void trials_print_applied(struct terminal *terminal, const struct search *search);

json_t *trials_json(const struct search *search, bool applied);

#endif
