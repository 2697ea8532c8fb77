#include "report/render/diff.h"

#include "report/render/terminal.h"

enum { INDENT = 2, MOST_OTHER_LIBRARIES = 8, SCHEMA_VERSION = 1 };

static const struct {
    const char *heading, *absent;
} sections[] = {
    [ASPECT_RUN] = {"run", "unknown"},
    [ASPECT_FINDING] = {"findings", "none"},
    [ASPECT_MACHINE] = {"machine", "unknown"},
    [ASPECT_FRAMEWORK] = {"frameworks", "not used"},
    [ASPECT_PACKAGE] = {"packages", "not used"},
    [ASPECT_LIBRARY] = {"GPU libraries", "not requested"},
    [ASPECT_OTHER_LIBRARY] = {"other libraries", "not requested"},
    [ASPECT_ARGUMENT] = {"arguments", "not given"},
    [ASPECT_VARIABLE] = {"variables", "not set"},
    [ASPECT_JIT] = {"compiling", "none"},
    [ASPECT_PROFILE] = {"where the time went", "none"},
};

static void section_print(struct terminal *terminal, const struct diff *diff, enum aspect aspect)
{
    text_list rows = {0};
    size_t count = 0;
    EACH (difference, diff->differences) {
        if (difference->aspect != aspect ||
            (++count > MOST_OTHER_LIBRARIES && aspect == ASPECT_OTHER_LIBRARY))
            continue;
        for (int side = 0; side < 2; side++)
            texts_add(&rows,
                      text_format("%s" TEXT_CELL "%c" TEXT_CELL "%s", side ? "" : difference->name,
                                  'A' + side,
                                  text_or(difference->sides[side], sections[aspect].absent)));
    }
    if (!count)
        return;
    if (count > rows.count / 2)
        texts_add(&rows,
                  text_format("and %zu more, which --format json lists", count - rows.count / 2));
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0, text_format("%s:", sections[aspect].heading));
    terminal_table(terminal, INDENT, &rows);
}

void diff_print_text(FILE *stream, const struct diff *diff)
{
    struct terminal terminal = terminal_open(stream);
    size_t count = diff->differences.count;
    terminal_wrap(&terminal, STYLE_STRONG, INDENT,
                  text_format("cudatrace diff: %s",
                              count ? text_count(count, "difference") : "no difference"));
    text_list names = {0};
    for (int side = 0; side < 2; side++)
        texts_add(&names, text_format("%c" TEXT_CELL "%s", 'A' + side, diff->names[side]));
    terminal_table(&terminal, INDENT, &names);
    for (size_t aspect = 0; aspect < COUNT(sections); aspect++)
        section_print(&terminal, diff, aspect);
    if (diff->caveats.count)
        terminal_end_line(&terminal);
    EACH (caveat, diff->caveats)
        terminal_wrap(&terminal, STYLE_PLAIN, 0, *caveat);
}

void diff_print_json(FILE *stream, const struct diff *diff)
{
    json_t *differences = json_array();
    EACH (difference, diff->differences)
        json_array_append_new(differences,
                              json_pack("{ss so so so}", "kind", aspect_names[difference->aspect],
                                        "name", json_text(difference->name), "a",
                                        json_text(difference->sides[0]), "b",
                                        json_text(difference->sides[1])));
    json_print(stream,
               json_pack("{si so so so so}", "schema", SCHEMA_VERSION, "a",
                         json_text(diff->names[0]), "b", json_text(diff->names[1]), "differences",
                         differences, "caveats", json_texts(&diff->caveats)));
}
