#include "report/render/doctor.h"

#include <unistd.h>

#include "report/cli/command.h"
#include "report/cli/own_library.h"
#include "report/doctor/other_driver.h"
#include "report/doctor/predicted_trace.h"
#include "report/knowledge/gpus.h"
#include "report/render/report_markdown.h"

static const char *const formats[] = {"text", "json", "markdown", NULL};
static void (*const renderers[])(FILE *stream, const struct doctor_report *report) = {
    doctor_print_text,
    doctor_print_json,
    doctor_print_markdown,
};

static void progress_show(size_t done, size_t total)
{
    if (!isatty(STDERR_FILENO))
        return;
    if (done == total)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "\rcudatrace: imported %zu of %zu packages", done, total);
}

static int doctor_run(const struct options *options)
{
    struct question question = {option_value(options, OPTION_PYTHON),
                                .search = options->values[OPTION_SEARCH],
                                .redact = option_value(options, OPTION_REDACT)};
    struct failure failure;
    struct trace trace;
    const char *gpu = option_value(options, OPTION_GPU);
    if (gpu && !gpu_parse(gpu, &question.sm, &failure))
        return command_complain("--gpu: %s", failure.message);
    const char *driver = option_value(options, OPTION_DRIVER);
    if (driver && !other_driver_parse(driver, &question.driver, &failure))
        return command_complain("--driver: %s", failure.message);
    struct import_setup setup = {.progress = progress_show, .redact = question.redact};
    struct import_result *imports = NULL;
    if (option_value(options, OPTION_IMPORT)) {
        if (!(setup.library = own_library_find(&failure)))
            return command_complain("%s", failure.message);
        question.import_setup = &setup;
        question.imports = &imports;
    }
    if (!predicted_trace_make(&trace, &question, &failure))
        return command_complain("%s", failure.message);

    struct doctor_report report = doctor_report_make(&trace, imports);
    report.verbose = option_value(options, OPTION_VERBOSE);
    renderers[text_index(formats, option_value(options, OPTION_FORMAT))](stdout, &report);
    return report.diagnosis->counts[SEVERITY_ERROR] ? EXIT_FOUND : EXIT_FINE;
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "Check the whole stack, without running your program",
    .details =
        "Tells whether the frameworks of the active Python environment, or of this folder's "
        "project, will use the GPU and start quickly, whether each compiled package will load, and "
        "whether the packages fit each other. It reads files only, unless --import has it import "
        "each framework and GPU package too. An installation given to --search is judged as if it "
        "were first on LD_LIBRARY_PATH. With --driver and --gpu it judges for other machines, as "
        "when an image is built. Exits with 0 if there is no error finding, 1 if there is one, and "
        "2 if the check could not be made.",
    .options = (const enum option_id[]){OPTION_PYTHON, OPTION_IMPORT, OPTION_SEARCH, OPTION_GPU,
                                        OPTION_DRIVER, OPTION_FORMAT, OPTION_REDACT, OPTION_VERBOSE,
                                        OPTION_END},
    .formats = formats,
    .run = doctor_run,
};
