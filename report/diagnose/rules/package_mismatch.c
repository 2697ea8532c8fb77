#include <ctype.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/analysis/odd_package.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/releases.h"
#include "tracer/gpu/catalog.h"

static const char *release_headline(const struct mismatch *mismatch, const char *host)
{
    const char *package = wording_package(mismatch->package);
    if (!mismatch->wanted)
        return text_format("%s was built for another release than %s", package, host);
    return text_format("%s %s %s %s, but %s is installed", package,
                       isdigit((unsigned char)*mismatch->wanted) ? "was built for" : "needs",
                       wording_package_name(mismatch->host), mismatch->wanted,
                       mismatch->host->version);
}

/* `problem` is NULL where nothing failed to load. */
static const char *headline_for(const struct mismatch *mismatch, const struct problem *problem)
{
    const char *package = wording_package(mismatch->package);
    const char *host = mismatch->host ? wording_package(mismatch->host)
                       : problem      ? path_base(problem->missing.nearest.file)
                                      : NULL;
    switch (mismatch->kind) {
    case MISMATCH_NONE:
    case MISMATCH_RELEASE:
        break;
    case MISMATCH_ABI:
        return text_format("%s was built for the other C++ ABI of %s", package, host);
    case MISMATCH_CUDA:
        return mismatch->only_beside && problem
                   ? text_format("%s needs %s for CUDA %s, but %s came with CUDA %s", package,
                                 wording_product(problem->name), mismatch->wanted, host,
                                 mismatch->host->cuda)
                   : text_format("%s was built for CUDA %s, but %s for CUDA %s", package,
                                 mismatch->wanted, host, mismatch->host->cuda);
    case MISMATCH_NEWER_CUDA:
        return text_format("%s was built for a newer CUDA than the %s of %s", package,
                           mismatch->host->cuda, host);
    case MISMATCH_CUDNN:
        return text_format("%s needs cuDNN %s, but %s needs cuDNN %d", package, mismatch->wanted,
                           host, version_part(mismatch->host->cudnn, 0));
    case MISMATCH_GPU:
        return text_format("%s was built for CUDA, but %s for the CPU alone", package, host);
    case MISMATCH_FOR_AMD:
        return text_format("%s was built for AMD's GPUs (ROCm), but %s", package,
                           mismatch->host ? text_format("%s was not", host)
                                          : "this machine's is NVIDIA's");
    case MISMATCH_FOR_NVIDIA:
        return text_format("%s was built for NVIDIA's GPUs (CUDA), but %s", package,
                           mismatch->host ? text_format("%s for AMD's (ROCm)", host)
                                          : "this machine's is AMD's, which needs ROCm");
    case MISMATCH_PYTHON:
        return text_format("%s was built for another release of Python", package);
    }
    return release_headline(mismatch, host);
}

static void mismatch_explain(struct finding *finding, const struct examination *exam,
                             const struct mismatch *mismatch)
{
    packages_add_once(&finding->packages, mismatch->package);
    if (mismatch->pin)
        finding_say(finding, "requires", "%s%s", mismatch->host->name, mismatch->pin);
    finding_say_requirers(finding, mismatch->package);
    if (mismatch->kind == MISMATCH_CUDA &&
        !release_runs_on(mismatch->wanted, exam->driver.version, exam->driver.cuda))
        finding_say(finding, "", "Adding CUDA %s would not cure it: your driver%s cannot run that.",
                    mismatch->wanted,
                    exam->driver.version ? text_format(" (%s)", exam->driver.version) : "");
    if (mismatch->kind == MISMATCH_CUDNN)
        finding_say(finding, "", "Do not install cuDNN %s: it would replace the one that %s needs.",
                    mismatch->wanted, wording_package_name(mismatch->host));
    finding_wants(finding, (struct remedy){REMEDY_ODD_PACKAGE, .mismatch = *mismatch});
}

/* A file that needs another build's libraries also lacks that build's CUDA, which says less. */
static int mismatch_weight(const struct mismatch *mismatch)
{
    return !mismatch->kind                   ? 0
           : mismatch->only_beside           ? 1
           : mismatch->kind == MISMATCH_CUDA ? 2
                                             : 3;
}

/* What else the package's files lack follows from its being the wrong build, but for what no build
 * would bring: the driver, and the system's libraries. */
static problem_selection problems_of(const struct examination *exam, const struct problem *first,
                                     const struct package *package)
{
    problem_selection own = {0};
    *LIST_ADD(own) = first;
    EACH (problem, exam->problems) {
        const struct library *library = catalog_find(problem->name);
        bool related = problem->load == first->load || mismatch_suspect(exam, problem) == package;
        if (problem != first && related && exam_is_open(exam, problem) &&
            (mismatch_of_problem(exam, problem).kind ||
             (library && library->family != FAMILY_DRIVER)))
            *LIST_ADD(own) = problem;
    }
    return own;
}

/* It is the same for each of them, so that their findings become one. */
static const char *host_headline(const struct mismatch *mismatch, text_list names)
{
    enum { MOST_NAMED = 2 };
    if (names.count > MOST_NAMED + 1) {
        names.items[MOST_NAMED] = text_format("%zu more", names.count - MOST_NAMED);
        names.count = MOST_NAMED + 1;
    }
    return text_format("%s is installed, but %s were built for %s", wording_package(mismatch->host),
                       texts_join_prose(&names),
                       text_replace(mismatch->pin + strlen("=="), ".*", ""));
}

static void failure_explain(const struct examination *exam, finding_list *findings,
                            struct mismatch *mismatch, const struct problem *problem)
{
    problem_selection problems = problems_of(exam, problem, mismatch->package);
    text_list dissenters = odd_package_dissenters(mismatch);
    struct finding *finding = findings_explain(
        findings, exam, &problems, "%s",
        dissenters.count ? host_headline(mismatch, dissenters) : headline_for(mismatch, problem));
    finding->key = dissenters.count ? mismatch->host->name : NULL;
    /* The failure is measured. Without a pin, its reason is read from names. */
    if (!mismatch->pin)
        finding->basis = BASIS_INFERRED;
    finding_say_failure(finding, exam, problem);
    if (problem->kind == PROBLEM_MISSING)
        finding_say_others(finding, &problems);
    finding_weigh_swallowed(finding, exam, mismatch->package);
    mismatch_explain(finding, exam, mismatch);
}

static void check_failures(const struct examination *exam, finding_list *findings)
{
    package_selection suspects = {0};
    EACH (problem, exam->problems)
        if (exam_is_open(exam, problem))
            packages_add_once(&suspects, mismatch_suspect(exam, problem));
    EACH (suspect, suspects) {
        struct mismatch best = {0};
        const struct problem *shown = NULL;
        EACH (problem, exam->problems) {
            if (!exam_is_open(exam, problem) || mismatch_suspect(exam, problem) != *suspect)
                continue;
            struct mismatch mismatch = mismatch_of_problem(exam, problem);
            if (mismatch_weight(&mismatch) > mismatch_weight(&best)) {
                best = mismatch;
                shown = problem;
            }
        }
        if (shown && odd_package_is_curable(&best))
            failure_explain(exam, findings, &best, shown);
    }
}

static bool is_blamed(const struct examination *exam, const struct package *package)
{
    EACH (finding, exam->findings)
        EACH (guilty, (*finding)->packages)
            if (*guilty == package)
                return true;
    return false;
}

/* Its files load, which it may survive. Many check the framework's version themselves, and stop. */
static void check_declared(const struct examination *exam, finding_list *findings)
{
    package_selection used = {0};
    owners_of_loads(&used, exam->process);
    EACH (package, used) {
        struct mismatch mismatch = mismatch_declared(exam->facts, *package);
        if (!mismatch.kind || is_blamed(exam, *package))
            continue;
        bool harmless = !exam->predicted &&
                        !cost_of_hidden_loads(&exam->fate, &exam->problems, *package).fatal &&
                        !(exam->fate.silent && exam->ending.signal);
        struct finding *finding =
            findings_add(findings, harmless ? SEVERITY_NOTE : SEVERITY_WARNING, BASIS_INFERRED,
                         "%s", headline_for(&mismatch, NULL));
        finding_say(finding, "", "No load fails for it, but such a pair can fail or crash later.");
        mismatch_explain(finding, exam, &mismatch);
    }
}

static bool links_amds_runtime(const struct examination *exam, const struct package *package)
{
    EACH (held, exam->held)
        if (held->load->needed && catalog_find(held->load->path)->family == FAMILY_ROCM &&
            facts_owner(exam->facts, held->load->requester) == package)
            return true;
    return false;
}

/* A framework for the other vendor loads without complaint, and finds no GPU. */
static void check_vendor(const struct examination *exam, finding_list *findings)
{
    const struct package *framework = exam->framework;
    bool nvidia = exam_shows_gpu(exam), amd = exam->facts->system.amd_device;
    if (!framework || nvidia == amd || exam->driver.started || is_blamed(exam, framework))
        return;
    bool for_amd = package_is_for_amd(framework) || links_amds_runtime(exam, framework);
    problem_selection driver = {0};
    EACH (problem, exam->problems)
        if (library_same_stem(problem->name, "libcuda.so") && exam_is_open(exam, problem))
            *LIST_ADD(driver) = problem;
    if (nvidia ? !for_amd : for_amd || !framework->cuda || !(driver.count || exam->predicted))
        return;

    struct mismatch mismatch = {nvidia ? MISMATCH_FOR_AMD : MISMATCH_FOR_NVIDIA,
                                .package = framework};
    struct finding *finding =
        findings_explain(findings, exam, &driver, "%s", headline_for(&mismatch, NULL));
    finding->severity = exam->fate.gpu_in_doubt ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding->basis = BASIS_INFERRED;
    finding->explains.gpu = true;
    finding_say(finding, "", "No driver or setting can make this build use that GPU.");
    mismatch_explain(finding, exam, &mismatch);
}

const struct rule rule_package_mismatch = {
    .id = "package-mismatch",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "A package does not fit another, or its C++ ABI, CUDA or GPU vendor",
    .explanation =
        "A compiled package such as torchvision, flash-attn or vLLM works only with the release "
        "of the framework that it was built against, with its C++ ABI and its CUDA. Installers "
        "let the two drift apart: when one is upgraded alone, when a pin is missing, or when they "
        "come from different indexes. The sign is an undefined symbol or a missing library, and "
        "some packages hide that and fail later.\n"
        "Python packages drift apart too. One then imports a name that the other has dropped or "
        "does not have yet, or calls it with other arguments, and the traceback shows both.\n"
        "Replace the odd package and keep the framework. Installing the library that the message "
        "names does not help, and neither does a link under that name.",
    .checks = {check_failures, check_plugins, check_old_cudnn, check_python_conflicts,
               check_declared, check_vendor},
};
