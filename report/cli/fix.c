#include <signal.h>
#include <stdlib.h>

#include "report/cli/command.h"
#include "report/cli/fix_undo.h"
#include "report/cli/own_library.h"
#include "report/render/trials.h"
#include "report/trial/apply/apply.h"
#include "report/trial/search/first_run.h"
#include "report/trial/search/search.h"
#include "report/trial/search/slow_start.h"
#include "report/trial/system/interruption.h"

enum { LARGEST_LIMIT = 1000 * 1000 };

/* The defaults are in the options' help too. */
static bool limits_parse(const struct options *options, struct search_limits *limits,
                         struct failure *failure)
{
    struct {
        enum option_id id;
        const char *name;
        double value;
    } given[] = {{OPTION_TRIALS, "trials", 20},
                 {OPTION_TIMEOUT, "timeout", 300},
                 {OPTION_MINUTES, "minutes", 30},
                 {OPTION_DOWNLOAD, "download", 5000}};
    for (size_t i = 0; i < COUNT(given); i++) {
        const char *word = option_value(options, given[i].id);
        char *rest = NULL;
        given[i].value = word ? strtod(word, &rest) : given[i].value;
        if (word && (*rest || !(given[i].value > 0 && given[i].value <= LARGEST_LIMIT)))
            return fail(failure, "--%s takes a number above 0 and up to %d, not '%s'",
                        given[i].name, LARGEST_LIMIT, word);
    }
    if (given[0].value != (double)(size_t)given[0].value)
        return fail(failure, "--trials takes a whole number, not '%s'",
                    option_value(options, OPTION_TRIALS));
    *limits = (struct search_limits){(size_t)given[0].value, given[1].value, given[2].value * 60,
                                     (int64_t)(given[3].value * 1e6),
                                     option_value(options, OPTION_BUILD)};
    return true;
}

struct session {
    struct bench bench;
    struct search search;
    struct terminal progress;
};

static void before_trial(const struct trial *trial, void *data)
{
    trial_print_start(&((struct session *)data)->progress, trial);
}

static void after_trial(const struct trial *trial, void *data)
{
    struct session *session = data;
    trial_print_end(&session->progress, &session->search, trial);
}

static int search_conclude(struct session *session, const struct options *options)
{
    const struct search *search = &session->search;
    bool as_json = text_equal(option_value(options, OPTION_FORMAT), "json");
    bool applies = option_value(options, OPTION_APPLY) && search->cure &&
                   cure_changes_files(search->cure) && !interruption();
    struct terminal output = as_json ? session->progress : terminal_open(stdout);
    trials_print_result(&output, search, applies);
    fflush(stdout);
    struct failure failure;
    bool applied = applies && apply_cure(search, &failure);
    if (applied)
        trials_print_applied(&output, search);
    if (as_json)
        json_print(stdout, trials_json(search, applied));
    if (applies && !applied)
        return command_complain("the cure could not be applied: %s.", failure.message);
    return search->cure || !search->first.fault->kind ? EXIT_FINE : EXIT_FOUND;
}

static int cure_seek(const struct options *options)
{
    struct session *session = NEW(struct session);
    struct bench *bench = &session->bench;
    struct search *search = &session->search;
    struct failure failure;
    bench->command = options->operands;
    if (!limits_parse(options, &bench->limits, &failure) ||
        !(bench->library = own_library_find(&failure)))
        return command_complain("%s", failure.message);
    session->progress = terminal_open(stderr);
    *search = (struct search){bench, before_trial, after_trial, .data = session};
    const struct claim_terms terms = {option_value(options, OPTION_APPLY), fix_is_whole,
                                      option_value(options, OPTION_APPLY) ? fix_roll_back : NULL};

    trials_print_notice(&session->progress, &bench->limits);
    if (!first_run_make(search, &terms, &failure))
        return command_complain("%s", interruption() ? "interrupted; nothing was changed"
                                                     : failure.message);
    trials_print_first(&session->progress, search);
    if (search->first.fault->kind)
        search_run(search);
    else
        slow_start_search(search);
    int status = search_conclude(session, options);
    workspace_close(&bench->workspace);
    return status;
}

static int fix_run(const struct options *options)
{
    bool undoes = option_value(options, OPTION_UNDO);
    if (undoes && option_value(options, OPTION_APPLY))
        return command_complain("--apply and --undo exclude each other");
    if (!undoes && (!options->operands.count || option_value(options, OPTION_PYTHON)))
        return command_complain("fix takes the command that fails, and finds its Python by itself: "
                                "cudatrace fix -- python train.py");
    interruptions_catch();
    int status = undoes ? fix_undo(options) : cure_seek(options);
    if (interruption()) {
        fflush(stdout);
        signal(interruption(), SIG_DFL);
        raise(interruption());
    }
    return status;
}

const struct command command_fix = {
    .name = "fix",
    .operands = "-- COMMAND...",
    .summary = "Find a cure for a failing program by trying it in a copy",
    .details =
        "It runs the command several times in a private copy of its Python environment, and "
        "may download packages. If the command succeeds but starts slowly, it times the cures "
        "that are settings. Without --apply it changes nothing of yours. It exits with 0 "
        "if a cure is proved or none is needed, 1 if none is found, and 2 if it could not "
        "try. `run --fix` is another thing: that installs nothing, and lends one run the "
        "libraries that this machine has elsewhere.",
    .most_operands = SIZE_MAX,
    .options = (const enum option_id[]){OPTION_APPLY, OPTION_UNDO, OPTION_PYTHON, OPTION_TRIALS,
                                        OPTION_MINUTES, OPTION_TIMEOUT, OPTION_DOWNLOAD,
                                        OPTION_BUILD, OPTION_FORMAT, OPTION_END},
    .formats = (const char *const[]){"text", "json", NULL},
    .operands_end_options = true,
    .run = fix_run,
};
