/* Hides what is private in a text: paths, addresses, URLs and the user's own names. */
#ifndef REPORT_REDACT_PROSE_H
#define REPORT_REDACT_PROSE_H

#include "report/redact/names.h"

/* Each hides what those before it do. */
enum hiding {
    HIDE_PATHS,  /* absolute ones, and URLs */
    HIDE_PLACES, /* also other files, hosts, addresses, and names that are known to be the user's */
    HIDE_QUOTED, /* also the quoted words and the functions that are not public */
    HIDE_ALL,    /* also all other words that are not public */
};

/* The result still has the names of users and of the job's hosts: see aliases_apply(). */
const char *prose_hide(struct privacy *privacy, const char *text, enum hiding hiding);

/* The absolute paths in a text, as prose_hide() sees them. */
text_list prose_paths(const char *text);

#endif
