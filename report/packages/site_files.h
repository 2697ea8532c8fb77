/* Reads the files by which Python's `site` module decides where to import from: pyvenv.cfg, .pth
 * files and the finders of editable installs. Nothing here touches the disk. */
#ifndef REPORT_PACKAGES_SITE_FILES_H
#define REPORT_PACKAGES_SITE_FILES_H

#include "report/base/list.h"

/* The last value that a pyvenv.cfg gives to `key`, or NULL. */
const char *pyvenv_value(const char *text, const char *key);

/* Whether that environment also sees the user's and the system's packages. */
bool pyvenv_sees_system(const char *text);

struct path_entry {
    const char *folder;
    bool is_site; /* the .pth files in it count too */
    bool first;   /* it goes before the site that names it */
};
typedef LIST(struct path_entry) path_entry_list;

/* What a .pth file or an .egg-link in `site` puts on the path. A line of code is never run, so it
 * counts only for the folders that it spells out. */
path_entry_list pth_entries(const char *text, const char *site);

/* The absolute paths that Python source holds as whole strings. */
text_list source_quoted_paths(const char *text);

#endif
