/* The part of a report that is about a job's ranks. */
#ifndef REPORT_RENDER_RANKS_H
#define REPORT_RENDER_RANKS_H

#include "report/diagnose/rules/ranks/groups.h"
#include "report/render/terminal.h"

/* Nothing, and null, for a job of fewer than two. */
void ranks_print(struct terminal *terminal, const struct rank_summary *summary);
json_t *ranks_json(const struct rank_summary *summary);

#endif
