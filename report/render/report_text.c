#include <string.h>

#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/base/units.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/render/failure.h"
#include "report/render/finding.h"
#include "report/render/jit.h"
#include "report/render/now.h"
#include "report/render/profile.h"
#include "report/render/ranks.h"
#include "report/render/report.h"

/* A longer table would push the first finding off the first screen. */
enum { INDENT = 2, MOST_ROWS_BEFORE_FINDINGS = 11, SHORTEST_COMMAND = 24 };

const char *report_outcome(const struct trace *trace)
{
    if (trace->log) {
        int64_t lines = 0;
        EACH (file, trace->log->files)
            lines += file->lines;
        return text_count((size_t)lines, "line");
    }
    const struct process *leader = trace_leader(trace);
    int64_t ns = leader->latest;
    bool running = false;
    EACH (each, trace->processes) {
        running |= (*each)->running;
        int64_t offset_us = (*each)->start_us - leader->start_us;
        if (!trace->launches.count && leader->start_us &&
            offset_us + (*each)->latest / 1000 > ns / 1000)
            ns = offset_us * 1000 + (*each)->latest;
    }
    const char *how = ending_describe(trace_ending(trace), running);
    return text_format("%s, %s", how, units_duration(units_seconds(ns)));
}

const char *report_tally(const struct diagnosis *diagnosis)
{
    text_list parts = {0};
    for (int severity = SEVERITY_ERROR; severity > SEVERITY_NOTE; severity--)
        if (diagnosis->counts[severity])
            texts_add(&parts, text_count(diagnosis->counts[severity], severity_names[severity]));
    if (diagnosis->outcome->root && !diagnosis->counts[SEVERITY_ERROR])
        return text_format("%s%s%s", failure_verdict(diagnosis), parts.count ? "; " : "",
                           texts_join(&parts, ""));
    if (parts.count)
        return texts_join(&parts, ", ");
    if (trace_leader(diagnosis->trace)->snapshot == SNAPSHOT_NOTHING)
        return "not allowed to read it";
    return diagnosis->trace->log ? "it does not end with a failure" : "no problem found";
}

const char *report_command(const struct trace *trace)
{
    if (trace->log) {
        size_t others = trace->log->files.count - 1;
        const char *first = path_base(trace->log->files.items[0].name);
        return others ? text_format("%s and %zu more", first, others) : first;
    }
    const struct process *leader = trace_leader(trace);
    text_list words = {0};
    EACH (word, leader->argv)
        texts_add(&words, words.count ? *word : path_base(*word));
    return words.count ? quote_command(&words) : text_format("process %d", leader->pid);
}

static void heading_print(struct terminal *terminal, const struct diagnosis *diagnosis)
{
    const char *command = report_command(diagnosis->trace);
    const char *rest =
        text_format(" (%s): %s", report_outcome(diagnosis->trace), report_tally(diagnosis));

    terminal_write(terminal, STYLE_STRONG, "cudatrace: ");
    size_t taken = terminal->column + strlen(rest);
    size_t room =
        taken + SHORTEST_COMMAND < TERMINAL_COLUMNS ? TERMINAL_COLUMNS - taken : SHORTEST_COMMAND;
    terminal_wrap(terminal, STYLE_STRONG, INDENT,
                  text_format("%s%s", text_shorten(command, room), rest));
}

static const char *request_row(const struct request *request)
{
    const char *found = request->state == REQUEST_FOUND
                            ? text_or(request->version, "version unknown")
                        : request->state == REQUEST_PROBE ? "not found"
                                                          : request_state_names[request->state];
    if (request->state == REQUEST_FAILED && request->version)
        found = text_format("%s, failed", request->version);
    const char *from =
        request->state == REQUEST_PROBE ? "(optional)" : text_or(request->origin, "");
    /* A wheel is found by its built-in path as a matter of course. */
    bool usual = text_starts(from, "wheel") &&
                 (text_equal(request->route, "RUNPATH") || text_equal(request->route, "RPATH"));
    return text_format("%s" TEXT_CELL "%s" TEXT_CELL "%s%s", request->name, found, from,
                       request->route && !usual ? text_format(", by %s", request->route) : "");
}

void requests_print(struct terminal *terminal, const request_list *requests)
{
    text_list rows = {0};
    texts_add(&rows, requests->count ? "requested" TEXT_CELL "found" TEXT_CELL "from"
                                     : "No request for a GPU library was seen.");
    EACH (request, *requests)
        texts_add_once(&rows, request_row(request));
    terminal_end_line(terminal);
    terminal_table(terminal, INDENT, &rows);
}

static void searches_print(struct terminal *terminal, const struct diagnosis *diagnosis)
{
    EACH (request, diagnosis->requests) {
        if (!request->lookup)
            continue;
        terminal_end_line(terminal);
        terminal_wrap(terminal, STYLE_STRONG, INDENT,
                      text_format("%s, for %s", request->name,
                                  wording_path(request->process, request->lookup->requester)));
        text_list rows = wording_search(request->process, request->lookup, true);
        terminal_table(terminal, INDENT, &rows);
    }
}

static void redirects_print(struct terminal *terminal, const struct diagnosis *diagnosis)
{
    text_list rows = {0};
    EACH (each, diagnosis->redirects.used) {
        const struct redirect *redirect = *each;
        const char *what =
            redirect->action == REDIRECT_REDIRECTED
                ? text_format("to %s",
                              wording_path(trace_leader(diagnosis->trace), redirect->target))
            : redirect->action == REDIRECT_BLOCKED
                ? "blocked"
                : text_format("refused: %s", text_or(redirect->reason, "no reason is given"));
        texts_add(&rows, text_format("%s" TEXT_CELL "%s", path_base(redirect->name), what));
    }
    if (!rows.count)
        return;
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0, "redirects:");
    terminal_table(terminal, INDENT, &rows);
    if (diagnosis->redirects.permanent.summary)
        fix_print(terminal, "keep", &diagnosis->redirects.permanent);
}

void report_print_text(FILE *stream, const struct diagnosis *diagnosis, bool verbose)
{
    struct terminal terminal = terminal_open(stream);
    bool alarm = diagnosis->counts[SEVERITY_ERROR] || diagnosis->counts[SEVERITY_WARNING];
    bool failed = diagnosis->outcome->root;
    bool table_first =
        !failed && (!alarm || diagnosis->requests.count <= MOST_ROWS_BEFORE_FINDINGS);
    heading_print(&terminal, diagnosis);
    if (failed)
        terminal_end_line(&terminal);
    failure_print(&terminal, diagnosis);
    now_print(&terminal, diagnosis, verbose);
    bool tabled = diagnosis->requests.count || !diagnosis->trace->log;
    if (tabled && table_first)
        requests_print(&terminal, &diagnosis->requests);
    EACH (finding, diagnosis->findings) {
        terminal_end_line(&terminal);
        finding_print(&terminal, *finding, diagnosis->trace->processes.count);
    }
    profile_print(&terminal, diagnosis->profile, verbose);
    ranks_print(&terminal, &diagnosis->ranks);
    jit_print(&terminal, diagnosis, verbose);
    if (tabled && !table_first)
        requests_print(&terminal, &diagnosis->requests);
    redirects_print(&terminal, diagnosis);
    if (verbose)
        searches_print(&terminal, diagnosis);
    if (diagnosis->caveats.count)
        terminal_end_line(&terminal);
    EACH (caveat, diagnosis->caveats)
        terminal_wrap(&terminal, STYLE_PLAIN, INDENT, *caveat);
}
