#include "report/render/doctor.h"

#include "report/render/finding.h"
#include "report/render/report.h"

enum { INDENT = 2, SCHEMA_VERSION = 1, MOST_CHECKS_LISTED = 12 };

static void layers_print(struct terminal *terminal, const struct stack *stack)
{
    text_list rows = {0};
    EACH (layer, stack->layers)
        texts_add(&rows, text_format("%s" TEXT_CELL "%s%s", layer->name,
                                     text_or(layer->found, "not found"),
                                     layer->needs ? text_format("; needs %s", layer->needs) : ""));
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0, stack->verdict);
    terminal_table(terminal, INDENT, &rows);
}

static const char *check_row(const struct package_check *check)
{
    static const char *const outcomes[] = {[CHECK_FAILS] = "fails",
                                           [CHECK_DOUBTFUL] = "in doubt",
                                           [CHECK_UNKNOWN] = "not checked",
                                           [CHECK_LOADS] = "loads"};
    return text_format(
        "%s %s" TEXT_CELL "%s%s%s", check->package.name, text_or(check->package.version, ""),
        check->imported && check->state == CHECK_LOADS ? "imports" : outcomes[check->state],
        check->reason ? ": " : "", text_or(check->reason, ""));
}

static const char *compiled_summary(const struct doctor_report *report)
{
    size_t packages = 0, loading = 0, files = 0;
    EACH (check, report->checks) {
        packages += check->files > 0;
        loading += check->files && check->state == CHECK_LOADS;
        files += (size_t)check->files;
    }
    if (!packages)
        return text_format(
            "%s has no compiled package. To check another environment, name it with --python.",
            report->python);
    return text_format("Checked %s (%s) of %s: %s.", text_count(packages, "compiled package"),
                       text_count(files, "file"), report->python,
                       loading == packages ? "their libraries and symbols are all found"
                                           : text_format("%zu passed", loading));
}

static const char *imports_summary(const struct doctor_report *report)
{
    size_t imported = 0, failed = 0;
    EACH (check, report->checks) {
        imported += check->imported;
        failed += check->import_failed;
    }
    if (!report->imports_tried)
        return "Nothing was imported, and files do not show every fault. To import the GPU "
               "packages too, add --import.";
    return text_format("Imported %s%s. No code ran on a GPU.", text_count(imported, "package"),
                       failed ? text_format("; %zu could not be imported", failed) : "");
}

static void checks_print(struct terminal *terminal, const struct doctor_report *report)
{
    text_list rows = {0};
    size_t hidden = 0;
    EACH (check, report->checks)
        if (report->verbose || (check->state != CHECK_LOADS && rows.count < MOST_CHECKS_LISTED))
            texts_add(&rows, check_row(check));
        else
            hidden += check->state != CHECK_LOADS;
    if (hidden)
        texts_add(&rows, text_format("and %zu more" TEXT_CELL "-v lists them all", hidden));
    if (!report->python)
        return;
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0, compiled_summary(report));
    terminal_table(terminal, INDENT, &rows);
    terminal_wrap(terminal, STYLE_PLAIN, 0, imports_summary(report));
}

const char *doctor_tally(const struct doctor_report *report)
{
    const size_t *counts = report->diagnosis->counts;
    if (counts[SEVERITY_ERROR] || counts[SEVERITY_WARNING])
        return report_tally(report->diagnosis);
    if (report->found_nothing)
        return "nothing here would use a GPU";
    size_t unchecked = 0;
    EACH (check, report->checks)
        unchecked += check->state != CHECK_LOADS;
    const char *clear =
        report->imports_tried ? "no fault in the files or the imports" : "no fault in the files";
    return unchecked ? text_format("%s, but %s could not be checked", clear,
                                   text_count(unchecked, "package"))
           : report->imports_tried || !report->python
               ? clear
               : text_format("%s; nothing was imported", clear);
}

void doctor_print_text(FILE *stream, const struct doctor_report *report)
{
    const struct diagnosis *diagnosis = report->diagnosis;
    struct terminal terminal = terminal_open(stream);
    terminal_wrap(&terminal, STYLE_STRONG, INDENT,
                  text_format("cudatrace doctor: %s", doctor_tally(report)));
    EACH (stack, report->stacks)
        layers_print(&terminal, stack);
    EACH (finding, diagnosis->findings) {
        terminal_end_line(&terminal);
        finding_print(&terminal, *finding, 0);
    }
    checks_print(&terminal, report);
    EACH (stack, report->stacks) {
        if (stack->requests.count < 2) /* the layers show the driver */
            continue;
        terminal_end_line(&terminal);
        terminal_wrap(&terminal, STYLE_STRONG, 0, text_format("%s would load:", stack->title));
        requests_print(&terminal, &stack->requests);
    }
    if (diagnosis->caveats.count)
        terminal_end_line(&terminal);
    EACH (caveat, diagnosis->caveats)
        terminal_wrap(&terminal, STYLE_PLAIN, INDENT, *caveat);
}

static json_t *stack_json(const struct stack *stack)
{
    json_t *layers = json_array();
    EACH (layer, stack->layers)
        json_array_append_new(layers,
                              json_pack("{ss so so}", "layer", layer->name, "found",
                                        json_text(layer->found), "needs", json_text(layer->needs)));
    return json_pack("{ss so so so}", "outlook", outlook_names[stack->outlook], "verdict",
                     json_text(stack->verdict), "layers", layers, "libraries",
                     requests_json(&stack->requests));
}

static json_t *checks_json(const package_check_list *checks)
{
    json_t *array = json_array();
    EACH (check, *checks) {
        json_t *object = package_json(&check->package);
        json_object_update_new(
            object,
            json_pack("{ss so sI so}", "state", check_state_names[check->state], "reason",
                      json_text(check->reason), "files", (json_int_t)check->files, "imports",
                      check->imported || check->import_failed ? json_boolean(check->imported)
                                                              : json_null()));
        json_array_append_new(array, object);
    }
    return array;
}

void doctor_print_json(FILE *stream, const struct doctor_report *report)
{
    json_t *stacks = json_array();
    EACH (stack, report->stacks)
        json_array_append_new(stacks, stack_json(stack));
    json_print(stream,
               json_pack("{si so so so so so}", "schema", SCHEMA_VERSION, "findings",
                         findings_json(&report->diagnosis->findings), "stacks", stacks, "python",
                         json_text(report->python), "packages", checks_json(&report->checks),
                         "caveats", json_texts(&report->diagnosis->caveats)));
}
