/* Says what a library file is and where it came from, without running any of its code. */
#ifndef REPORT_PACKAGES_ORIGIN_H
#define REPORT_PACKAGES_ORIGIN_H

#include "report/base/map.h"
#include "report/packages/copy.h"

/* Remembers the files and installations read so far. Start with a zeroed one. */
struct origins {
    struct map by_file, by_folder, by_root;
};

/* Reads files that will be identified, several at once. */
void origins_read_files(struct origins *origins, const text_list *paths);

/* Fills in all but `searched` and `among_others`. */
struct copy origin_identify(struct origins *origins, const char *path);

#endif
