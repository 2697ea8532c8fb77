#include "report/base/units.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/render/failure.h"
#include "report/render/finding.h"
#include "report/render/jit.h"
#include "report/render/loads_json.h"
#include "report/render/now.h"
#include "report/render/profile.h"
#include "report/render/ranks.h"
#include "report/render/report.h"

enum { SCHEMA_VERSION = 1 };

static json_t *number_if(bool known, int64_t number)
{
    return known ? json_integer(number) : json_null();
}

static json_t *processes_json(const struct trace *trace)
{
    json_t *array = json_array();
    EACH (each, trace->processes) {
        const struct process *process = *each;
        const struct ending *ending = &process->ending;
        json_array_append_new(
            array, json_pack("{si so so so si so so so sb sf}", "pid", process->pid, "host",
                             json_text(process->host), "rank",
                             number_if(process->rank != NOT_KNOWN, process->rank), "argv",
                             json_texts(&process->argv), "ppid", process->ppid, "exe",
                             json_text(process->exe), "exit",
                             number_if(ending->known && !ending->signal, ending->status), "signal",
                             number_if(ending->signal, ending->signal), "running", process->running,
                             "seconds", units_seconds(process->latest)));
    }
    return array;
}

json_t *requests_json(const request_list *requests)
{
    json_t *array = json_array();
    EACH (request, *requests) {
        text_list search = request->lookup ? wording_search(request->process, request->lookup, true)
                                           : (text_list){0};
        EACH (row, search)
            *row = text_replace(*row, TEXT_CELL, "  ");
        json_array_append_new(
            array,
            json_pack("{so ss so so so so sI so}", "name", json_text(request->name), "state",
                      request_state_names[request->state], "path", json_text(request->path),
                      "version", json_text(request->version), "from", json_text(request->origin),
                      "by", json_text(request->route), "processes", (json_int_t)request->processes,
                      "search", json_texts(&search)));
    }
    return array;
}

static json_t *redirects_json(const struct redirect_summary *redirects)
{
    json_t *array = json_array();
    EACH (each, redirects->used)
        json_array_append_new(array, json_pack("{so ss so so so}", "name", json_text((*each)->name),
                                               "action", redirect_action_names[(*each)->action],
                                               "target", json_text((*each)->target), "source",
                                               json_text((*each)->source), "reason",
                                               json_text((*each)->reason)));
    return array;
}

void report_print_json(FILE *stream, const struct diagnosis *diagnosis, bool verbose)
{
    (void)verbose;
    const struct fix *permanent = &diagnosis->redirects.permanent;
    struct json_stream out = {stream, .flags = JSON_LAYOUT};
    json_stream_member(&out, "schema", json_integer(SCHEMA_VERSION));
    json_stream_member(&out, "complete", json_boolean(!diagnosis->trace->gaps.count));
    json_stream_member(&out, "caveats", json_texts(&diagnosis->caveats));
    json_stream_member(&out, "failure", failure_json(diagnosis));
    json_stream_member(&out, "findings", findings_json(&diagnosis->findings));
    json_stream_member(&out, "libraries", requests_json(&diagnosis->requests));
    json_stream_member(&out, "packages", packages_json(&diagnosis->packages));
    json_stream_member(&out, "jit", jit_json(diagnosis));
    json_stream_member(&out, "profile", profile_json(diagnosis->profile));
    json_stream_member(&out, "now", now_json(diagnosis));
    json_stream_member(&out, "ranks", ranks_json(&diagnosis->ranks));
    json_stream_member(&out, "redirects", redirects_json(&diagnosis->redirects));
    json_stream_member(&out, "permanent_fix",
                       permanent->summary ? fix_json(permanent) : json_null());
    json_stream_member(&out, "processes", processes_json(diagnosis->trace));
    loads_print_json(&out, diagnosis->trace);
    json_stream_close(&out);
}
