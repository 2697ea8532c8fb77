#include "report/base/quote.h"
#include "report/cli/command.h"
#include "report/diagnose/rules/table.h"
#include "report/knowledge/gpus.h"
#include "report/packaging/generate.h"

enum { HIGHEST_SM = 999 };

/* What a word may be: as the bash script spells it, and as an action of zsh's _arguments. */
struct choice {
    const char *bash, *zsh;
};

static struct choice choice_among(const text_list *words)
{
    const char *joined = texts_join(words, " ");
    return (struct choice){joined, text_format("(%s)", joined)};
}

/* Goes by the name that --help gives the argument or the operands. */
static struct choice choice_for(const struct command *command, const char *name)
{
    text_list words = {0};
    if (text_equal(name, "FORMAT"))
        for (const char *const *format = command->formats; *format; format++)
            texts_add(&words, *format);
    if (text_equal(name, "[ID]"))
        for (const struct rule *const *rule = rules; *rule; rule++)
            texts_add(&words, (*rule)->id);
    if (text_equal(name, "GPU"))
        for (unsigned sm = 0; sm <= HIGHEST_SM; sm++)
            if (gpu_generation_find(sm))
                texts_add(&words, text_format("sm_%u", sm));

    if (words.count)
        return choice_among(&words);
    if (text_has(name, "COMMAND"))
        return (struct choice){":program", "_cudatrace_program"};
    if (text_equal(name, "EXE"))
        return (struct choice){":command", "_command_names -e"};
    if (text_equal(name, "DIR"))
        return (struct choice){":directory", "_files -/"};
    return (struct choice){":file", "_files"};
}

static void bash_row(struct buffer *text, const char *command, const char *key, const char *value)
{
    buffer_format(text, "    [%s]=%s\n", quote_shell(text_format("%s %s", command, key)),
                  quote_shell(value));
}

static void bash_command_write(struct buffer *text, const struct command *command)
{
    struct buffer names = {0};
    option_form_list forms = options_describe(command);
    EACH (form, forms) {
        buffer_format(&names, "--%s ", form->name);
        if (!form->argument)
            continue;
        const char *choice = choice_for(command, form->argument).bash;
        bash_row(text, command->name, text_format("--%s", form->name), choice);
        if (form->letter)
            bash_row(text, command->name, text_format("-%c", form->letter), choice);
    }
    bash_row(text, command->name, "options", text_format("%s--help", buffer_text(&names)));
    if (command->operands)
        bash_row(text, command->name, "operands", choice_for(command, command->operands).bash);
}

void completion_write_bash(struct buffer *text)
{
    text_list names = {0};
    for (size_t i = 0; commands[i]; i++) {
        texts_add(&names, commands[i]->name);
        bash_command_write(text, commands[i]);
    }
    bash_row(text, "cudatrace", "operands", texts_join(&names, " "));
    bash_row(text, "cudatrace", "options", "--help --version");
}

void completion_write_zsh_commands(struct buffer *text)
{
    for (size_t i = 0; commands[i]; i++)
        buffer_format(text, "    %s\n",
                      quote_shell(text_format("%s:%s", commands[i]->name, commands[i]->summary)));
}

static void zsh_argument_write(struct buffer *text, const char *specification)
{
    buffer_format(text, " \\\n        %s", quote_shell(specification));
}

static void zsh_option_write(struct buffer *text, const struct command *command,
                             const struct option_form *form)
{
    const char *rest = text_format("[%s]", text_replace(form->help, "]", "\\]"));
    if (form->argument)
        rest =
            text_format("%s:%s:%s", rest, form->argument, choice_for(command, form->argument).zsh);
    zsh_argument_write(text, text_format("*--%s%s%s", form->name, form->argument ? "=" : "", rest));
    if (form->letter)
        zsh_argument_write(text,
                           text_format("*-%c%s%s", form->letter, form->argument ? "+" : "", rest));
}

void completion_write_zsh_arguments(struct buffer *text)
{
    for (size_t i = 0; commands[i]; i++) {
        const struct command *command = commands[i];
        buffer_format(text, "%s)\n    _arguments -S%s '--help[Show help]'", command->name,
                      command->operands_end_options ? " -A '-*'" : "");
        option_form_list forms = options_describe(command);
        EACH (form, forms)
            zsh_option_write(text, command, form);

        /* The second colon hands the action the operands as a command line of their own. */
        const char *which = command->operands_end_options ? "*:"
                            : command->most_operands > 1  ? "*"
                                                          : "1";
        if (command->operands)
            zsh_argument_write(text, text_format("%s:%s:%s", which, command->operands,
                                                 choice_for(command, command->operands).zsh));
        buffer_add(text, "\n    ;;\n");
    }
}
