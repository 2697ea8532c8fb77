/* A program that could not be started: it was not found, or its first line was not. */
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/causes/inquiry.h"

static bool has_windows_endings(const struct lost_interpreter *lost)
{
    return text_ends(lost->interpreter, "\r");
}

static enum proof environment_moved(const struct inquiry *inquiry, struct finding *draft)
{
    const struct lost_interpreter *lost = &inquiry->state->script;
    if (!lost->interpreter || !lost->script)
        return PROOF_NONE;
    if (has_windows_endings(lost))
        return PROOF_AGAINST;
    if (lost->beside)
        finding_advise(draft, text_format("Its environment seems to have been moved. Put %s before "
                                          "the script's path, or make the environment again.",
                                          lost->beside));
    else
        finding_advise(draft, "Correct that line. If an installer wrote the script, make its "
                              "environment again.");
    finding_say(draft, "script", "%s", lost->script);
    return proved(draft, "the first line of %s names %s, which is not there",
                  path_base(lost->script), lost->interpreter);
}

static enum proof script_crlf(const struct inquiry *inquiry, struct finding *draft)
{
    const struct lost_interpreter *lost = &inquiry->state->script;
    if (!has_windows_endings(lost) || !lost->script)
        return PROOF_NONE;
    struct step step = step_run("sed --follow-symlinks -i s/\\r$// --");
    texts_add(&step.words, lost->script);
    finding_advise_step(draft, "Convert it:", step);
    return proved(draft, "%s was saved with Windows line endings", path_base(lost->script));
}

static const char *program_named(const struct inquiry *inquiry)
{
    const char *name = text_between(inquiry->message, ": '", "'");
    return name && *name && !strchr(name, '/') ? name : NULL;
}

static enum proof program_off_path(const struct inquiry *inquiry, struct finding *draft)
{
    const char *name = program_named(inquiry), *folder = inquiry->state->program_folder;
    if (!name || !folder)
        return PROOF_NONE;
    text_list folders = {0};
    texts_add(&folders, folder);
    finding_advise_step(draft, "Put that environment's programs on PATH:",
                        step_prepend("PATH", folders, inquiry_variable(inquiry, "PATH")));
    return proved(draft, "the program %s is in %s, which is not on the job's PATH", name, folder);
}

static enum proof program_absent(const struct inquiry *inquiry, struct finding *draft)
{
    const char *name = program_named(inquiry);
    draft->basis = BASIS_INFERRED;
    return name ? proved(draft, "the job starts a program %s, which is not on its PATH", name)
                : PROOF_NONE;
}

cause_tests program_tests = {[CAUSE_ENVIRONMENT_MOVED] = environment_moved,
                             [CAUSE_SCRIPT_CRLF] = script_crlf,
                             [CAUSE_PROGRAM_OFF_PATH] = program_off_path,
                             [CAUSE_PROGRAM_ABSENT] = program_absent};
