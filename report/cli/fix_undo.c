#include "report/cli/fix_undo.h"

#include <stdlib.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/cli/command.h"
#include "report/trial/apply/undo.h"
#include "report/trial/sandbox/interpreter.h"

static const char *undo_command(const struct journal *journal)
{
    return text_format("cudatrace fix --undo --python %s", quote_shell(journal->executable));
}

bool fix_is_whole(const char *prefix, struct failure *failure)
{
    journal_list journals = journals_find(prefix);
    return !journals.count || !journals.items->unfinished ||
           fail(failure, "a change of %s was cut short. To make it whole again: %s", prefix,
                undo_command(journals.items));
}

void fix_roll_back(const char *prefix)
{
    struct failure failure;
    journal_list journals = journals_find(prefix);
    if (!journals.count || !journals.items->unfinished)
        return;
    if (undo(journals.items, &failure))
        command_complain("killed in the middle of a change; %s is back as it was", prefix);
    else
        command_complain("%s. To make %s whole again: %s", failure.message, prefix,
                         undo_command(journals.items));
}

static bool is_of(const struct journal *journal, const char *python)
{
    const char *prefix = interpreter_prefix(python);
    return python && (text_equal(journal->prefix, prefix) ||
                      (!disk_has(path_join(prefix, "pyvenv.cfg")) &&
                       text_equal(journal->executable, disk_real_path(python))));
}

/* That of the Python which is named or active, or else the latest that was made from this folder.
 */
static const struct journal *journal_meant(const journal_list *journals,
                                           const struct options *options)
{
    text_list command = options->operands;
    if (option_value(options, OPTION_PYTHON))
        command = options->values[OPTION_PYTHON];
    const char *python = interpreter_guess(&command), *here = disk_real_path(".");
    EACH (journal, *journals)
        if (is_of(journal, python))
            return journal;
    EACH (journal, *journals)
        if (!option_value(options, OPTION_PYTHON) && !getenv("VIRTUAL_ENV") &&
            text_equal(journal->cwd, here))
            return journal;
    return NULL;
}

static int result_print(const struct journal *journal, const struct options *options)
{
    size_t files = 0;
    EACH (entry, journal->before)
        files += !S_ISDIR(entry->mode);
    if (text_equal(option_value(options, OPTION_FORMAT), "json"))
        json_print(stdout, json_pack("{sosI}", "environment", json_text(journal->prefix),
                                     "restored", (json_int_t)files));
    else
        printf("Put back %s. %s is as it was before --apply.\n", text_count(files, "file"),
               quote_terminal(journal->prefix));
    return EXIT_FINE;
}

int fix_undo(const struct options *options)
{
    workspaces_sweep();
    journal_list all = journals_find(NULL);
    const struct journal *meant = journal_meant(&all, options);
    if (!meant)
        return command_complain("there is no --apply to undo in this environment%s%s",
                                all.count ? ". For the last one elsewhere: " : "",
                                all.count ? undo_command(all.items) : "");
    struct workspace workspace;
    struct failure failure = {"another `cudatrace fix` has undone it already"};
    if (!workspace_open(&workspace, meant->prefix,
                        &(struct claim_terms){true, .after_death = fix_roll_back}, &failure))
        return command_complain("%s", failure.message);
    /* It may have changed while we waited for the environment. */
    journal_list own = journals_find(meant->prefix);
    bool undone = own.count && own.items->time == meant->time && undo(own.items, &failure);
    workspace_close(&workspace);
    if (undone)
        return result_print(own.items, options);
    return command_complain("%s%s", failure.message,
                            own.count && own.items->unfinished ? ". Mend that, and run --undo again"
                                                               : "");
}
