/* What a redacted trace keeps of each field. A field that the table does not list is private. */
#ifndef REPORT_REDACT_FIELDS_H
#define REPORT_REDACT_FIELDS_H

#include "report/base/map.h"

/* In all but FIELD_IS_PLAIN, the names of users and hosts are replaced too. */
enum field_privacy {
    FIELD_IS_PRIVATE,  /* only common words stay, and a path in it names the user's own work */
    FIELD_IS_PLACE,    /* likewise, but other people's files may lie below that path */
    FIELD_IS_MESSAGE,  /* a library's own words: they stay, without paths and addresses */
    FIELD_IS_SOFTWARE, /* it tells of programs and libraries, and where they are */
    FIELD_IS_NAME,     /* of a package, a program or a release; that name may stay anywhere */
    FIELD_IS_PLAIN,    /* one of the format's own words, or a description of hardware */
};

/* A field at one place in one kind of event. A zeroed one stands above all events. */
struct trace_field {
    const char *name;
    const char *key; /* leads from the event to it: ".facts.facts.pythons.packages.name" */
    enum field_privacy privacy;
    struct map members;

    /* Most values recur in every process, so each is looked at once and rewritten once. */
    struct map seen;
    struct map rewritten[2]; /* to their JSON: other values, and strings */
    const char *label;       /* its name in JSON, with the colon */
};

struct trace_field *field_member(struct trace_field *record, const char *name);

#endif
