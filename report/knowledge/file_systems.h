/* Knows a file system by the name that /proc/mounts gives its type. */
#ifndef REPORT_KNOWLEDGE_FILE_SYSTEMS_H
#define REPORT_KNOWLEDGE_FILE_SYSTEMS_H

#include <stdbool.h>

/* Whether each read is a request to a server or to another program, so that many small ones are
 * slow. */
bool file_system_is_remote(const char *type);

#endif
