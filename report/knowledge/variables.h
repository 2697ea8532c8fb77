/* What is known of environment variables that can make a package fail. */
#ifndef REPORT_KNOWLEDGE_VARIABLES_H
#define REPORT_KNOWLEDGE_VARIABLES_H

#include <stdbool.h>

/* Whether a shell would take it for a name. An environment, or a trace, may hold any text. */
bool variable_has_plain_name(const char *name);

/* Whether a shell, an environment manager or a launcher sets it. No user should unset such a one.
 */
bool variable_is_managed(const char *name);

/* Whether a value is so usual that a message may well hold it by chance. */
bool variable_value_is_common(const char *value);

/* Whether the name marks it as that package's, as KERAS_BACKEND is keras's. */
bool variable_is_named_for(const char *name, const char *module);

/* Whether it is one of those that Python's urllib reads on behalf of every HTTP client. */
bool variable_is_of_proxy(const char *name);

/* A variable by which Python itself treats all packages otherwise than they were tested. */
struct python_mode {
    const char *variable;
    const char *values; /* patterns */
    const char *signs; /* patterns, for the exception as it is printed or the line that raised it */
    const char *effect;
};
const struct python_mode *python_mode_of(const char *variable); /* or NULL */

#endif
