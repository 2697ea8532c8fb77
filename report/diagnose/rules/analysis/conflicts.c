#include "report/diagnose/rules/analysis/conflicts.h"

#include <signal.h>

#include "report/base/path.h"
#include "report/diagnose/outcome/costs.h"
#include "report/diagnose/rules/analysis/mismatch.h"
#include "report/packages/conflicts/find.h"

/* A pasted list of packages may have the one that a folder is named for. */
static void version_supply(struct party *party, const struct facts *facts)
{
    const struct package *listed =
        party->kind == PARTY_PACKAGE ? facts_package(facts, party->name, NULL) : NULL;
    if (listed)
        party->version = listed->version;
}

static struct conflict conflict_of(const struct examination *exam,
                                   const struct statement *statement)
{
    const struct conflict_facts *facts = &exam->facts->conflicts;
    const struct conflict *saved = conflict_behind(facts, statement);
    if (facts->sought)
        return saved ? *saved : (struct conflict){0};
    struct conflict conflict = conflict_find(&(struct inquiry){0}, statement);
    version_supply(&conflict.user, exam->facts);
    version_supply(&conflict.provider, exam->facts);
    return conflict;
}

/* A package whose binary did not load lacks names and operators for that reason, which the rules
 * about loads explain better. */
static bool follows_from_load(const struct examination *exam, const struct conflict *conflict)
{
    bool is_vague = conflict->kind == CONFLICT_OPERATOR || conflict_is_vague(conflict) ||
                    conflict->kind == CONFLICT_REFUSED;
    EACH (problem, exam->problems) {
        const struct package *suspect = problem->optional ? NULL : mismatch_suspect(exam, problem);
        if (suspect && is_vague && text_equal(suspect->name, conflict->user.name))
            return problem->cost.fatal ||
                   cost_of_hidden_loads(&exam->fate, &exam->problems, suspect).fatal;
        if (suspect && conflict->kind == CONFLICT_NAME && problem->cost.fatal &&
            text_equal(suspect->name, conflict->provider.name))
            return true;
    }
    return false;
}

/* Libraries print tracebacks that they get over. One that broke off an import cost a package. */
static bool cost_anything(const struct symptom *symptom)
{
    bool lost = symptom->effect != EFFECT_SURVIVED;
    for (const struct statement *link = symptom->said; link; link = link->inner)
        EACH (frame, link->frames)
            lost |= text_equal(frame->function, "<module>") && !frame_is_pythons(frame) &&
                    !frame_is_users(symptom->process, frame);
    return lost;
}

bool exam_audits_environment(const struct examination *exam)
{
    return exam->predicted && exam->cohort == exam->cohorts->items;
}

open_conflict_list exam_open_conflicts(const struct examination *exam, enum conflict_kind first,
                                       enum conflict_kind last)
{
    open_conflict_list open = {0};
    EACH (conflict, exam->facts->conflicts.conflicts)
        if (exam_audits_environment(exam) && conflict->kind >= first && conflict->kind <= last)
            *LIST_ADD(open) = (struct open_conflict){.conflict = *conflict};
    EACH (each, exam->symptoms) {
        const struct symptom *symptom = *each;
        if (!symptom->said || !cost_anything(symptom) ||
            explained_has_symptom(&exam->explained, symptom))
            continue;
        struct conflict conflict = conflict_of(exam, symptom->said);
        if (conflict.kind >= first && conflict.kind <= last && !follows_from_load(exam, &conflict))
            *LIST_ADD(open) = (struct open_conflict){symptom, conflict};
    }
    return open;
}

static struct party party_on_stack(const struct examination *exam, const struct symptom *symptom,
                                   const char *name)
{
    package_selection owners = {0};
    packages_add_once(&owners, symptom->package);
    EACH (library, symptom->process->crash->libraries)
        packages_add_once(&owners, facts_owner(exam->facts, *library));
    EACH (frame, symptom->frames)
        packages_add_once(&owners, facts_owner(exam->facts, frame->file));
    EACH (owner, owners)
        if (text_equal((*owner)->name, name))
            return (struct party){PARTY_PACKAGE, name, (*owner)->version, .site = (*owner)->site};
    return (struct party){0};
}

open_conflict_list exam_open_crashes(const struct examination *exam)
{
    open_conflict_list open = {0};
    EACH (each, exam->symptoms) {
        const struct symptom *symptom = *each;
        if (symptom->signal != SIGSEGV || !symptom->process->crash || !symptom->package ||
            explained_has_symptom(&exam->explained, symptom))
            continue;
        EACH (pin, exam->facts->conflicts.unmet) {
            struct conflict conflict = {CONFLICT_OTHER,
                                        party_on_stack(exam, symptom, pin->requirer),
                                        .provider = party_on_stack(exam, symptom, pin->name)};
            if (!pin->extra && conflict.user.kind && conflict.provider.kind &&
                (text_equal(symptom->package->name, pin->name) ||
                 text_equal(symptom->package->name, pin->requirer)))
                *LIST_ADD(open) = (struct open_conflict){symptom, conflict};
        }
    }
    return open;
}

/* A file that an import cannot do without is at fault. A package may never call a library of its
 * own, and may well work with a release that its requirement excludes. */
static bool import_must_fail(const struct conflict *conflict)
{
    return conflict->file &&
           (text_ends(conflict->file, ".py") || !text_starts(path_base(conflict->file), "lib"));
}

struct finding *findings_explain_conflict(finding_list *findings, const struct open_conflict *open,
                                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *headline = text_vformat(format, arguments);
    va_end(arguments);
    const struct conflict *conflict = &open->conflict;
    struct finding *finding =
        findings_add(findings, SEVERITY_WARNING,
                     conflict_is_vague(conflict) ? BASIS_INFERRED : BASIS_MEASURED, "%s", headline);
    finding->key = text_format("%s %s", text_or(conflict->user.name, ""),
                               conflict->provider.kind ? conflict->provider.name
                                                       : text_or(conflict->name, ""));
    finding->whole_job = !open->symptom;
    if (open->symptom)
        finding_explains_symptom(finding, open->symptom);
    else if (import_must_fail(conflict))
        finding->severity = SEVERITY_ERROR;
    return finding;
}

const struct package *exam_party_package(const struct examination *exam, const struct party *party)
{
    if (party->kind != PARTY_PACKAGE)
        return NULL;
    struct package *made = NEW(struct package);
    *made = (struct package){party->name, text_or(party->version, "unknown"),
                             .site = text_or(party->site, "")};
    const struct package *saved = facts_package(exam->facts, party->name, made);
    return saved && text_equal(saved->version, made->version) ? saved : made;
}
