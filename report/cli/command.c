#include "report/cli/command.h"

#include <stdio.h>

#include "report/base/quote.h"

#define COMMANDS(ROW)                                                                              \
    ROW(run)                                                                                       \
    ROW(fix)                                                                                       \
    ROW(report)                                                                                    \
    ROW(why)                                                                                       \
    ROW(attach)                                                                                    \
    ROW(doctor)                                                                                    \
    ROW(diff)                                                                                      \
    ROW(inspect)                                                                                   \
    ROW(explain)                                                                                   \
    ROW(step)                                                                                      \
    ROW(path)                                                                                      \
    ROW(clean)

#define DECLARE(name) extern const struct command command_##name;
COMMANDS(DECLARE)

#define ADDRESS(name) &command_##name,
const struct command *const commands[] = {COMMANDS(ADDRESS) NULL};

int command_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "cudatrace: %s\n", quote_terminal(text_vformat(format, arguments)));
    va_end(arguments);
    return EXIT_UNABLE;
}
