/* package-mismatch, as a Python exception shows it. */
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/analysis/odd_party.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"

static bool lacks_own(const struct conflict *conflict)
{
    return conflict->kind == CONFLICT_ALONE && conflict->name && *conflict->name;
}

static const char *fault_describe(const struct conflict *conflict)
{
    const char *user = wording_party(&conflict->user),
               *provider = wording_party(&conflict->provider);
    const char *name = conflict->name, *callee = conflict->callee;
    switch (conflict->kind) {
    case CONFLICT_NAME:
        return text_format("%s uses %s, which %s %s", user, name, provider,
                           conflict->removed ? "no longer has" : "does not have");
    case CONFLICT_KEYWORD:
        return text_format("%s passes %s= to %s(), which in %s does not take it", user, name,
                           callee, provider);
    case CONFLICT_ARGUMENTS:
        return text_format("%s calls %s() with other arguments than it takes in %s", user, callee,
                           provider);
    case CONFLICT_ABSTRACT:
        return text_format("%s of %s lacks the method %s, which %s demands", callee, user, name,
                           provider);
    case CONFLICT_REFUSED:
        return conflict->wanted && conflict->provider.version
                   ? text_format("%s needs %s%s, but %s is installed", user,
                                 conflict->provider.name, conflict->wanted,
                                 conflict->provider.version)
                   : text_format("%s refuses this release of %s", user, provider);
    case CONFLICT_OPERATOR:
        return text_format("%s could not register its operator %s with %s", user, name, provider);
    case CONFLICT_GENERATED:
        return text_format("the code of %s was generated for another release than %s", user,
                           provider);
    case CONFLICT_BINARY:
        return text_equal(conflict->wanted, "<2")
                   ? text_format("%s was built for NumPy 1, but %s is installed", user,
                                 conflict->provider.version ? provider : "NumPy 2")
                   : text_format("%s was built for another release than %s", user, provider);
    case CONFLICT_ALONE:
        return text_format("%s fails as it is imported%s%s", user,
                           lacks_own(conflict) ? ": it lacks its own " : "", text_or(name, ""));
    default:
        return text_format("%s does not work with %s", user, provider);
    }
}

static const char *oddness_describe(const struct odd_party *choice)
{
    const char *odd = choice->odd->name, *other = choice->other->name;
    const char *age = choice->age > 0 ? "new" : "old";
    switch (choice->reason) {
    case ODD_UNKNOWN:
        return "Nothing here shows which of the two is too old or too new.";
    case ODD_CHANGED:
        return text_format("%s is the one that has changed.", odd);
    case ODD_FRAMEWORK:
        return text_format("%s%s is the one to move, since much else rests on %s.",
                           choice->age ? text_format("%s is probably too %s. ", odd, age) : "",
                           choice->age ? "It" : odd, other);
    case ODD_HELD:
        return text_format("%s is the one to move, since %s %s holds %s at %s.", odd,
                           choice->holder->requirer, choice->holder->requirer_version, other,
                           choice->holder->specifiers);
    case ODD_REMOVED:
        return text_format("%s is too new for this %s.", odd, other);
    case ODD_NEWER:
        return text_format("%s is probably too new for this %s, to judge by their metadata.", odd,
                           other);
    case ODD_LATER:
        return text_format("%s was installed later, so it is the likelier one to move.", odd);
    case ODD_DEMANDED:
        break;
    }
    return NULL;
}

static void move_want(struct finding *finding, const struct examination *exam,
                      const struct party *party, const char *cure)
{
    const struct package *package = exam_party_package(exam, party);
    if (!package || !cure)
        return;
    const struct package_change *change = package_change_of(&exam->facts->conflicts, party->name);
    bool back = change && change->before && text_equal(cure, text_format("==%s", change->before));
    struct remedy remedy = {REMEDY_CHANGE, .change.near = party->site};
    remedy.summary =
        text_format("Move %s %s", party->name,
                    back ? "back to the release that last worked" : "to a release that fits");
    texts_add(&remedy.change.install, text_format("%s%s", party->name, cure));
    if (package->conda_name)
        texts_add(&remedy.change.conda, text_format("%s%s", package->conda_name, cure));
    finding_wants(finding, remedy);
}

static void cures_want(struct finding *finding, const struct examination *exam,
                       const struct conflict *conflict, const struct odd_party *choice)
{
    if (conflict->requirements.count)
        finding_wants(finding,
                      (struct remedy){REMEDY_CHANGE, .summary = "Install what took the module over",
                                      .change = {.near = conflict->user.site,
                                                 .install = conflict->requirements}});
    move_want(finding, exam, choice->odd, choice->cure);
    /* Where nothing has run, there is no job to try, but the tables may know the release. */
    const struct package *odd = exam_party_package(exam, choice->odd);
    struct mismatch pinned = odd && exam->predicted && !choice->cure
                                 ? mismatch_declared(exam->facts, odd)
                                 : (struct mismatch){0};
    if (pinned.kind) {
        finding_wants(finding, (struct remedy){REMEDY_ODD_PACKAGE, .mismatch = pinned});
        return;
    }
    finding_wants(
        finding, (struct remedy){REMEDY_TRIAL, .otherwise = true,
                                 .summary = "Find releases that work together, by trying them in a "
                                            "copy of the environment, and install those:"});
    if (lacks_own(conflict) && conflict->user.kind == PARTY_PACKAGE && conflict->user.version)
        finding_wants(finding, (struct remedy){REMEDY_REINSTALL, .package = exam_party_package(
                                                                     exam, &conflict->user)});
    if (!choice->cure)
        move_want(finding, exam, choice->other, choice->other_cure);
}

/* The one move answers them all. */
static void other_pins_say(struct finding *finding, const struct conflict_facts *facts,
                           const struct pin *told)
{
    enum { MOST_NAMED = 6 };
    size_t named = 0;
    EACH (pin, facts->unmet)
        if (pin != told && !pin->extra && text_equal(pin->name, told->name) && named++ < MOST_NAMED)
            finding_say(finding, "also", "%s %s" TEXT_CELL "needs %s%s", pin->requirer,
                        pin->requirer_version, pin->name, text_or(pin->specifiers, ""));
}

static void conflict_explain(const struct examination *exam, finding_list *findings,
                             const struct open_conflict *open)
{
    const struct conflict *conflict = &open->conflict;
    const struct conflict_facts *facts = &exam->facts->conflicts;
    struct odd_party choice = odd_party_choose(conflict, facts);
    const struct pin *unmet = choice.unmet && choice.unmet->version ? choice.unmet : NULL;
    struct finding *finding = findings_explain_conflict(
        findings, open, "%s",
        unmet ? text_format("%s %s needs %s%s, but %s is installed", unmet->requirer,
                            unmet->requirer_version, unmet->name, unmet->specifiers, unmet->version)
              : fault_describe(conflict));
    packages_add_once(&finding->packages, exam_party_package(exam, choice.odd));
    packages_add_once(&finding->packages, exam_party_package(exam, choice.other));
    if (unmet && conflict->kind != CONFLICT_REFUSED && conflict->kind != CONFLICT_OTHER)
        finding_say(finding, "fault", "%s", fault_describe(conflict));
    finding_say_use(finding, exam, conflict);
    if (unmet && text_equal(unmet->name, choice.odd->name))
        other_pins_say(finding, facts, unmet);
    if (!open->symptom && conflict->kind == CONFLICT_REFUSED)
        finding_say(finding, "", "Such a pair may work, or fail only when a feature is used.");

    if (conflict->kind == CONFLICT_ALONE)
        finding_say(finding, "", "Your code has no part in that. %s",
                    lacks_own(conflict)
                        ? "It may be half built or half upgraded, or have left out a part for want "
                          "of another package."
                        : "Most often a package that it requires is newer than it expects.");
    else if (!facts->sought)
        finding_say(finding, "", "The packages are named after their folders, and %s not known.",
                    conflict->provider.version ? "their requirements are" : "their releases are");
    else if (oddness_describe(&choice))
        finding_say(finding, "", "%s", oddness_describe(&choice));
    text_list names = {0};
    EACH (package, finding->packages)
        texts_add(&names, (*package)->name);
    finding_say_history(finding, facts, &names);
    cures_want(finding, exam, conflict, &choice);
}

void check_python_conflicts(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_NAME, CONFLICT_ALONE);
    EACH (each, open)
        conflict_explain(exam, findings, each);
    open = exam_open_crashes(exam);
    EACH (each, open)
        conflict_explain(exam, findings, each);
}
