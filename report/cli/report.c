#include "report/base/path.h"
#include "report/cli/command.h"
#include "report/cli/open_trace.h"
#include "report/cli/report_formats.h"
#include "report/redact/redact.h"
#include "report/trace/save.h"

/* Saving a trace over itself adds its facts; saving it redacted would lose the original. */
static bool outputs_check(const struct trace *trace, const struct options *options,
                          struct failure *failure)
{
    const char *output = option_value(options, OPTION_OUTPUT);
    const char *save = option_value(options, OPTION_SAVE);
    if (path_is_among(output, &trace->files))
        return fail(failure, "%s is the trace itself; give -o another file", output);
    if (option_value(options, OPTION_REDACT) && path_is_among(save, &trace->files))
        return fail(failure, "%s is the trace itself; give --save another file", save);
    if (save && output && text_equal(path_tidy(save), path_tidy(output)))
        return fail(failure, "%s cannot hold both the report and the trace", save);
    return true;
}

static int report_run(const struct options *options)
{
    struct failure failure;
    struct trace trace;
    const char *save = option_value(options, OPTION_SAVE);
    if (!open_trace(&trace, &options->operands, &options->values[OPTION_SEARCH], &failure) ||
        !outputs_check(&trace, options, &failure) ||
        (option_value(options, OPTION_REDACT) && !trace_redact(&trace, &failure)) ||
        (save && !trace_save(&trace, save, &failure)))
        return command_complain("%s", failure.message);
    return report_deliver(&trace, options);
}

const struct command command_report = {
    .name = "report",
    .operands = "[TRACE...]",
    .summary = "Report on a trace, or on the latest run",
    .details =
        "A TRACE is a folder of trace files, or a file, plain or gzip. Exits with 0 if there is no "
        "error finding, 1 if there is one, and 2 if no report could be made.",
    .most_operands = SIZE_MAX,
    .options = (const enum option_id[]){OPTION_OUTPUT, OPTION_FORMAT, OPTION_SAVE, OPTION_SEARCH,
                                        OPTION_REDACT, OPTION_VERBOSE, OPTION_END},
    .formats = report_formats,
    .run = report_run,
};
