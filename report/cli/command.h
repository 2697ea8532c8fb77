/* The subcommands. Each is one file here and one row in command.c. */
#ifndef REPORT_CLI_COMMAND_H
#define REPORT_CLI_COMMAND_H

#include "report/base/failure.h"
#include "report/cli/options.h"

/* The man page and the completions are made from this table too. Ends with NULL. */
extern const struct command *const commands[];

/* Prints "cudatrace: ..." on stderr, with users' text escaped, and returns EXIT_UNABLE. */
int command_complain(const char *format, ...) PRINTF(1);

#endif
