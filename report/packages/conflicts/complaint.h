/* What the message of a Python exception says is wrong. Nothing here touches the disk. */
#ifndef REPORT_PACKAGES_CONFLICTS_COMPLAINT_H
#define REPORT_PACKAGES_CONFLICTS_COMPLAINT_H

#include "report/words/statement.h"

enum complaint_kind {
    COMPLAINT_NONE,
    COMPLAINT_NO_MODULE,    /* `subject` */
    COMPLAINT_NO_IMPORT,    /* `name` from the module `subject`, whose `file` may be known */
    COMPLAINT_NO_NAME,      /* in the module `subject` */
    COMPLAINT_NO_ATTRIBUTE, /* of the class `subject`, or of one of its objects */
    COMPLAINT_KEYWORD,      /* the function `subject` does not take `name` */
    COMPLAINT_ARGUMENTS,    /* it takes others */
    COMPLAINT_ABSTRACT,     /* the class `subject` lacks the method `name` */
    COMPLAINT_OPERATOR,     /* `name` is not registered with the module `subject` */
    COMPLAINT_GENERATED,    /* the code was generated for the releases `wanted` of `subject` */
    COMPLAINT_BINARY,       /* it was compiled for them; NULL if the message does not tell */
    COMPLAINT_COUNT,
};

struct complaint {
    enum complaint_kind kind;
    const char *subject, *name, *file, *wanted;
};

struct complaint complaint_read(const char *message);

/* Whether a pickle, and not the code that reads it, names a part of a package that is not there. */
bool complaint_is_of_pickle(const struct statement *statement);

/* The specifiers with which the text that follows a package's name starts, or NULL: ">=2.1" of
 * ">=2.1 is required", and of " 2.1 or newer". */
const char *complaint_specifiers(const char *after_name);

#endif
