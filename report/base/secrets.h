/* Keeps secrets out of what is shown or saved. */
#ifndef REPORT_BASE_SECRETS_H
#define REPORT_BASE_SECRETS_H

#include <stdbool.h>

/* Whether a variable or an option of that name holds one. */
bool name_is_of_secret(const char *name);

/* With *** for each credential in a URL, token of a known shape and value that is called secret. */
const char *text_without_secrets(const char *text);

#endif
