/* Reads saved facts so that hosts share the parts in which they agree. The hosts of a cluster
 * differ in little, and a thousand inventories would cost more than all their events. */
#ifndef REPORT_TRACE_READ_SHARED_FACTS_H
#define REPORT_TRACE_READ_SHARED_FACTS_H

#include "report/base/map.h"
#include "report/machine/facts.h"

/* Equal lists and texts get one address. `known` starts zeroed. NULL if the JSON is damaged. */
const struct facts *shared_facts_read(struct map *known, const char *json);

#endif
