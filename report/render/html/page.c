/* Turns a diagnosis into the model that page.html is filled from. */
#include "report/render/html/page.h"

#include <math.h>
#include <string.h>

#include "report/base/embed.h"
#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/render/failure.h"
#include "report/render/finding.h"
#include "report/render/html/template.h"
#include "report/render/html/timeline.h"
#include "report/render/jit.h"
#include "report/render/now.h"
#include "report/render/profile.h"
#include "report/render/ranks.h"
#include "report/render/report.h"
#include "report/render/spans.h"

EMBED(page_html, "report/render/html/page.html");
EMBED(page_css, "report/render/html/page.css");
EMBED(page_js, "report/render/html/page.js");
EMBED(timeline_css, "report/render/html/timeline.css");
EMBED(timeline_js, "report/render/html/timeline.js");

static const struct page_file files[] = {
    {"page.html", page_html},       {"page.css", page_css},       {"page.js", page_js},
    {"timeline.css", timeline_css}, {"timeline.js", timeline_js}, {0},
};

static json_t *row_json(const char *row)
{
    json_t *cells = json_array();
    for (size_t length;; row += length + 1) {
        length = strcspn(row, TEXT_CELL);
        json_array_append_new(cells, json_text(text_slice(row, length)));
        if (!row[length])
            return json_pack("{so}", "cells", cells);
    }
}

static json_t *rows_json(const text_list *rows)
{
    json_t *array = json_array();
    EACH (row, *rows)
        json_array_append_new(array, row_json(*row));
    return array;
}

/* Lines under one label form one table. */
static json_t *evidence_json(const evidence_list *evidence)
{
    json_t *groups = json_array(), *rows = NULL;
    EACH (line, *evidence) {
        if (!rows || !*line->label || !text_equal(line->label, line[-1].label))
            json_array_append_new(groups, json_pack("{so so}", "label", json_text(line->label),
                                                    "rows", rows = json_array()));
        json_array_append_new(rows, row_json(line->text));
    }
    return groups;
}

static json_t *labelled_fix_json(const char *label, const struct fix *fix)
{
    json_t *object = fix_json(fix);
    json_object_set_new(object, "label", json_string(label));
    json_object_set_new(object, "saving", json_text(fix_saving(fix)));
    return object;
}

static json_t *finding_model(const struct finding *finding, size_t all_processes)
{
    json_t *fixes = json_array();
    EACH (fix, finding->fixes)
        json_array_append_new(fixes,
                              labelled_fix_json(fix == finding->fixes.items ? "fix" : "or", fix));
    text_list explanation = texts_split(finding->rule->explanation, "\n");
    return json_pack("{ss ss ss so so so so so}", "id", finding->rule->id, "severity",
                     severity_names[finding->severity], "basis", basis_names[finding->basis],
                     "headline", json_text(finding->headline), "where",
                     json_text(finding_whereabouts(finding, all_processes)), "evidence",
                     evidence_json(&finding->evidence), "fixes", fixes, "explanation",
                     json_texts(&explanation));
}

static json_t *request_model(const struct request *request, bool verbose)
{
    /* What was found may still be the wrong thing, so it gets no colour of approval. */
    static const char *const tones[] = {
        [REQUEST_FOUND] = "",
        [REQUEST_NOT_FOUND] = "error",
        [REQUEST_PROBE] = "quiet",
        [REQUEST_FAILED] = "error",
        [REQUEST_BLOCKED] = "warning",
        [REQUEST_UNKNOWN] = "quiet",
        [REQUEST_UNFINISHED] = "warning",
    };
    const struct lookup *lookup = request->lookup;
    text_list rows = lookup ? wording_search(request->process, lookup, true) : (text_list){0};
    const char *found = request->state == REQUEST_FOUND
                            ? text_or(request->version, "version unknown")
                            : request_state_names[request->state];
    return json_pack("{so ss so so so so so so sb sb}", "name", json_text(request->name), "tone",
                     tones[request->state], "found", json_text(found), "origin",
                     json_text(request->origin), "route", json_text(request->route), "path",
                     json_text(request->path), "requester",
                     json_text(lookup ? lookup->requester : NULL), "search", rows_json(&rows),
                     "searched", rows.count > 0, "open", verbose);
}

/* Different answers to one name stand together, each with how many processes got it. */
static json_t *requests_model(const struct diagnosis *diagnosis, bool verbose)
{
    json_t *rows = json_array();
    text_list names = {0};
    EACH (request, diagnosis->requests)
        texts_add_once(&names, request->name);
    EACH (name, names) {
        size_t answers = 0;
        EACH (request, diagnosis->requests)
            answers += text_equal(request->name, *name);
        EACH (request, diagnosis->requests) {
            if (!text_equal(request->name, *name))
                continue;
            json_t *row = request_model(request, verbose);
            size_t all = diagnosis->trace->processes.count;
            if (answers > 1 && all > 1)
                json_object_set_new(row, "share",
                                    json_sprintf("%zu of %zu", request->processes, all));
            json_array_append_new(rows, row);
        }
    }
    return rows;
}

static json_t *ranks_model(const struct rank_summary *summary)
{
    json_t *model = ranks_json(summary);
    if (!summary->ranks.count)
        return model;
    for (size_t i = 0; i < summary->groups.count; i++)
        json_object_set_new(json_array_get(json_object_get(model, "groups"), i), "title",
                            json_text(ranks_describe(&summary->groups.items[i]->ranks)));
    if (summary->lateness.count)
        json_object_del(model, "slowest_start");
    json_t *slowest = json_object_get(model, "slowest_start");
    json_object_set_new(slowest, "time",
                        json_string(units_duration(units_seconds(summary->slowest->start.ns))));
    json_object_set_new(slowest, "median",
                        json_string(units_duration(units_seconds(summary->median_start_ns))));
    return model;
}

static json_t *redirects_model(const struct redirect_summary *redirects)
{
    if (!redirects->used.count)
        return json_null();
    json_t *used = json_array();
    EACH (each, redirects->used)
        json_array_append_new(
            used, json_pack("{so ss so so}", "name", json_text(path_base((*each)->name)), "action",
                            redirect_action_names[(*each)->action], "target",
                            json_text((*each)->target), "reason", json_text((*each)->reason)));
    return json_pack("{so so}", "used", used, "permanent",
                     redirects->permanent.summary ? fix_json(&redirects->permanent) : json_null());
}

static json_t *jit_model(const struct diagnosis *diagnosis)
{
    const struct jit_time *time = diagnosis->jit;
    text_list rows = jit_rows(diagnosis, false);
    if (!rows.count)
        return json_null();
    double longest = time->by_client.count ? time->by_client.items[0]->seconds : 0;
    json_t *shares = json_array();
    EACH (each, time->by_client) {
        const struct jit_share *share = *each;
        int percent = longest > 0 ? (int)lround(100 * share->seconds / longest) : 0;
        json_array_append_new(shares,
                              json_pack("{so so so sb ss si}", "name",
                                        json_text(wording_code_owner(share->process, share->path)),
                                        "path", json_text(share->path), "compiler",
                                        json_text(text_or(share->compiler, "the driver")),
                                        "inferred", share->inferred, "time",
                                        units_duration(share->seconds), "percent", percent));
    }
    return json_pack("{so so}", "rows", rows_json(&rows), "shares", shares);
}

static json_t *heading_model(const struct diagnosis *diagnosis)
{
    const struct trace *trace = diagnosis->trace;
    text_list hosts = {0}, facts = {0};
    EACH (cohort, diagnosis->cohorts)
        EACH (member, cohort->members)
            texts_add_once(&hosts, (*member)->host);
    texts_add(&facts, report_outcome(trace));
    if (trace->processes.count > 1)
        texts_add(&facts, text_format("%zu processes", trace->processes.count));
    if (hosts.count)
        texts_add(&facts, hosts.count == 1 ? hosts.items[0] : text_count(hosts.count, "host"));
    const char *tone = diagnosis->counts[SEVERITY_ERROR] || diagnosis->outcome->root ? "error"
                       : diagnosis->counts[SEVERITY_WARNING]                         ? "warning"
                                                                                     : "fine";
    return json_pack("{so so ss so}", "command", json_text(report_command(trace)), "tally",
                     json_text(report_tally(diagnosis)), "tone", tone, "facts", json_texts(&facts));
}

static json_t *failure_model(const struct diagnosis *diagnosis)
{
    if (!diagnosis->outcome->root)
        return json_null();
    evidence_list evidence = failure_evidence(diagnosis);
    return json_pack("{so so}", "headline", json_text(failure_headline(diagnosis)), "evidence",
                     evidence_json(&evidence));
}

static json_t *profile_model(const struct profile *profile, bool verbose)
{
    if (!profile)
        return json_null();
    json_t *array = json_array();
    profile_line_list lines = profile_lines(profile, verbose);
    EACH (line, lines)
        json_array_append_new(
            array,
            json_pack("{so so ss ss ss}", "name",
                      json_text(text_format("%s %s", activity_names[line->activity], line->what)),
                      "remark", json_text(line->remark), "category",
                      activity_category(line->activity), "percent",
                      text_format("%.1f", profile->seconds > 0
                                              ? 100 * line->seconds / profile->seconds
                                              : 0),
                      "time", units_duration(line->seconds)));
    return json_pack("{ss sb so}", "title", text_format("W%s", profile_title(profile) + 1),
                     "any_line", lines.count > 0, "lines", array);
}

static json_t *now_model(const now_entry_list *entries)
{
    json_t *array = json_array();
    EACH (entry, *entries)
        json_array_append_new(array, json_pack("{so so so}", "who", json_text(entry->who), "doing",
                                               json_text(entry->doing), "frames",
                                               rows_json(&entry->frames)));
    return array;
}

void report_print_html(FILE *stream, const struct diagnosis *diagnosis, bool verbose)
{
    now_entry_list now = now_entries(diagnosis, verbose);
    json_t *findings = json_array();
    EACH (finding, diagnosis->findings)
        json_array_append_new(findings, finding_model(*finding, diagnosis->trace->processes.count));
    const struct {
        const char *name;
        json_t *value;
    } parts[] = {
        {"version", json_string(CUDATRACE_VERSION)},
        {"heading", heading_model(diagnosis)},
        {"caveats", json_texts(&diagnosis->caveats)},
        {"failure", failure_model(diagnosis)},
        {"any_finding", json_boolean(diagnosis->findings.count)},
        {"findings", findings},
        {"ranks", ranks_model(&diagnosis->ranks)},
        {"any_request", json_boolean(diagnosis->requests.count)},
        {"requests", requests_model(diagnosis, verbose)},
        {"redirects", redirects_model(&diagnosis->redirects)},
        {"profile", profile_model(diagnosis->profile, verbose)},
        {"any_now", json_boolean(now.count)},
        {"now", now_model(&now)},
        {"timeline", timeline_model(diagnosis)},
        {"jit", jit_model(diagnosis)},
    };
    json_t *model = json_object();
    for (size_t i = 0; i < COUNT(parts); i++)
        json_object_set_new(model, parts[i].name, parts[i].value);
    template_print(stream, files, model);
    json_decref(model);
}
