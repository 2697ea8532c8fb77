#include "report/render/diff.h"
#include "report/cli/command.h"
#include "report/cli/open_trace.h"

static int diff_run(const struct options *options)
{
    struct diff diff = {0};
    struct trace traces[2];
    const struct diagnosis *runs[2];
    for (int side = 0; side < 2; side++) {
        struct failure failure;
        text_list path = {&options->operands.items[side], 1, 1};
        if (!open_trace(&traces[side], &path, &(text_list){0}, &failure))
            return command_complain("%s", failure.message);
        diff.names[side] = path.items[0];
        runs[side] = diagnose(&traces[side]);
    }
    diff_make(&diff, runs);
    if (text_equal(option_value(options, OPTION_FORMAT), "json"))
        diff_print_json(stdout, &diff);
    else
        diff_print_text(stdout, &diff);
    return diff.differences.count ? EXIT_FOUND : EXIT_FINE;
}

const struct command command_diff = {
    .name = "diff",
    .operands = "TRACE TRACE",
    .summary = "Show what differs between two runs or machines",
    .details = "Compares libraries, driver, GPU, processor, frameworks, arguments, variables, "
               "findings and the time spent compiling. Exits with 0 if there is no difference, 1 "
               "if there is "
               "one, and 2 if a trace could not be read.",
    .least_operands = 2,
    .most_operands = 2,
    .options = (const enum option_id[]){OPTION_FORMAT, OPTION_END},
    .formats = (const char *const[]){"text", "json", NULL},
    .run = diff_run,
};
