#include "report/base/secrets.h"

#include <string.h>

#include "report/base/text.h"
#include "tracer/words/secrets.h"

bool name_is_of_secret(const char *name)
{
    return text_ends(text_without_secrets(text_format("%s=value", name)), "=***");
}

const char *text_without_secrets(const char *text)
{
    static const struct secrets shapes_only;
    char *copy = text_slice(text, strlen(text));
    copy[secrets_remove(&shapes_only, copy, strlen(copy))] = 0;
    return copy;
}
