/* All the rules. */
#ifndef REPORT_DIAGNOSE_RULES_TABLE_H
#define REPORT_DIAGNOSE_RULES_TABLE_H

#include "report/diagnose/rules/base/rule.h"

/* In the order of their precedence. Ends with NULL. */
extern const struct rule *const rules[];

const struct rule *rule_find(const char *id);

#endif
