/* The variables that tune a framework or a library, beyond those that the diagnosis reads. `run`
 * saves them so that `diff` can compare them. */
#ifndef REPORT_TRACE_SETTINGS_H
#define REPORT_TRACE_SETTINGS_H

#include "report/base/list.h"

/* Each is NAME=VALUE. A secret is left out, and a value that is not plainly harmless is given by a
 * short checksum. */
text_list settings_to_save(char *const *environment);

#endif
