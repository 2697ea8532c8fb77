/* Tells from a path alone that a file belongs to an installed package. */
#ifndef REPORT_PACKAGES_SITE_H
#define REPORT_PACKAGES_SITE_H

/* The site-packages folder that holds the path, or NULL. */
const char *python_site_of(const char *path);

#endif
