/* Finds the environment variable behind an exception or a message. */
#ifndef REPORT_PACKAGES_CONFLICTS_SETTINGS_H
#define REPORT_PACKAGES_CONFLICTS_SETTINGS_H

#include "report/packages/conflicts/inquiry.h"

/* It looks at this one link of a chain, and gives CONFLICT_NONE if no variable is tied to it. */
struct conflict conflict_of_setting(const struct inquiry *inquiry,
                                    const struct statement *statement);

#endif
