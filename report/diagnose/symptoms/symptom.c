#include "report/diagnose/symptoms/symptom.h"

#include <signal.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/exceptions.h"
#include "report/knowledge/failures/results.h"
#include "report/knowledge/python_files.h"
#include "report/packages/metadata.h"
#include "report/packages/site.h"
#include "report/words/signals.h"

enum { LONGEST_QUOTE = 160 };

const char *const symptom_kind_names[] = {"exception", "signal", "message", "exit", "call", NULL};

static enum message_role role_of(const struct statement *statement)
{
    return statement->known ? statement->known->role : ROLE_CAUSE;
}

/* A known message may be a package's guess at a failure whose declared cause says what it was. */
static bool has_other_known_cause(const struct statement *outer)
{
    for (const struct statement *link = outer; link->inner && link->raised_from; link = link->inner)
        if (link->inner->known && role_of(link->inner) == ROLE_CAUSE &&
            !text_equal(link->inner->known->topic, outer->known->topic))
            return true;
    return false;
}

/* An exception that only came while another was handled is a failure of its own, unless it says no
 * more than that something failed. */
static bool leaves_it_to_inner(const struct statement *outer)
{
    const struct statement *inner = outer->inner;
    bool repeats = inner->message && *inner->message && text_has(outer->message, inner->message);
    if (role_of(outer) != ROLE_CAUSE || repeats)
        return true;
    if (outer->known)
        return has_other_known_cause(outer);
    return outer->raised_from &&
           (inner->known || text_equal(inner->type, outer->type) ||
            exception_class(outer->type) != EXCEPTION_PLAIN || exception_is_of_import(outer->type));
}

static const struct statement *most_telling(const struct statement *statement)
{
    while (statement->inner && leaves_it_to_inner(statement))
        statement = statement->inner;
    return statement;
}

bool frame_is_pythons(const struct code_frame *frame)
{
    return !frame->file || text_starts(frame->file, "<frozen ") ||
           (text_has(frame->file, "/lib/python3") && !python_site_of(frame->file)) ||
           (text_has(frame->file, "/lib64/python3") && !python_site_of(frame->file));
}

bool frame_is_users(const struct process *process, const struct code_frame *frame)
{
    if (frame_is_pythons(frame) || python_site_of(frame->file))
        return false;
    /* Python makes up such names for the code that dataclasses and the like generate. */
    if (text_equal(frame->file, "<string>"))
        return texts_have(&process->argv, "-c") || text_equal(frame->function, "<module>");
    if (python_file_is_cythons(frame->file))
        return false;
    return !text_starts(frame->file, "/") || !facts_owner(process->facts, frame->file);
}

const struct code_frame *symptom_frame(const struct symptom *symptom)
{
    const struct code_frame *compiled = NULL;
    for (size_t i = symptom->frames.count; i--;) {
        const struct code_frame *frame = &symptom->frames.items[i];
        /* The user's line may call a package's compiled code, with none of its Python between. */
        if (frame_is_users(symptom->process, frame))
            return compiled ? compiled : frame;
        if (!frame_is_pythons(frame) && text_starts(frame->file, "/"))
            return frame;
        compiled = !compiled && python_file_is_cythons(frame->file) ? frame : compiled;
    }
    return NULL;
}

/* With only a log to go by, a package has the name of its folder. */
static const struct package *package_told(const struct log *log, const char *file)
{
    const char *site = python_site_of(file);
    const char *folder = site ? text_between(path_below(file, site), "", "/") : NULL;
    if (!folder || !*folder)
        return NULL;
    struct package *package = NEW(struct package);
    if (!metadata_from_folder_name(folder, package))
        package->name = metadata_normal_name(text_between(folder, "", "."));
    const struct package *listed = facts_package(&log->told, package->name, NULL);
    *package = listed ? *listed : *package;
    package->site = site;
    return package;
}

static void package_find(struct symptom *symptom)
{
    const struct code_frame *frame = symptom_frame(symptom);
    const char *file = text_or(symptom->library, frame ? frame->file : NULL);
    symptom->package = text_starts(file, "/") ? facts_owner(symptom->process->facts, file) : NULL;
    if (file && symptom->process->log_file && !symptom->process->facts)
        symptom->package = package_told(symptom->process->log_file->log, file);
}

static void symptom_add(symptom_list *symptoms, const struct process *process, int64_t time,
                        struct symptom symptom)
{
    symptom.process = process;
    symptom.time_us = process->start_us + time / 1000;
    package_find(&symptom);
    struct symptom *added = *LIST_ADD(*symptoms) = NEW(struct symptom);
    *added = symptom;
}

static struct symptom symptom_of_statement(const struct statement *said)
{
    static const enum symptom_kind kinds[] = {[STATEMENT_EXCEPTION] = SYMPTOM_EXCEPTION,
                                              [STATEMENT_MESSAGE] = SYMPTOM_MESSAGE,
                                              [STATEMENT_SIGNAL] = SYMPTOM_SIGNAL};
    const struct statement *told = most_telling(said);
    return (struct symptom){
        kinds[told->kind],        .said = said,
        .statement = told,        .type = told->type,
        .message = told->message, .frames = told->frames.count ? told->frames : said->frames,
        .known = told->known,     .signal = told->signal};
}

static struct symptom symptom_of_signal(int signal)
{
    const char *name = text_or(signal_name(signal), text_format("signal %d", signal));
    return (struct symptom){SYMPTOM_SIGNAL, .type = name, .message = strsignal(signal),
                            .signal = signal};
}

static void ending_add(symptom_list *symptoms, const struct process *process)
{
    const struct crash *crash = process->crash;
    const struct ending *ending = &process->ending;
    if (crash) {
        struct symptom symptom = symptom_of_signal(crash->signal);
        symptom.library = crash->library;
        symptom.frames = crash->frames;
        symptom_add(symptoms, process, crash->time, symptom);
    } else if (ending->signal) {
        symptom_add(symptoms, process, process->latest, symptom_of_signal(ending->signal));
    } else if (ending_failed(ending)) {
        const char *message = text_or(ending->error, text_format("exit status %d", ending->status));
        symptom_add(symptoms, process, process->latest,
                    (struct symptom){SYMPTOM_EXIT, .message = message});
    }
}

int symptoms_compare_times(const void *a, const void *b)
{
    int64_t x = (*(struct symptom *const *)a)->time_us, y = (*(struct symptom *const *)b)->time_us;
    return (x > y) - (x < y);
}

symptom_list symptoms_find(const struct process *process)
{
    symptom_list symptoms = {0};
    EACH (said, process->statements)
        if (role_of(*said) != ROLE_NOISE || (*said)->kind != STATEMENT_MESSAGE)
            symptom_add(&symptoms, process, (*said)->time, symptom_of_statement(*said));
    EACH (call, process->calls)
        if (call->result && call->ns != NOT_KNOWN &&
            !result_meaning(call->function, call->result).routine)
            symptom_add(&symptoms, process, call->start + call->ns,
                        (struct symptom){SYMPTOM_CALL, .type = call->function, .call = call});
    LIST_SORT(symptoms, symptoms_compare_times);
    ending_add(&symptoms, process);
    return symptoms;
}

void symptom_add_crash(struct symptom *symptom, const struct symptom *crash)
{
    symptom->signal = crash->signal;
    symptom->library = crash->library;
    if (!symptom->frames.count)
        symptom->frames = crash->frames;
    package_find(symptom);
}

const char *symptom_quote(const struct symptom *symptom)
{
    const char *line = text_between(text_or(symptom->message, ""), "", "\n");
    return text_shorten(
        text_format("%s%s%s", text_or(symptom->type, ""), symptom->type && *line ? ": " : "", line),
        LONGEST_QUOTE);
}

enum message_role symptom_role(const struct symptom *symptom)
{
    bool from_outside = symptom->signal == SIGTERM || symptom->signal == SIGINT ||
                        symptom->signal == SIGHUP || symptom->signal == SIGPIPE;
    enum exception_class class =
        exception_class(symptom->kind == SYMPTOM_EXCEPTION ? symptom->type : NULL);
    if (symptom->known && symptom->known->role != ROLE_NOISE)
        return symptom->known->role;
    /* With no message, it is what a pipe of multiprocessing gives once its other end has gone. */
    from_outside |= text_equal(symptom->type, "EOFError") && !*text_or(symptom->message, "");
    if (from_outside || class == EXCEPTION_FROM_OUTSIDE)
        return ROLE_CASCADE;
    return class == EXCEPTION_OF_CHILD || symptom->kind == SYMPTOM_EXIT ? ROLE_WRAPPER : ROLE_CAUSE;
}
