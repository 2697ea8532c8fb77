#include "report/render/report_markdown.h"

#include "report/base/map.h"
#include "report/doctor/stack_layers.h"
#include "report/render/doctor.h"
#include "report/render/failure.h"
#include "report/render/finding.h"
#include "report/render/markdown.h"
#include "report/render/report.h"
#include "tracer/format/event.h"

enum { MOST_HEADLINES = 5, MOST_VALUES = 6 };

/* One line of the list at the top. Hosts and processes may differ in it. */
struct item {
    const char *label;
    text_list values;
};
typedef LIST(struct item) item_list;

static void item_add(item_list *items, const char *label, const char *value)
{
    struct item *item = NULL;
    EACH (each, *items)
        if (text_equal(each->label, label))
            item = each;
    if (!item)
        *(item = LIST_ADD(*items)) = (struct item){.label = label};
    if (value && item->values.count <= MOST_VALUES)
        texts_add_once(&item->values, markdown_code(value));
}

static const char *system_describe(const struct examination *exam)
{
    const text_list *distribution = &exam->facts->system.distribution;
    text_list parts = {0};
    texts_add_once(&parts, distribution->count ? distribution->items[0] : NULL);
    texts_add_once(&parts, exam->process->arch);
    if (exam->process->libc)
        texts_add(&parts, text_format("glibc %s", exam->process->libc));
    texts_add_once(&parts, exam->facts->system.wsl ? "WSL" : NULL);
    texts_add_once(&parts, exam->facts->system.container ? "in a container" : NULL);
    return parts.count ? texts_join(&parts, ", ") : NULL;
}

static void items_print(FILE *stream, const struct diagnosis *diagnosis)
{
    item_list items = {0};
    EACH (finding, diagnosis->findings)
        EACH (each, (*finding)->packages)
            if ((*finding)->severity > SEVERITY_NOTE)
                item_add(&items, "at fault", text_format("%s %s", (*each)->name, (*each)->version));
    EACH (exam, diagnosis->exams) {
        struct stack stack = {0};
        stack_layers_list(&stack, exam, diagnosis->trace->other_gpu);
        EACH (layer, stack.layers)
            item_add(&items, layer->name, layer->found);
        item_add(&items, "system", system_describe(exam));
    }
    fputc('\n', stream);
    EACH (item, items) {
        if (item->values.count > MOST_VALUES)
            item->values.items[MOST_VALUES] = "others";
        fprintf(stream, "- %s: %s\n", item->label,
                item->values.count ? texts_join_prose(&item->values) : "none seen");
    }
}

/* Each cause in a line, and the cure of the first. */
static void headlines_print(struct terminal *terminal, const finding_list *findings)
{
    for (size_t i = 0; i < findings->count && i < MOST_HEADLINES; i++) {
        const struct finding *finding = findings->items[i];
        finding_print_headline(terminal, finding);
        if (i == 0 && finding->severity > SEVERITY_NOTE && finding->fixes.count)
            fix_print(terminal, "fix", finding->fixes.items);
    }
    if (findings->count > MOST_HEADLINES)
        terminal_wrap(terminal, STYLE_PLAIN, 0,
                      text_format("and %zu more, below", findings->count - MOST_HEADLINES));
}

static const char *package_row(const struct package *package)
{
    return text_format("%s" TEXT_CELL "%s" TEXT_CELL "%s%s", package->name,
                       text_or(package->version, "unknown"), text_or(package->installer, ""),
                       package->conda_build ? text_format(", %s", package->conda_build) : "");
}

/* All that are saved, and not only those that loaded: a failed import gets no further. */
static void packages_print(FILE *stream, const struct diagnosis *diagnosis)
{
    struct map seen_facts = {0}, seen_rows = {0};
    text_list rows = {0};
    EACH (exam, diagnosis->exams) {
        if (!map_add_once(&seen_facts, text_format("%p", (const void *)exam->process->facts)))
            continue;
        package_selection packages = facts_packages(exam->facts);
        EACH (each, packages)
            if (map_add_once(&seen_rows, package_row(*each)))
                texts_add(&rows, package_row(*each));
    }
    texts_sort(&rows);
    struct markdown_block block;
    markdown_block_open(&block);
    terminal_table(&block.terminal, 0, &rows);
    markdown_block_print(stream, &block, text_count(rows.count, "package"));
}

/* `verdict` may hold sentences that go before the findings; `whole` is the report as text. */
static void body_print(FILE *stream, const struct diagnosis *diagnosis,
                       struct markdown_block *verdict, struct markdown_block *whole)
{
    failure_print(&verdict->terminal, diagnosis);
    headlines_print(&verdict->terminal, &diagnosis->findings);
    markdown_block_print(stream, verdict, NULL);
    items_print(stream, diagnosis);
    if (diagnosis->caveats.count)
        fputs("\nThe whole report ends with what it could not see.\n", stream);
    packages_print(stream, diagnosis);
    markdown_block_print(stream, whole, "The whole report, by cudatrace " CUDATRACE_VERSION);
}

void report_print_markdown(FILE *stream, const struct diagnosis *diagnosis, bool verbose)
{
    struct markdown_block verdict, whole;
    markdown_block_open(&verdict);
    markdown_block_open(&whole);
    report_print_text(whole.terminal.stream, diagnosis, verbose);
    fprintf(stream, "**cudatrace: %s** in %s (%s)\n", report_tally(diagnosis),
            markdown_code(report_command(diagnosis->trace)), report_outcome(diagnosis->trace));
    body_print(stream, diagnosis, &verdict, &whole);
}

void doctor_print_markdown(FILE *stream, const struct doctor_report *report)
{
    struct markdown_block verdict, whole;
    markdown_block_open(&verdict);
    markdown_block_open(&whole);
    doctor_print_text(whole.terminal.stream, report);
    fprintf(stream, "**cudatrace doctor: %s**\n", doctor_tally(report));
    EACH (stack, report->stacks)
        terminal_wrap(&verdict.terminal, STYLE_PLAIN, 0, stack->verdict);
    body_print(stream, report->diagnosis, &verdict, &whole);
}
