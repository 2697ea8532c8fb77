/* Reads any bytes as a trace or else as a log, and reports on it, now and then redacted. The disk
 * is not looked at. */
#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "report/log/read.h"
#include "report/redact/redact.h"
#include "report/render/html/page.h"
#include "report/render/report.h"
#include "report/render/report_perfetto.h"
#include "report/trace/link.h"
#include "report/trace/read/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_printable(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        assert(text[i] == '\n' || (unsigned char)text[i] >= ' ');
}

static void check_json(const char *text, size_t length)
{
    json_t *document = json_loadb(text, length, 0, NULL);
    assert(document);
    json_decref(document);
}

static void check_forms(struct trace *trace)
{
    static const struct {
        void (*print)(FILE *stream, const struct diagnosis *diagnosis, bool verbose);
        void (*check)(const char *text, size_t length);
    } forms[] = {
        {report_print_text, check_printable},
        {report_print_json, check_json},
        {report_print_html, check_printable},
        {report_print_perfetto, check_json},
    };
    const struct diagnosis *diagnosis = diagnose(trace);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char *text;
        size_t length;
        FILE *stream = open_memstream(&text, &length);
        forms[i].print(stream, diagnosis, true);
        fclose(stream);
        forms[i].check(text, length);
        free(text);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("trace", 0);
    if (write(file, data, size) != (ssize_t)size)
        abort();
    text_list files = {0};
    texts_add(&files, text_format("/proc/self/fd/%d", file));
    struct trace trace;
    struct failure failure = {0};
    if (trace_read(&trace, &files, NULL, &failure) || log_read(&trace, &files, &failure)) {
        trace_link_start_failures(&trace);
        if (size % 4 || trace_redact(&trace, &failure))
            check_forms(&trace);
    } else {
        assert(text_has(failure.message, files.items[0]));
    }
    while (close(file) == 0) /* and the redacted copy, which has the next number */
        file++;
    memory_release_all();
    return 0;
}
