/* The loader's list of the files in another process, and their symbols, read from its memory. That
 * serves also where a file is in a container, or was replaced after it was loaded. */
#ifndef REPORT_WATCH_PROCESS_LINK_MAP_H
#define REPORT_WATCH_PROCESS_LINK_MAP_H

#include "report/base/list.h"
#include "report/watch/process/remote.h"

struct linked_object {
    uint64_t entry;               /* the address of its struct link_map */
    uint64_t bias, name, dynamic; /* as in that */
};
typedef LIST(struct linked_object) linked_list;

/* In the loader's order. Empty for a static program, and until the loader has run. `headers` and
 * `count` are AT_PHDR and AT_PHNUM of the process. */
linked_list link_map_read(struct remote *remote, uint64_t headers, uint64_t count);

/* The address of the first definition, or 0. */
uint64_t link_map_symbol(struct remote *remote, const linked_list *objects, const char *name);

/* The name that it was asked for by. NULL for the program, and with a loader other than glibc's. */
const char *link_map_requested(struct remote *remote, const struct linked_object *object);

/* Its DT_NEEDED entries. */
text_list link_map_needed(struct remote *remote, const struct linked_object *object);

/* Whether the name of one of the files starts so. */
bool link_map_has(struct remote *remote, const linked_list *objects, const char *start);

#endif
