#include "report/render/failure.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/wording/conflicts.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/exceptions.h"
#include "report/render/finding.h"

enum {
    INDENT = 2,
    LONGEST_HEADLINE = 300,
    LONGEST_LINE = 130,
    MOST_MORE_LINES = 2,
    /* Where no finding explains a message, its own words are all that the user has. */
    LONGEST_UNEXPLAINED = 700,
    MOST_UNEXPLAINED_LINES = 8,
    MOST_FOLLOWERS = 3
};

static text_list lines_of(const struct symptom *symptom)
{
    text_list all = texts_split(symptom->message, "\n"), lines = {0};
    EACH (line, all)
        if (*text_trim(*line))
            texts_add(&lines, text_trim(*line));
    return lines;
}

static const char *symptom_describe(const struct symptom *symptom, size_t most)
{
    text_list lines = lines_of(symptom);
    const char *site =
        symptom->package ? text_format("%s/", path_folder(symptom->package->site)) : NULL;
    const char *line = lines.count ? lines.items[0] : NULL;
    line = line && site && strlen(site) > strlen("//") ? text_replace(line, site, "") : line;
    if (symptom->kind == SYMPTOM_SIGNAL)
        return text_format("%s (%s)%s%s", symptom->type, strsignal(symptom->signal),
                           symptom->library ? " in " : "",
                           text_or(path_base(symptom->library), ""));
    const char *module_end = symptom->type ? strrchr(symptom->type, '.') : NULL;
    if (symptom->type && line)
        return text_shorten(text_format("%s: %s",
                                        module_end && isupper((unsigned char)module_end[1])
                                            ? module_end + 1
                                            : symptom->type,
                                        line),
                            most);
    return text_shorten(text_or(symptom->type, text_or(line, "an unknown error")), most);
}

static bool is_explained(const struct diagnosis *diagnosis)
{
    EACH (finding, diagnosis->findings)
        if ((*finding)->cost.fatal && (*finding)->severity == SEVERITY_ERROR)
            return true;
    return false;
}

const char *failure_in_brief(const struct diagnosis *diagnosis)
{
    return symptom_describe(diagnosis->outcome->root, LONGEST_HEADLINE);
}

const char *failure_headline(const struct diagnosis *diagnosis)
{
    return is_explained(diagnosis)
               ? failure_in_brief(diagnosis)
               : symptom_describe(diagnosis->outcome->root, LONGEST_UNEXPLAINED);
}

/* A library may print its error and return None. Any other plain exception in the user's code is
 * about its own line, whatever was printed. */
static const struct symptom *possible_reason(const struct diagnosis *diagnosis)
{
    const struct symptom *root = diagnosis->outcome->root;
    const struct code_frame *frame = symptom_frame(root);
    bool plain = frame && frame_is_users(root->process, frame) &&
                 exception_class(root->type) == EXCEPTION_PLAIN &&
                 !text_has(root->message, "NoneType");
    return plain || is_explained(diagnosis) ? NULL : diagnosis->outcome->beside;
}

/* An import that fails, or an assertion about the GPU, is about the machine wherever it stands. */
static bool is_users_bug(const struct diagnosis *diagnosis)
{
    const struct symptom *root = diagnosis->outcome->root;
    const struct code_frame *frame = symptom_frame(root);
    return root->kind == SYMPTOM_EXCEPTION && !root->known && !root->library &&
           symptom_role(root) == ROLE_CAUSE && frame && frame_is_users(root->process, frame) &&
           !exception_is_of_import(root->type) && !symptom_is_about(root, SUBJECT_GPU) &&
           !is_explained(diagnosis) && !possible_reason(diagnosis);
}

/* The package in which the user's own line asked for a name that is not there, or NULL. */
static const struct party *party_lacking_name(const struct symptom *root)
{
    const struct facts *facts = root->process->facts;
    const struct conflict *conflict =
        facts && root->said ? conflict_behind(&facts->conflicts, root->said) : NULL;
    return conflict && conflict->kind == CONFLICT_OWN_LINE ? &conflict->provider : NULL;
}

static bool was_stopped(const struct symptom *root)
{
    return root->signal == SIGINT || root->signal == SIGTERM || root->signal == SIGHUP ||
           text_equal(root->type, "KeyboardInterrupt");
}

const char *failure_verdict(const struct diagnosis *diagnosis)
{
    const struct symptom *root = diagnosis->outcome->root;
    return was_stopped(root)                                     ? "stopped from outside"
           : is_users_bug(diagnosis) || party_lacking_name(root) ? "failed in your own code"
                                                                 : "failed, cause unknown";
}

static void say(evidence_list *evidence, const char *label, const char *text)
{
    *LIST_ADD(*evidence) = (struct evidence){label, .text = text};
}

static const char *frame_describe(const struct process *process, const struct code_frame *frame)
{
    const char *cwd = process->environment->cwd;
    bool near =
        frame_is_users(process, frame) && cwd && strlen(cwd) > 1 && path_within(frame->file, cwd);
    bool named = frame->function && !text_equal(frame->function, "<module>");
    return text_format("%s%s%s%s",
                       near ? path_below(frame->file, cwd) : wording_path(process, frame->file),
                       frame->line ? text_format(", line %lld", (long long)frame->line) : "",
                       named ? ", in " : "", named ? frame->function : "");
}

static void places_say(evidence_list *evidence, const struct symptom *root)
{
    const struct process *process = root->process;
    const struct code_frame *inner = symptom_frame(root), *users = NULL;
    const char *owner = root->package ? text_format("%s: ", wording_package(root->package)) : "";
    if (root->library)
        say(evidence, "in", text_format("%s%s", owner, wording_path(process, root->library)));
    if (inner)
        say(evidence, root->library ? "under" : "in",
            text_format("%s%s", root->library ? "" : owner, frame_describe(process, inner)));
    const frame_list chain[] = {root->said ? root->said->frames : root->frames, root->frames};
    for (size_t i = 0; i < COUNT(chain); i++)
        EACH (frame, chain[i])
            users = frame_is_users(process, frame) ? frame : users;
    if (users && users != inner)
        say(evidence, "from", frame_describe(process, users));
}

static const char *process_describe(const struct process *process)
{
    const text_list *argv = &process->argv;
    const char *program = path_base(argv->count ? argv->items[0] : process->exe);
    size_t at = 1;
    while (at < argv->count && text_has_word("-u -B -O -m", argv->items[at]))
        at++;
    if (text_starts(program, "python") && at < argv->count && argv->items[at][0] != '-')
        program = path_base(argv->items[at]);
    program = process->log_file ? process->speaker : program;
    return process->rank != NOT_KNOWN
               ? text_format("rank %d", process->rank)
               : text_or(program, process->log_file ? "a process" : "a child of the job");
}

static const char *line_describe(const struct symptom *symptom)
{
    const struct process *process = symptom->process;
    return text_format("line %lld of %s%s%s", (long long)symptom->statement->line,
                       process->log_file->name, process->speaker ? ", from " : "",
                       process->speaker ? process_describe(process) : "");
}

/* Those that ended alike stand in one line. */
static void followers_say(evidence_list *evidence, const struct job_outcome *outcome)
{
    struct group {
        const struct symptom *first;
        size_t count;
    };
    LIST(struct group) groups = {0};
    EACH (each, outcome->following) {
        const struct symptom *symptom = *each;
        struct group *own = NULL;
        EACH (group, groups)
            own = text_equal(text_or(group->first->type, ""), text_or(symptom->type, "")) &&
                          group->first->known == symptom->known
                      ? group
                      : own;
        if (own)
            own->count++;
        else if (symptom->kind != SYMPTOM_EXIT && groups.count < MOST_FOLLOWERS)
            *LIST_ADD(groups) = (struct group){symptom, 1};
    }
    EACH (group, groups) {
        const struct symptom *first = group->first;
        bool alike =
            text_equal(first->type, outcome->root->type) && symptom_role(first) == ROLE_CAUSE;
        say(evidence, alike ? "also" : "then",
            text_format("%s%s: %s", process_describe(first->process),
                        group->count > 1 ? text_format(" and %zu more", group->count - 1) : "",
                        symptom_describe(first, LONGEST_LINE)));
    }
}

static const char *exception_describe(const struct statement *statement)
{
    return symptom_describe(
        &(struct symptom){.type = statement->type, .message = statement->message}, LONGEST_LINE);
}

/* A slip in a handler or in `finally` hides the exception that it was to deal with. */
static void neighbours_say(evidence_list *evidence, const struct diagnosis *diagnosis)
{
    const struct symptom *root = diagnosis->outcome->root, *outlived = diagnosis->outcome->outlived;
    if (root->said != root->statement && !text_equal(root->said->message, root->message))
        say(evidence, "shown as", exception_describe(root->said));
    if (root->statement && root->statement->inner && is_users_bug(diagnosis))
        say(evidence, "handling", exception_describe(root->statement->inner));
    else if (outlived && !diagnosis->trace->log)
        say(evidence, "earlier", symptom_describe(outlived, LONGEST_LINE));
    if (possible_reason(diagnosis))
        say(evidence, "printed", symptom_describe(possible_reason(diagnosis), LONGEST_HEADLINE));
}

static bool broke_off_import(const struct symptom *symptom)
{
    EACH (frame, symptom->frames)
        if (text_equal(frame->function, "<module>") && text_has(frame->file, "-packages/"))
            return true;
    return false;
}

/* Our handler needs room on the stack, so a stack that overflows leaves only the signal. */
static bool crashed_unrecorded(const struct symptom *symptom)
{
    const struct process *process = symptom->process;
    return symptom->signal == SIGSEGV && process->traced && !process->log_file && !process->crash &&
           !symptom->said && text_starts(path_base(process->exe), "python");
}

static const char *next_step(const struct symptom *root)
{
    /* The system refused something, and would refuse any other release too. */
    if (text_starts(root->message, "[Errno "))
        return "";
    if (broke_off_import(root))
        return " A package that fails as it is imported often does not fit another. To try other "
               "releases, put 'cudatrace fix --' before the command.";
    if (root->kind == SYMPTOM_EXCEPTION && root->package && !root->process->log_file)
        return " If this code works with other releases of its packages, put 'cudatrace fix --' "
               "before the command to find them.";
    if (root->signal == SIGABRT && root->kind == SYMPTOM_SIGNAL && root->process->log_file)
        return " A program that aborts most often says why first, so read the lines above that "
               "one.";
    if (crashed_unrecorded(root))
        return " The process could not record where it was, as happens in an endless recursion. To "
               "see the line, run it again with PYTHONFAULTHANDLER=1.";
    return "";
}

static const char *remark_on(const struct diagnosis *diagnosis)
{
    const struct symptom *root = diagnosis->outcome->root;
    if (diagnosis->outcome->guessed && diagnosis->trace->log)
        return "The log goes on after it, and does not show for certain that it ended the job.";
    if (diagnosis->outcome->lingered)
        return "The process ran on for a while after that; it may have ended for another reason.";
    if (diagnosis->outcome->guessed)
        return "The job failed after that process did; it may have had another reason.";
    if (is_explained(diagnosis) || was_stopped(root))
        return NULL;
    const struct party *lacking = party_lacking_name(root);
    if (lacking)
        return text_format("Your own code asks for a name that %s does not have there. If it is "
                           "spelt right, the code was written for another release. To try other "
                           "releases, put 'cudatrace fix --' before the command.",
                           wording_party(lacking));
    if (is_users_bug(diagnosis))
        return "That line is in your own code, and no library or GPU fault leads to it.";
    if (possible_reason(diagnosis))
        return "That error was printed next to the exception, and may be its reason.";
    if (root->kind == SYMPTOM_EXIT && diagnosis->outcome->outlived)
        return "It went on after that error, and gave no other reason when it ended.";
    if (root->kind == SYMPTOM_EXIT)
        return "The trace holds no error message of it. If the job writes its errors to a file, "
               "give that file to 'cudatrace why --here'.";
    if (symptom_role(root) != ROLE_CAUSE && root->said)
        return "That only says that something else failed, and no process was heard to say what.";
    if (diagnosis->counts[SEVERITY_ERROR])
        return NULL;
    return text_format("cudatrace knows no more of its cause.%s", next_step(root));
}

evidence_list failure_evidence(const struct diagnosis *diagnosis)
{
    const struct symptom *root = diagnosis->outcome->root;
    const struct process *process = root->process;
    evidence_list evidence = {0};
    text_list lines = root->kind == SYMPTOM_SIGNAL ? (text_list){0} : lines_of(root);
    size_t most = is_explained(diagnosis) ? MOST_MORE_LINES : MOST_UNEXPLAINED_LINES;
    for (size_t i = 1; i < lines.count && i <= most; i++)
        say(&evidence, "", text_shorten(lines.items[i], LONGEST_LINE));
    if (process->log_file)
        say(&evidence, "at", line_describe(root));
    places_say(&evidence, root);
    bool one_of_many = diagnosis->trace->processes.count > 1 || process->rank != NOT_KNOWN ||
                       process->pid != trace_leader(diagnosis->trace)->pid;
    if (one_of_many && !process->log_file)
        say(&evidence, "process",
            text_format("%d, %s%s%s", process->pid, process_describe(process),
                        process->rank != NOT_KNOWN && process->host ? " on " : "",
                        process->rank != NOT_KNOWN ? text_or(process->host, "") : ""));
    neighbours_say(&evidence, diagnosis);
    followers_say(&evidence, diagnosis->outcome);
    if (diagnosis->outcome->hidden)
        say(&evidence, "",
            "The script exited with 0 all the same. 'set -eo pipefail' at its start would pass the "
            "failure on.");
    if (remark_on(diagnosis))
        say(&evidence, "", remark_on(diagnosis));
    return evidence;
}

void failure_print(struct terminal *terminal, const struct diagnosis *diagnosis)
{
    if (!diagnosis->outcome->root)
        return;
    terminal_write(terminal, STYLE_ERROR, "ended by");
    terminal_wrap(terminal, STYLE_STRONG, INDENT, text_format(" %s", failure_headline(diagnosis)));
    evidence_list evidence = failure_evidence(diagnosis);
    evidence_print(terminal, &evidence);
}

static json_t *symptom_json(const struct symptom *symptom)
{
    const struct process *process = symptom->process;
    json_t *frames = json_array();
    EACH (frame, symptom->frames)
        json_array_append_new(frames,
                              json_pack("{so so so}", "file", json_text(frame->file), "line",
                                        frame->line ? json_integer(frame->line) : json_null(),
                                        "function", json_text(frame->function)));
    return json_pack("{ss so so so so so so so}", "kind", symptom_kind_names[symptom->kind], "type",
                     json_text(symptom->type), "message", json_text(symptom->message), "pid",
                     process->pid ? json_integer(process->pid) : json_null(), "rank",
                     process->rank == NOT_KNOWN ? json_null() : json_integer(process->rank),
                     "frames", frames, "library", json_text(symptom->library), "package",
                     symptom->package ? package_json(symptom->package) : json_null());
}

json_t *failure_json(const struct diagnosis *diagnosis)
{
    const struct job_outcome *outcome = diagnosis->outcome;
    if (!outcome->root)
        return json_null();
    json_t *object = symptom_json(outcome->root), *followed = json_array();
    EACH (symptom, outcome->following) {
        json_t *follower = symptom_json(*symptom);
        json_object_del(follower, "frames");
        json_array_append_new(followed, follower);
    }
    json_object_set_new(
        object, "basis",
        json_string(basis_names[outcome->guessed ? BASIS_INFERRED : BASIS_MEASURED]));
    json_object_set_new(object, "own_code", json_boolean(is_users_bug(diagnosis)));
    json_object_set_new(object, "unmarked",
                        json_boolean(outcome->root->said && outcome->root->said->unmarked));
    json_object_set_new(object, "followed", followed);
    const struct log_file *file = outcome->root->process->log_file;
    if (file)
        json_object_set_new(object, "log",
                            json_pack("{so sI}", "file", json_text(file->name), "line",
                                      (json_int_t)outcome->root->statement->line));
    return object;
}
