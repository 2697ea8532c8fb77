#include <unistd.h>

#include "report/cli/command.h"
#include "report/cli/report_formats.h"
#include "report/log/here.h"
#include "report/log/read.h"
#include "report/redact/redact.h"

static bool trace_make(struct trace *trace, const struct options *options, struct failure *failure)
{
    struct question question = {option_value(options, OPTION_PYTHON),
                                .redact = option_value(options, OPTION_REDACT)};
    bool here = option_value(options, OPTION_HERE);
    text_list paths = options->operands;
    if (question.python && !here)
        return fail(failure, "--python names an environment of this machine, so it needs --here");
    if (!paths.count && isatty(STDIN_FILENO))
        command_complain("paste the text, and then press Ctrl-D");
    if (!paths.count)
        texts_add(&paths, "-");
    if (path_is_among(option_value(options, OPTION_OUTPUT), &paths))
        return fail(failure, "%s is the log itself; give -o another file",
                    option_value(options, OPTION_OUTPUT));
    if (!log_read(trace, &paths, failure))
        return false;
    return here ? log_ask_here(trace, question, failure)
                : !question.redact || trace_redact(trace, failure);
}

static int why_run(const struct options *options)
{
    struct failure failure;
    struct trace trace;
    return trace_make(&trace, options, &failure) ? report_deliver(&trace, options)
                                                 : command_complain("%s", failure.message);
}

const struct command command_why = {
    .name = "why",
    .operands = "[FILE...]",
    .summary = "Explain a job's log or a pasted error, with nothing run again",
    .details = "The files, plain or gzip, are the logs of one job. With none, it reads standard "
               "input. It goes by the text alone, unless --here says that this machine wrote it. "
               "Exits with 0 if there is no error finding, 1 if there is one, and 2 if no report "
               "could be made.",
    .most_operands = SIZE_MAX,
    .options = (const enum option_id[]){OPTION_HERE, OPTION_PYTHON, OPTION_OUTPUT, OPTION_FORMAT,
                                        OPTION_REDACT, OPTION_VERBOSE, OPTION_END},
    .formats = report_formats,
    .run = why_run,
};
