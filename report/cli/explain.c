#include "report/cli/command.h"
#include "report/diagnose/rules/table.h"
#include "report/render/terminal.h"

static void list_print(struct terminal *terminal)
{
    text_list rows = {0};
    for (enum layer layer = LAYER_DRIVER; layer <= LAYER_CODE; layer++)
        for (const struct rule *const *rule = rules; *rule; rule++)
            if ((*rule)->layer == layer)
                texts_add(&rows, text_format("%s" TEXT_CELL "%s", (*rule)->id, (*rule)->summary));
    terminal_table(terminal, 0, &rows);
}

static int explain_run(const struct options *options)
{
    struct terminal terminal = terminal_open(stdout);
    if (!options->operands.count) {
        list_print(&terminal);
        return EXIT_FINE;
    }
    const struct rule *rule = rule_find(options->operands.items[0]);
    if (!rule)
        return command_complain("there is no finding '%s'; cudatrace explain lists them",
                                options->operands.items[0]);
    terminal_wrap(&terminal, STYLE_STRONG, 2, text_format("%s: %s", rule->id, rule->summary));
    text_list paragraphs = texts_split(rule->explanation, "\n");
    EACH (paragraph, paragraphs) {
        terminal_end_line(&terminal);
        terminal_wrap(&terminal, STYLE_PLAIN, 0, *paragraph);
    }
    return EXIT_FINE;
}

const struct command command_explain = {
    .name = "explain",
    .operands = "[ID]",
    .summary = "Explain a finding at length, or list them all",
    .most_operands = 1,
    .run = explain_run,
};
