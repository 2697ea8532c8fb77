#include <math.h>
#include <string.h>

#include "report/base/units.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/render/finding.h"
#include "report/render/shell.h"

enum { LABEL_COLUMN = 2, TEXT_COLUMN = 11, COMMAND_COLUMN = 13, MOST_PROCESSES_NAMED = 4 };

static const enum style severity_styles[] = {STYLE_NOTE, STYLE_WARNING, STYLE_ERROR};

static void label_print(struct terminal *terminal, enum style style, const char *label)
{
    terminal_move_to(terminal, LABEL_COLUMN);
    terminal_write(terminal, style, label);
    if (*label)
        terminal_move_to(terminal,
                         terminal->column < TEXT_COLUMN ? TEXT_COLUMN : terminal->column + 1);
}

void evidence_print_table(struct terminal *terminal, size_t indent, const evidence_list *rows)
{
    static const char longest_bar[] = "############";
    text_list drawn = {0};
    EACH (row, *rows) {
        int bar = (int)lround(row->share * (double)strlen(longest_bar));
        texts_add(&drawn, bar ? text_format("%s %.*s", row->text, bar, longest_bar) : row->text);
    }
    terminal_table(terminal, indent, &drawn);
}

void evidence_print(struct terminal *terminal, const evidence_list *evidence)
{
    const struct evidence *items = evidence->items;
    for (size_t i = 0; i < evidence->count;) {
        const char *label = items[i].label;
        label_print(terminal, STYLE_PLAIN, label);
        if (!*label) {
            terminal_wrap(terminal, STYLE_PLAIN, LABEL_COLUMN, items[i++].text);
            continue;
        }
        evidence_list rows = {0};
        for (; i < evidence->count && text_equal(items[i].label, label); i++)
            *LIST_ADD(rows) = items[i];
        evidence_print_table(terminal, TEXT_COLUMN, &rows);
    }
}

/* A long list of folders goes on at the very start of the next line, which keeps it one word. */
static void word_print(struct terminal *terminal, const char *word)
{
    bool is_long_list = terminal->column + strlen(word) > TERMINAL_COLUMNS && !strchr(word, '\'');
    const char *value = is_long_list && strstr(word, ":/") ? strstr(word, "=/") : NULL;
    if (value && terminal->column + strcspn(word, ":") + strlen(":\\") > TERMINAL_COLUMNS) {
        terminal_write(terminal, STYLE_FIX, text_format("%.*s=\\", (int)(value - word), word));
        terminal_end_line(terminal);
        word = value + 1;
    }
    for (const char *end; is_long_list && (end = strstr(word, ":/")) && end[2] != '/';
         word = end + 1) {
        terminal_write(terminal, STYLE_FIX, text_format("%.*s:\\", (int)(end - word), word));
        terminal_end_line(terminal);
    }
    terminal_write(terminal, STYLE_FIX, word);
}

/* Its lines are joined by backslashes, so that the whole can be pasted. A word that fits on no line
 * stays where it is. */
static void step_print(struct terminal *terminal, const text_list *words, const char *ending)
{
    for (size_t i = 0; i < words->count; i++) {
        size_t length = strlen(words->items[i]);
        size_t room = TERMINAL_COLUMNS - strlen(i + 1 < words->count ? " \\" : ending);
        bool hopeless = LABEL_COLUMN + length > room && i == 1;
        if (i && !hopeless && terminal->column + 1 + length > room) {
            terminal_write(terminal, STYLE_FIX, " \\");
            terminal_end_line(terminal);
            terminal_move_to(terminal,
                             COMMAND_COLUMN + length > room ? LABEL_COLUMN : COMMAND_COLUMN);
        } else if (i) {
            terminal_write(terminal, STYLE_PLAIN, " ");
        }
        word_print(terminal, words->items[i]);
    }
}

static void steps_print(struct terminal *terminal, const step_list *steps)
{
    EACH (step, *steps) {
        text_list words = shell_words(step);
        const char *ending = step + 1 == steps->items + steps->count ? "" : " && \\";
        terminal_move_to(terminal, TEXT_COLUMN);
        step_print(terminal, &words, ending);
        terminal_write(terminal, STYLE_FIX, ending);
        terminal_end_line(terminal);
    }
}

const char *fix_saving(const struct fix *fix)
{
    static const double least_worth_saying = 0.5;
    return fix->saves >= least_worth_saying
               ? text_format("about %s of a start like this one (an estimate)",
                             units_duration(fix->saves))
               : NULL;
}

void fix_print(struct terminal *terminal, const char *label, const struct fix *fix)
{
    label_print(terminal, STYLE_FIX, label);
    terminal_wrap(terminal, STYLE_PLAIN, TEXT_COLUMN, shell_summary(fix));
    steps_print(terminal, &fix->steps);
    if (fix_saving(fix)) {
        label_print(terminal, STYLE_PLAIN, "saves");
        terminal_wrap(terminal, STYLE_PLAIN, TEXT_COLUMN, fix_saving(fix));
    }
}

/* Only ranks and hosts mean anything to a reader; a job's helper processes do not. */
const char *finding_whereabouts(const struct finding *finding, size_t all_processes)
{
    text_list names = {0};
    EACH (each, finding->processes)
        if ((*each)->rank != NOT_KNOWN && names.count <= MOST_PROCESSES_NAMED)
            texts_add_once(&names,
                           text_format("rank %d%s%s", (*each)->rank, (*each)->host ? " on " : "",
                                       text_or((*each)->host, "")));
    if (!names.count || finding->processes.count == all_processes)
        return NULL;
    if (names.count > MOST_PROCESSES_NAMED)
        names.items[MOST_PROCESSES_NAMED] =
            text_format("others (%zu of %zu processes)", finding->processes.count, all_processes);
    return texts_join_prose(&names);
}

void finding_print_headline(struct terminal *terminal, const struct finding *finding)
{
    terminal_write(terminal, severity_styles[finding->severity],
                   text_format("%s[%s]:", severity_names[finding->severity], finding->rule->id));
    const char *basis =
        finding->basis == BASIS_MEASURED ? "" : text_format(" (%s)", basis_names[finding->basis]);
    terminal_wrap(terminal, STYLE_STRONG, LABEL_COLUMN,
                  text_format(" %s%s", finding->headline, basis));
}

void finding_print(struct terminal *terminal, const struct finding *finding, size_t all_processes)
{
    finding_print_headline(terminal, finding);
    const char *where = finding_whereabouts(finding, all_processes);
    if (where) {
        label_print(terminal, STYLE_PLAIN, "where");
        terminal_wrap(terminal, STYLE_PLAIN, TEXT_COLUMN, where);
    }
    evidence_print(terminal, &finding->evidence);
    EACH (fix, finding->fixes)
        fix_print(terminal, fix == finding->fixes.items ? "fix" : "or", fix);
}
