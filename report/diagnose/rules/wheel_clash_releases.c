/* wheel-clash, between two releases of one package. */
#include "report/base/pep440.h"
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"

struct releases {
    const struct package *older, *newer;
};

static struct releases releases_find(const struct examination *exam, const struct package *package,
                                     const char *other_version)
{
    const struct package *other = NULL;
    package_selection all = facts_packages(exam->facts);
    EACH (each, all)
        if (text_equal((*each)->name, package->name) && text_equal((*each)->version, other_version))
            other = *each;
    if (!other)
        return (struct releases){0};
    return pep440_compare(package->version, other_version) < 0 ? (struct releases){package, other}
                                                               : (struct releases){other, package};
}

/* The first requirer that this release, of the two, does not suit. */
static const struct dependency *objector(const struct releases *releases,
                                         const struct package *release)
{
    const struct package *both[] = {releases->older, releases->newer};
    for (size_t i = 0; i < COUNT(both); i++)
        EACH (requirer, both[i]->required_by)
            if (!requirer->extra && !package_meets(release, requirer->specifiers))
                return requirer;
    return NULL;
}

static const char *releases_describe(const struct releases *releases)
{
    return text_format("%s %s and %s are both installed, in one folder", releases->older->name,
                       releases->older->version, releases->newer->version);
}

/* pip takes away one release at a time, and with it files of the other. */
static void cure_want(struct finding *finding, const struct examination *exam,
                      const struct package *kept)
{
    const struct python *python = facts_python(exam->facts, kept->site);
    struct step removal = {STEP_UNINSTALL, .python = python};
    struct step renewal = {STEP_REINSTALL, .python = python, .by_conda = kept->conda_name};
    texts_add(&removal.packages, kept->name);
    texts_add(&renewal.packages, kept->conda_name
                                     ? text_format("%s=%s", kept->conda_name, kept->version)
                                     : text_format("%s==%s", kept->name, kept->version));
    struct remedy remedy = {REMEDY_AS_GIVEN,
                            .fix.summary =
                                text_format("Remove both, and install %s again:", kept->version)};
    *LIST_ADD(remedy.fix.steps) = removal;
    *LIST_ADD(remedy.fix.steps) = removal;
    *LIST_ADD(remedy.fix.steps) = renewal;
    finding_wants(finding, remedy);
}

static void releases_explain(struct finding *finding, const struct examination *exam,
                             const struct releases *releases)
{
    bool keep_older = objector(releases, releases->newer) && !objector(releases, releases->older);
    const struct package *kept = keep_older ? releases->older : releases->newer;
    const struct package *dropped = keep_older ? releases->newer : releases->older;
    const struct dependency *requirer = objector(releases, dropped);
    finding->key = kept->name;
    packages_add_once(&finding->packages, dropped);
    packages_add_once(&finding->packages, kept);
    EACH (each, finding->packages)
        finding_say(finding, "release", "%s" TEXT_CELL "by %s", (*each)->version,
                    text_or((*each)->installer, "an unknown installer"));
    if (requirer)
        finding_say(finding, "", "%s %s needs %s%s.", requirer->name,
                    text_or(requirer->version, ""), kept->name, requirer->specifiers);
    cure_want(finding, exam, kept);
}

void check_two_releases(const struct examination *exam, finding_list *findings)
{
    text_list told = {0};
    open_conflict_list open =
        exam_open_conflicts(exam, CONFLICT_TWO_RELEASES, CONFLICT_TWO_RELEASES);
    EACH (each, open) {
        const struct package *package = exam_party_package(exam, &each->conflict.provider);
        struct releases releases =
            package ? releases_find(exam, package, each->conflict.name) : (struct releases){0};
        if (!releases.older)
            continue;
        texts_add(&told, package->name);
        releases_explain(
            findings_explain_conflict(findings, each, "%s", releases_describe(&releases)), exam,
            &releases);
    }

    /* conda keeps its record of a package that pip has replaced whole, which harms nobody by
     * itself. */
    package_selection used = {0};
    owners_of_loads(&used, exam->process);
    EACH (package, used)
        EACH (rival, (*package)->rivals) {
            struct releases releases = releases_find(exam, *package, rival->version);
            if (!text_equal(rival->name, (*package)->name) || !releases.older ||
                releases.older == releases.newer || !texts_add_once(&told, rival->name))
                continue;
            releases_explain(
                findings_add(findings,
                             objector(&releases, *package) ? SEVERITY_WARNING : SEVERITY_NOTE,
                             BASIS_MEASURED, "%s", releases_describe(&releases)),
                exam, &releases);
        }
}
