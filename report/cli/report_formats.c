#include "report/cli/report_formats.h"

#include "report/base/disk.h"
#include "report/cli/command.h"
#include "report/render/html/page.h"
#include "report/render/report.h"
#include "report/render/report_markdown.h"
#include "report/render/report_perfetto.h"

const char *const report_formats[] = {"text", "json", "markdown", "html", "perfetto", NULL};
static void (*const renderers[])(FILE *stream, const struct diagnosis *diagnosis, bool verbose) = {
    report_print_text, report_print_json,     report_print_markdown,
    report_print_html, report_print_perfetto,
};

void report_print(FILE *stream, const struct diagnosis *diagnosis, const struct options *options)
{
    renderers[text_index(report_formats, option_value(options, OPTION_FORMAT))](
        stream, diagnosis, option_value(options, OPTION_VERBOSE));
}

static bool report_write(const struct diagnosis *diagnosis, const struct options *options,
                         struct failure *failure)
{
    const char *path = option_value(options, OPTION_OUTPUT);
    FILE *stream = path ? fopen(path, "we") : stdout;
    if (!stream)
        return fail_errno(failure, "write", path);
    report_print(stream, diagnosis, options);
    if (!path)
        return true;
    bool whole = !ferror(stream);
    return (fclose(stream) == 0 && whole) || fail_errno(failure, "write", path);
}

int report_deliver(const struct trace *trace, const struct options *options)
{
    struct failure failure;
    const struct diagnosis *diagnosis = diagnose(trace);
    if (!report_write(diagnosis, options, &failure))
        return command_complain("%s", failure.message);
    return diagnosis->counts[SEVERITY_ERROR] ? EXIT_FOUND : EXIT_FINE;
}

bool path_is_among(const char *path, const text_list *files)
{
    const char *real = disk_real_path(path);
    EACH (file, *files)
        if (real && text_equal(real, disk_real_path(*file)))
            return true;
    return false;
}
