/* Every option of every subcommand, so that one name has one meaning. */
#ifndef REPORT_CLI_OPTIONS_H
#define REPORT_CLI_OPTIONS_H

#include "report/base/list.h"

enum option_id {
    OPTION_END,
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_SAVE,
    OPTION_SEARCH,
    OPTION_REDACT,
    OPTION_VERBOSE,
    OPTION_GPU,
    OPTION_DRIVER,
    OPTION_PYTHON,
    OPTION_IMPORT,
    OPTION_REDIRECT,
    OPTION_PATH,
    OPTION_RULES,
    OPTION_ANY_VERSION,
    OPTION_FIX,
    OPTION_NO_PROFILE,
    OPTION_SECONDS,
    OPTION_HERE,
    OPTION_APPLY,
    OPTION_UNDO,
    OPTION_TRIALS,
    OPTION_MINUTES,
    OPTION_TIMEOUT,
    OPTION_DOWNLOAD,
    OPTION_BUILD,
    OPTION_COUNT,
};

struct option_form {
    const char *name;
    char letter;
    const char *argument, *help;
};
typedef LIST(struct option_form) option_form_list;

struct options {
    text_list operands;
    text_list values[OPTION_COUNT]; /* one for each time the option was given */
};

enum { EXIT_FINE = 0, EXIT_FOUND = 1, EXIT_UNABLE = 2 };

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    const char *details;
    size_t least_operands, most_operands;
    const enum option_id *options; /* ends with OPTION_END */
    const char *const *formats;    /* what --format takes, the default first; ends with NULL */
    bool operands_end_options;     /* the operands are a command with options of its own */
    int (*run)(const struct options *options);
};

/* The options that a command takes, in its own order. */
option_form_list options_describe(const struct command *command);

/* Exits after --help, and with EXIT_UNABLE after a mistake. */
void options_parse(const struct command *command, int argc, char **argv, struct options *options);

/* The last value given, "" for a flag that was given, else NULL. --format has its default. */
const char *option_value(const struct options *options, enum option_id id);

#endif
