/* Reads what installers write down about a package: its requirements, its files and its source.
 * Nothing here touches the disk. */
#ifndef REPORT_PACKAGES_MANIFEST_H
#define REPORT_PACKAGES_MANIFEST_H

#include "report/packages/marker.h"
#include "report/packages/package.h"

/* A requirement that applies on this machine. */
struct need {
    const char *name;
    const char *specifiers; /* in Python's form, also for conda; NULL for any release */
    const char *extra;      /* of the requirer, with which alone it applies; or NULL */
    text_list extras;       /* those that it asks of the other package */
};
typedef LIST(struct need) need_list;

struct listed_file {
    const char *path;
    const char *hash; /* or NULL */
    int64_t size;     /* or 0 */
};
typedef LIST(struct listed_file) listed_file_list;

/* The paths are relative to the site or prefix. */
struct listing {
    listed_file_list compiled;
    text_list tops;     /* the first parts of all paths, each once in a row */
    text_list pointers; /* .pth files and editable finders, which may lead to a source folder */
};

/* "libx.so.1" or "x.abi3.so", but not "x.so.py" */
bool manifest_is_compiled(const char *name);

/* The values of one field in the head of a METADATA, PKG-INFO or WHEEL file. */
text_list manifest_field(const char *text, const char *name);

/* An egg's requires.txt, as Requires-Dist lines. */
text_list manifest_egg_requirements(const char *text);

need_list manifest_needs(const text_list *lines, const struct marker_setting *setting);

struct listing manifest_record(const char *text);

/* Visits the source and compiled files of a RECORD. It cuts the text up, and the file that it shows
 * may point into that. */
typedef void listed_file_visit(const struct listed_file *file, void *data);
void manifest_record_visit_code(char *text, listed_file_visit *visit, void *data);

/* Sets `route` and `source` from a direct_url.json. False if it is malformed. */
bool manifest_direct_url(const char *text, struct package *package);

/* The whole address in such a file, as pip takes it; or NULL. It is never to be saved. */
const char *manifest_direct_address(const char *text);

#endif
