#include "report/cli/command.h"
#include "report/diagnose/rules/table.h"
#include "report/packaging/generate.h"

/* Unescaped, roff prints hyphens and quotes that a shell does not take. */
static const char *roff(const char *text)
{
    static const char *const escapes[][2] = {
        {"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"~", "\\(ti"},
    };
    for (size_t i = 0; i < COUNT(escapes); i++)
        text = text_replace(text, escapes[i][0], escapes[i][1]);
    return text_format("%s%s", *text == '.' ? "\\&" : "", text);
}

static void option_write(struct buffer *text, const struct option_form *form)
{
    buffer_add(text, ".TP\n");
    if (form->letter)
        buffer_format(text, "\\fB\\-%c\\fR, ", form->letter);
    buffer_format(text, "\\fB\\-\\-%s\\fR", roff(form->name));
    if (form->argument)
        buffer_format(text, " \\fI%s\\fR", roff(form->argument));
    buffer_format(text, "\n%s.\n", roff(form->help));
}

static void command_write(struct buffer *text, const struct command *command)
{
    option_form_list forms = options_describe(command);
    buffer_format(text, ".SS \"cudatrace %s%s%s%s\"\n%s.\n", command->name,
                  forms.count ? " [OPTION...]" : "", command->operands ? " " : "",
                  roff(text_or(command->operands, "")), roff(command->summary));
    text_list paragraphs = texts_split(command->details, "\n");
    EACH (paragraph, paragraphs)
        buffer_format(text, ".PP\n%s\n", roff(*paragraph));
    EACH (form, forms)
        option_write(text, form);
}

void manual_write_commands(struct buffer *text)
{
    for (size_t i = 0; commands[i]; i++)
        command_write(text, commands[i]);
}

void manual_write_findings(struct buffer *text)
{
    for (enum layer layer = LAYER_DRIVER; layer <= LAYER_CODE; layer++)
        for (const struct rule *const *rule = rules; *rule; rule++)
            if ((*rule)->layer == layer)
                buffer_format(text, ".TP\n.B %s\n%s\n", roff((*rule)->id), roff((*rule)->summary));
}
