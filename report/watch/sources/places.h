/* Where a file that a process reads or downloads lies, and where it would be better off. */
#ifndef REPORT_WATCH_SOURCES_PLACES_H
#define REPORT_WATCH_SOURCES_PLACES_H

#include "report/watch/process/member.h"

/* Fills in the file system, the storage, the Hub's cache and the spare folder. */
void source_place(struct watched_source *source, const struct member *member);

#endif
