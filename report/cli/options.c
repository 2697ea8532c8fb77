#include "report/cli/options.h"

#include <argp.h>

#include "report/base/disk.h"
#include "report/base/quote.h"
#include "report/base/text.h"

/* argp takes keys that are no printable character as having no short form. */
enum { FIRST_LONG_KEY = 0x100 };

static const struct option_form known_options[] = {
    [OPTION_OUTPUT] = {"output", 'o', "FILE", "Write to FILE"},
    [OPTION_FORMAT] = {"format", 0, "FORMAT", NULL},
    [OPTION_SAVE] = {"save", 0, "FILE", "Also save one self-contained gzip trace as FILE"},
    [OPTION_SEARCH] = {"search", 0, "DIR", "Also look for libraries in the installation at DIR"},
    [OPTION_REDACT] = {"redact", 0, NULL, "Remove user and host names, home folder and arguments"},
    [OPTION_VERBOSE] = {"verbose", 'v', NULL, "Show each search, or package, in full"},
    [OPTION_GPU] = {"gpu", 0, "GPU", "Judge for this GPU: sm_86, 8.6 or a card's name"},
    [OPTION_DRIVER] = {"driver", 0, "VERSION", "Judge for this NVIDIA driver: 580.65.06, or 580"},
    [OPTION_PYTHON] = {"python", 0, "EXE", "Use the environment of this Python"},
    [OPTION_IMPORT] = {"import", 0, NULL, "Also import each framework and GPU package"},
    [OPTION_REDIRECT] = {"redirect", 0, "NAME=TARGET",
                         "Load TARGET, a file or folder, for NAME; an empty TARGET blocks it"},
    [OPTION_PATH] = {"path", 0, "DIR", "Try DIR for loads that would otherwise fail"},
    [OPTION_RULES] = {"rules", 0, "FILE", "Read redirects from FILE, one NAME = TARGET a line"},
    [OPTION_ANY_VERSION] = {"any-version", 0, NULL, "Allow a redirect to another major release"},
    [OPTION_FIX] = {"fix", 0, NULL,
                    "For this run, supply missing libraries from elsewhere on this machine; "
                    "`cudatrace fix` changes packages"},
    [OPTION_NO_PROFILE] = {"no-profile", 0, NULL, "Do not read the job's Python stacks"},
    [OPTION_HERE] = {"here", 0, NULL, "This machine wrote the log, so examine it too"},
    [OPTION_SECONDS] = {"seconds", 0, "N", "Watch for N seconds (default 2)"},
    [OPTION_APPLY] = {"apply", 0, NULL, "Make the change that was proved"},
    [OPTION_UNDO] = {"undo", 0, NULL, "Put back every file that the last --apply changed"},
    [OPTION_TRIALS] = {"trials", 0, "N", "Make at most N trials (default 20)"},
    [OPTION_MINUTES] = {"minutes", 0, "N", "Search for at most N minutes (default 30)"},
    [OPTION_TIMEOUT] = {"timeout", 0, "N", "Wait N seconds for the job to fail (default 300)"},
    [OPTION_DOWNLOAD] = {"download", 0, "N", "Download at most N MB (default 5000)"},
    [OPTION_BUILD] = {"build", 0, NULL, "Also try releases that must be built from source"},
};

struct parse {
    const struct command *command;
    struct options *options;
};

static int option_key(enum option_id id)
{
    return known_options[id].letter ? known_options[id].letter : FIRST_LONG_KEY + (int)id;
}

static const char *format_names(const struct command *command)
{
    text_list names = {0};
    for (const char *const *format = command->formats; *format; format++)
        texts_add(&names, *format);
    return texts_join(&names, ", ");
}

static void option_take(struct argp_state *state, enum option_id id, const char *value)
{
    const struct parse *parse = state->input;
    if (id == OPTION_FORMAT && text_index(parse->command->formats, value) < 0)
        argp_error(state, "no format is called '%s'; there are: %s", quote_terminal(value),
                   format_names(parse->command));
    if (id == OPTION_SEARCH && !disk_has_folder(value))
        argp_error(state, "--search %s: there is no such folder", quote_terminal(value));
    texts_add(&parse->options->values[id], text_or(value, ""));
}

static error_t parse_word(int key, char *value, struct argp_state *state)
{
    const struct parse *parse = state->input;
    const struct command *command = parse->command;
    text_list *operands = &parse->options->operands;

    for (const enum option_id *id = command->options; id && *id; id++)
        if (key == option_key(*id)) {
            option_take(state, *id, value);
            return 0;
        }
    if (key == ARGP_KEY_ARG) {
        if (operands->count == command->most_operands)
            argp_error(state, "did not expect '%s'", quote_terminal(value));
        texts_add(operands, value);
        while (command->operands_end_options && state->next < state->argc)
            texts_add(operands, state->argv[state->next++]);
        return 0;
    }
    if (key == ARGP_KEY_END && operands->count < command->least_operands)
        argp_error(state, "needs %s", command->operands);
    return ARGP_ERR_UNKNOWN;
}

option_form_list options_describe(const struct command *command)
{
    option_form_list forms = {0};
    for (const enum option_id *id = command->options; id && *id; id++) {
        struct option_form *form = LIST_ADD(forms);
        *form = known_options[*id];
        if (*id == OPTION_FORMAT)
            form->help = text_format("One of: %s", format_names(command));
    }
    return forms;
}

void options_parse(const struct command *command, int argc, char **argv, struct options *options)
{
    LIST(struct argp_option) table = {0};
    option_form_list forms = options_describe(command);
    EACH (form, forms)
        *LIST_ADD(table) = (struct argp_option){
            .name = form->name,
            .key = option_key(command->options[form - forms.items]),
            .arg = form->argument,
            .doc = form->help,
        };
    (void)LIST_ADD(table);
    if (command->formats)
        texts_add(&options->values[OPTION_FORMAT], command->formats[0]);

    const struct argp argp = {
        .options = forms.count ? table.items : NULL,
        .parser = parse_word,
        .args_doc = command->operands,
        .doc = text_format("%s.\v%s", command->summary, text_or(command->details, "")),
    };
    argp_err_exit_status = EXIT_UNABLE;
    argv[0] = text_format("cudatrace %s", command->name);
    argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &(struct parse){command, options});
}

const char *option_value(const struct options *options, enum option_id id)
{
    const text_list *values = &options->values[id];
    return values->count ? values->items[values->count - 1] : NULL;
}
