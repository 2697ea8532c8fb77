/* Findings, in the same form for every command. */
#ifndef REPORT_RENDER_FINDING_H
#define REPORT_RENDER_FINDING_H

#include "report/base/json.h"
#include "report/diagnose/rules/base/finding.h"
#include "report/render/terminal.h"

/* `all_processes` is how many the trace has: a finding that concerns only some says which. */
void finding_print(struct terminal *terminal, const struct finding *finding, size_t all_processes);
void finding_print_headline(struct terminal *terminal, const struct finding *finding);
/* What the fix should save, in words, or NULL. */
const char *fix_saving(const struct fix *fix);

void fix_print(struct terminal *terminal, const char *label, const struct fix *fix);

void evidence_print(struct terminal *terminal, const evidence_list *evidence);

/* Rows in aligned columns, each with a bar for its share. */
void evidence_print_table(struct terminal *terminal, size_t indent, const evidence_list *rows);

/* "rank 3 on node12", or NULL where the finding concerns all alike. */
const char *finding_whereabouts(const struct finding *finding, size_t all_processes);

json_t *findings_json(const finding_list *findings);
json_t *package_json(const struct package *package);
json_t *packages_json(const package_selection *packages);
json_t *fix_json(const struct fix *fix);

#endif
