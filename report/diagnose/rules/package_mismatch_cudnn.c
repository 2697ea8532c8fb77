/* package-mismatch, for a cuDNN that is older than the framework's build. All releases of a series
 * have one soname, so it loads. XLA and PyTorch then compare the numbers, and refuse it. */
#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/packages/frameworks.h"
#include "report/packages/metadata.h"
#include "tracer/gpu/catalog.h"

static bool is_too_old(const char *version, const char *built)
{
    return version_part(version, 0) == version_part(built, 0) && version_part(version, 1) >= 0 &&
           version_part(version, 1) < version_part(built, 1);
}

/* The framework's own requirement, of the wheel that is installed. */
static const char *wheel_wanted(const struct package *framework, const struct held *held)
{
    EACH (line, framework->requirements) {
        struct requirement wanted = metadata_requirement(*line);
        if (text_equal(wanted.name, held->copy->package))
            return text_format("%s%s", wanted.name, wanted.specifiers);
    }
    return NULL;
}

static const struct copy *newer_copy(const struct examination *exam, const struct held *held)
{
    EACH (copy, exam->facts->copies)
        if (copy->state == ELF_OK && text_equal(path_base(copy->path), held->name) &&
            path_within(copy->path, exam->framework->site) &&
            version_compare(copy->version, framework_least_cudnn(exam->framework)) >= 0)
            return copy;
    return NULL;
}

static bool is_held_back(const struct package *wheel, const struct package *framework)
{
    const char *wanted = text_format(">=%s", framework_least_cudnn(framework));
    EACH (requirer, wheel->required_by)
        if (!requirer->extra && requirer->specifiers &&
            !version_ranges_meet(requirer->specifiers, wanted))
            return true;
    return false;
}

static void cure_want(struct finding *finding, const struct examination *exam,
                      const struct held *held)
{
    const struct package *framework = exam->framework;
    struct remedy replace = {.kind = REMEDY_REPLACE};
    replacement_add(&replace.replacements, held->name, newer_copy(exam, held), held->lookup);
    if (replace.replacements.count) {
        finding_wants(finding, replace);
        return;
    }
    /* Where another package holds cuDNN back, an older build of the framework harms nobody. */
    const struct package *wheel = facts_owner(exam->facts, held->load->path);
    if (wheel && is_held_back(wheel, framework))
        finding_wants(finding, (struct remedy){REMEDY_BUILD_FOR_MACHINE, .package = framework});
    struct remedy install = {REMEDY_CHANGE, .summary = "Install a cuDNN that is new enough",
                             .change.near = framework->site};
    if (held->copy->origin == ORIGIN_WHEEL)
        texts_add_once(&install.change.install, wheel_wanted(framework, held));
    finding_wants(finding, install);
    finding_advise_otherwise(
        finding, text_format("Replace that cuDNN with release %s, or a later one of its series.",
                             framework_least_cudnn(framework)));
}

static void refusals_explain(struct finding *finding, const struct examination *exam)
{
    EACH (each, exam->symptoms) {
        const char *message = (*each)->message;
        if (!explained_has_symptom(&exam->explained, *each) &&
            (text_has(message, "runtime CuDNN") || text_has(message, "cuDNN version") ||
             text_has(message, "DNN library initialization failed")))
            finding_explains_symptom(finding, *each);
    }
}

void check_old_cudnn(const struct examination *exam, finding_list *findings)
{
    const struct package *framework = exam->framework;
    const char *least = framework ? framework_least_cudnn(framework) : NULL;
    /* A framework that cannot be imported never gets as far. */
    if (!least || (exam->predicted && ending_failed(&exam->ending)))
        return;
    EACH (held, exam->held) {
        if (!held->copy || !library_same_stem(held->name, "libcudnn.so") ||
            !is_too_old(held->copy->version, least) ||
            explained_has_library(&exam->explained, held))
            continue;
        struct finding *finding =
            findings_add(findings, exam->predicted ? SEVERITY_ERROR : SEVERITY_NOTE, BASIS_INFERRED,
                         "%s needs cuDNN %s or newer, but gets %s", wording_package(framework),
                         least, held->copy->version);
        texts_add(&finding->libraries, held->load->path);
        finding_explains_library(finding, held);
        packages_add_once(&finding->packages, facts_owner(exam->facts, held->load->path));
        packages_add_once(&finding->packages, framework);
        finding_say(finding, "file", "%s", wording_path(exam->process, held->load->path));
        finding_say(finding, "",
                    "It loads, but a framework refuses a cuDNN that is older than its build.");
        refusals_explain(finding, exam);
        cure_want(finding, exam, held);
        return;
    }
}
