/* A package that asks ctypes.util.find_library for a library. That answers from lists, so a library
 * that is absent is never opened, and the trace has no failed load of it. */
#include <string.h>

#include "report/base/text.h"
#include "report/packages/conflicts/kinds.h"

static const char call[] = "find_library(";

struct conflict conflict_of_library_search(const struct traceback *traceback)
{
    const struct owned_frame *raiser = traceback_last(traceback);
    const char *message = text_between(traceback->statement->message, "", "\n");
    if (raiser->party.kind != PARTY_PACKAGE || statement_is_of_load(traceback->statement) ||
        !traceback_is_of_type(traceback, "ImportError OSError RuntimeError") ||
        !text_matches_any("*[Ff]ind?* *not?found* *[Ll]ocate?*", text_or(message, "")))
        return (struct conflict){0};
    for (const char *at = frame_file_text(traceback, raiser); at && (at = strstr(at, call));) {
        at += strlen(call);
        if (*at != '\'' && *at != '"')
            continue;
        const char *name = text_slice(at + 1, strcspn(at + 1, "'\"\n"));
        if (source_find_name(message, name) ||
            source_find_name(message, text_format("lib%s", name)))
            return conflict_at(CONFLICT_NO_LIBRARY, raiser, (struct party){0},
                               text_format("lib%s.so", name));
    }
    return (struct conflict){0};
}
