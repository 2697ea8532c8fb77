#include "report/trial/search/fault.h"

#include <ctype.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/knowledge/exceptions.h"
#include "report/packages/conflicts/source.h"
#include "report/packages/python.h"

enum { MOST_SUSPECTS = 5 };

/* Versions, addresses and temporary folders differ between two runs that fail alike. */
static const char *symptom_key(const struct symptom *symptom)
{
    struct buffer key = {0};
    buffer_format(&key, "%s %s", text_or(symptom->type, ""),
                  symptom->package ? symptom->package->name : "");
    text_list words =
        texts_split(text_between(text_trim(text_or(symptom->message, "")), "", "\n"), " ");
    EACH (word, words)
        if (!strchr(*word, '/') && !isdigit((unsigned char)(*word)[strspn(*word, "('\"=<>")]) &&
            !strchr(*word, '='))
            buffer_format(&key, " %s", *word);
    return buffer_text(&key);
}

static const struct package *owner_of(const struct symptom *symptom, const struct code_frame *frame)
{
    const struct facts *facts = symptom->process->facts;
    return facts && text_starts(frame->file, "/") ? facts_owner(facts, frame->file) : NULL;
}

static void suspect_add(struct fault *fault, const char *name)
{
    if (fault->suspects.count < MOST_SUSPECTS)
        texts_add_once(&fault->suspects, name);
}

static void suspects_of_frames(struct fault *fault, const frame_list *frames)
{
    for (size_t i = frames->count; i--;) {
        const struct package *owner = owner_of(fault->symptom, &frames->items[i]);
        suspect_add(fault, owner ? owner->name : NULL);
    }
}

static void suspects_find(struct fault *fault)
{
    const struct symptom *symptom = fault->symptom;
    EACH (finding, fault->diagnosis->findings)
        if ((*finding)->severity == SEVERITY_ERROR || *finding == fault->finding)
            EACH (package, (*finding)->packages)
                suspect_add(fault, (*package)->name);
    if (!symptom)
        return;
    const struct facts *facts = symptom->process->facts;
    if (facts && symptom->statement)
        fault->conflict = conflict_behind(&facts->conflicts, symptom->statement);
    if (fault->conflict && fault->conflict->provider.kind == PARTY_PACKAGE)
        suspect_add(fault, fault->conflict->provider.name);
    if (fault->conflict && fault->conflict->user.kind == PARTY_PACKAGE)
        suspect_add(fault, fault->conflict->user.name);
    suspect_add(fault, symptom->package ? symptom->package->name : NULL);
    suspects_of_frames(fault, &symptom->frames);
    for (const struct statement *each = symptom->said; each; each = each->inner)
        suspects_of_frames(fault, &each->frames);
}

static bool is_called(const struct installed *installed, const char *word)
{
    bool found = text_equal(installed->package.name, word);
    EACH (folder, installed->folders)
        found |= text_equal(path_base(*folder), word);
    return found && installed->metadata;
}

/* An error in the user's own code may hold any word, so it counts only if it is about a module. */
void fault_add_named(struct fault *fault, const installed_list *packages)
{
    const struct symptom *symptom = fault->symptom;
    if (fault->kind != FAULT_FAILURE)
        return;
    if (!fault->suspects.count && !exception_is_of_import(symptom->type) &&
        !text_starts(symptom->message, "module '"))
        return;
    text_list words = texts_split(text_between(symptom->message, "", "\n"), " '\"`(),:<>=");
    EACH (word, words)
        EACH (each, *packages)
            if (is_called(*each, text_between(*word, "", ".")))
                suspect_add(fault, (*each)->package.name);
}

/* The user's last line, if that is an absolute import. */
static const char *import_of(const struct symptom *symptom)
{
    const frame_list *frames = symptom->said ? &symptom->said->frames : &symptom->frames;
    const struct code_frame *last = NULL;
    EACH (frame, *frames)
        last = frame_is_users(symptom->process, frame) ? frame : last;
    const char *cwd = text_or(symptom->process->environment->cwd, ".");
    const char *text = last ? disk_read(path_join(cwd, last->file)) : NULL;
    const char *statement = text ? source_statement(text, last->line) : NULL;
    statement = statement ? text_trim(statement) : NULL;
    bool imports = text_starts(statement, "import ") ||
                   (text_starts(statement, "from ") && !text_starts(statement, "from ."));
    return imports && !text_has(statement, ";") ? statement : NULL;
}

/* A fault of the environment is worth curing on a machine without a GPU too, as on a login node. */
static const struct finding *gpu_loss(const struct diagnosis *diagnosis)
{
    EACH (each, diagnosis->findings) {
        const struct finding *finding = *each;
        enum consequence consequence = finding->rule->consequence;
        if (!finding->exam || finding->severity == SEVERITY_NOTE || consequence == CONSEQUENCE_SLOW)
            continue;
        bool is_error = finding->severity == SEVERITY_ERROR;
        if (is_error || (consequence == CONSEQUENCE_FAULT ? finding_costs_gpu(finding)
                                                          : exam_shows_gpu(finding->exam)))
            return finding;
    }
    return NULL;
}

/* A server may outlive the worker that failed. */
static const struct symptom *recurrence(const struct diagnosis *diagnosis,
                                        const struct fault *earlier)
{
    EACH (exam, diagnosis->exams)
        EACH (symptom, exam->symptoms)
            if (earlier && text_equal(symptom_key(*symptom), earlier->key))
                return *symptom;
    return NULL;
}

/* The user's own code may rest for good reason, as a daemon does between its tasks. */
static bool rests_in_own_code(const struct symptom *stop)
{
    if (!stop)
        return true;
    const struct code_frame *frame = symptom_frame(stop);
    return !frame || frame_is_users(stop->process, frame);
}

static void kind_judge(struct fault *fault, const struct fault *earlier)
{
    const struct diagnosis *diagnosis = fault->diagnosis;
    const struct symptom *root = diagnosis->outcome->root;
    const struct symptom *failure = fault->end == RUN_ENDED ? root : recurrence(diagnosis, earlier);
    if (fault->end == RUN_IDLE &&
        (!earlier || earlier->kind == FAULT_HANG || !rests_in_own_code(root))) {
        fault->kind = FAULT_HANG;
        fault->symptom = root;
        fault->key = "hang";
    } else if (failure) {
        fault->kind = FAULT_FAILURE;
        fault->symptom = failure;
        fault->key = symptom_key(failure);
    } else if ((fault->finding = gpu_loss(diagnosis))) {
        fault->kind = FAULT_NO_GPU;
        fault->key = text_format("%s %s", fault->finding->rule->id,
                                 texts_join(&fault->finding->libraries, " "));
    }
}

struct fault *fault_read(const struct diagnosis *diagnosis, enum run_end end,
                         const struct fault *earlier)
{
    struct fault *fault = NEW(struct fault);
    *fault = (struct fault){.end = end, .diagnosis = diagnosis};
    EACH (exam, diagnosis->exams)
        fault->had_gpu |= exam->driver.started;
    kind_judge(fault, earlier);
    if (fault->kind)
        suspects_find(fault);
    if (fault->kind == FAULT_FAILURE)
        fault->import = import_of(fault->symptom);
    return fault;
}

static const frame_list *outer_frames(const struct symptom *symptom)
{
    return symptom->said && symptom->said->frames.count ? &symptom->said->frames : &symptom->frames;
}

bool fault_is_earlier(const struct fault *after, const struct fault *before,
                      const package_change_list *changes)
{
    if (!after->symptom || !before->symptom)
        return after->kind == FAULT_FAILURE && before->kind == FAULT_NO_GPU;
    const struct conflict_facts changed = {.changes = *changes};
    const frame_list *late = outer_frames(after->symptom), *early = outer_frames(before->symptom);
    for (size_t i = 0; i < late->count && i < early->count; i++) {
        const struct code_frame *one = &late->items[i], *other = &early->items[i];
        const struct package *owner = owner_of(after->symptom, one);
        if (!text_equal(one->file, other->file) || !text_equal(one->function, other->function) ||
            (owner && package_change_of(&changed, owner->name)))
            return false;
        if (one->line != other->line)
            return one->line < other->line;
    }
    return false;
}
