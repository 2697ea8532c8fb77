/* What the type of one of Python's own exceptions says about where to look for its cause. */
#ifndef REPORT_KNOWLEDGE_EXCEPTIONS_H
#define REPORT_KNOWLEDGE_EXCEPTIONS_H

#include <stdbool.h>

enum exception_class {
    EXCEPTION_OPEN,     /* RuntimeError and all unknown types: it may report another's failure */
    EXCEPTION_PLAIN,    /* it is about the line that raised it */
    EXCEPTION_OF_CHILD, /* it says that a process or a worker failed */
    EXCEPTION_FROM_OUTSIDE, /* a peer went away, or the user interrupted */
};

/* `type` may have its module in front, or be NULL. */
enum exception_class exception_class(const char *type);

bool exception_is_of_import(const char *type);

/* Whether all that its message holds, besides Python's own words, is names out of the code. */
bool exception_quotes_code(const char *type);

/* Whether code raises it when a name or an operator that it counts on is not there. */
bool exception_is_of_absence(const char *type);

#endif
