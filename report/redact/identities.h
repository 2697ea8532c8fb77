/* Finds the users, hosts and home folders of a trace's processes, and of whoever redacts it. */
#ifndef REPORT_REDACT_IDENTITIES_H
#define REPORT_REDACT_IDENTITIES_H

#include "report/redact/aliases.h"
#include "report/trace/trace.h"

/* They are added as JSON strings hold them, with a character for each byte that is not UTF-8. */
void identities_find(struct aliases *aliases, const struct trace *trace);

#endif
