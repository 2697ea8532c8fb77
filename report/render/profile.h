/* Where the job's wall time went. Each accepts NULL. */
#ifndef REPORT_RENDER_PROFILE_H
#define REPORT_RENDER_PROFILE_H

#include "report/base/json.h"
#include "report/diagnose/rules/base/finding.h"
#include "report/jit/profile.h"
#include "report/render/terminal.h"

/* The short table: the long rows, and the rest of each activity in one. */
struct profile_line {
    enum activity activity;
    const char *what, *remark; /* "" for none */
    double seconds;
};
typedef LIST(struct profile_line) profile_line_list;

/* Empty for a job that was quick, unless `always`. */
profile_line_list profile_lines(const struct profile *profile, bool always);

/* "where the 41 s went" */
const char *profile_title(const struct profile *profile);

void profile_print(struct terminal *terminal, const struct profile *profile, bool verbose);
json_t *profile_json(const struct profile *profile);

#endif
