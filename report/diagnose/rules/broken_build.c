#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/analysis/mismatch.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"
#include "tracer/gpu/catalog.h"

static struct finding *failure_explain(const struct examination *exam, finding_list *findings,
                                       const problem_selection *problems,
                                       const struct package *package, const char *fault)
{
    struct finding *finding =
        findings_explain(findings, exam, problems, "%s %s", wording_package(package), fault);
    packages_add_once(&finding->packages, package);
    finding_say_failure(finding, exam, problems->items[0]);
    finding_weigh_swallowed(finding, exam, package);
    return finding;
}

/* What is like another package's symbols has been called a mismatch already. */
static bool lacks_own_symbol(const struct examination *exam, const struct problem *problem,
                             const struct package *package)
{
    const struct missing_symbol *missing = &problem->missing;
    return problem->kind == PROBLEM_SYMBOL && missing->nearest.sought && !missing->version &&
           !catalog_find(missing->provider) &&
           !framework_of_symbol_family(symbol_name_read(missing->symbol).family) &&
           (!missing->nearest.file || facts_owner(exam->facts, missing->nearest.file) == package);
}

/* Only the wheel that renamed a library has it, and only a package the one that bears its name. */
static bool lacks_own_file(const struct examination *exam, const struct problem *problem,
                           const struct package *package)
{
    struct library_name name;
    if (problem->kind != PROBLEM_MISSING || !library_name_parse(problem->name, &name) ||
        problem->need_guessed)
        return false;
    const char *own = text_format("lib%s", text_replace(package->name, "-", "_"));
    EACH (need, package->requires)
        if (text_starts(need->name, text_format("lib%s", package->name)))
            return false;
    EACH (copy, exam->facts->copies)
        if (text_equal(path_base(copy->path), path_base(problem->name)))
            return false;
    return name.renamed || text_equal(try_stem(problem->name), own) ||
           text_starts(try_stem(problem->name), text_format("%s_", own));
}

static void check_lacking(const struct examination *exam, finding_list *findings)
{
    package_selection suspects = {0};
    EACH (problem, exam->problems)
        if (exam_is_open(exam, problem))
            packages_add_once(&suspects, mismatch_suspect(exam, problem));
    EACH (package, suspects) {
        problem_selection own = {0};
        EACH (problem, exam->problems)
            if (exam_is_open(exam, problem) && mismatch_suspect(exam, problem) == *package &&
                (lacks_own_symbol(exam, problem, *package) ||
                 lacks_own_file(exam, problem, *package)))
                *LIST_ADD(own) = problem;
        if (!own.count)
            continue;
        bool of_symbol = own.items[0]->kind == PROBLEM_SYMBOL;
        struct finding *finding =
            failure_explain(exam, findings, &own, *package,
                            of_symbol ? "is a broken build: it lacks a function of its own"
                                      : text_format("is a broken build: it lacks its own %s",
                                                    path_base(own.items[0]->name)));
        finding->basis = BASIS_INFERRED;
        if (of_symbol)
            finding_say(finding, "",
                        "No other package's library that it links has anything like it.");
        finding_wants(finding, (struct remedy){REMEDY_OTHER_BUILD, .package = *package});
    }
}

static const struct package *framework_of(const struct examination *exam,
                                          const struct package *package)
{
    EACH (need, package->requires) {
        const struct package *host = facts_package(exam->facts, need->name, package);
        if (host && host->cuda)
            return host;
    }
    return exam->framework && exam->framework->cuda ? exam->framework : NULL;
}

static const struct load *cpu_binary_loaded(const struct examination *exam,
                                            const struct package *package)
{
    EACH (load, exam->process->loads)
        if (load->outcome == OUTCOME_LOADED && text_has(path_base(load->path), "cpu") &&
            facts_owner(exam->facts, load->path) == package)
            return load;
    return NULL;
}

/* It has a binary for each release of CUDA, and one for the CPU, which it takes if none fits. With
 * no GPU at hand it takes that one anyway, so only a whole major release is then missed. */
static void check_binaries(const struct examination *exam, finding_list *findings)
{
    package_selection used = {0};
    owners_of_loads(&used, exam->process);
    EACH (each, used) {
        const text_list *cudas = &(*each)->binaries_for;
        const struct package *host = cudas->count ? framework_of(exam, *each) : NULL;
        const struct load *cpu = host ? cpu_binary_loaded(exam, *each) : NULL;
        if (!host || host == *each || !(cpu || exam->predicted))
            continue;
        bool served = false;
        EACH (cuda, *cudas)
            served |= exam->driver.started && !exam->predicted
                          ? version_within(host->cuda, text_format("==%s.*", *cuda))
                          : version_part(*cuda, 0) == version_part(host->cuda, 0);
        if (served)
            continue;
        struct finding *finding = findings_add(
            findings, exam->fate.gpu_in_doubt ? SEVERITY_ERROR : SEVERITY_WARNING, BASIS_INFERRED,
            "%s has no binary for CUDA %s, and %s its one for the CPU", wording_package(*each),
            host->cuda, exam->predicted ? "will take" : "took");
        finding->on_cpu = true;
        packages_add_once(&finding->packages, *each);
        if (cpu)
            finding_say(finding, "loaded", "%s", wording_path(exam->process, cpu->path));
        finding_say(finding, "has", "binaries for CUDA %s", texts_join_prose(cudas));
        finding_say(finding, "", "It goes by the CUDA of %s.", wording_package(host));
        finding_wants(finding,
                      (struct remedy){REMEDY_ODD_PACKAGE, .mismatch = (struct mismatch){
                                                              MISMATCH_CUDA, *each, .host = host}});
    }
}

const struct rule rule_broken_build = {
    .id = "broken-build",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "A package lacks a function or a binary of its own",
    .explanation =
        "The fault is within one package. A build that was interrupted, or that reused files from "
        "an earlier one, can lack functions. A file may have been deleted after it was installed. "
        "A package that brings one binary for each release of CUDA may have none for yours, and "
        "then falls back to the CPU.\n"
        "Install it again, build it from a clean folder, or take a newer release. No other library "
        "or setting supplies what it lacks.",
    .first_check = check_lost_libraries,
    .checks = {check_lost_modules, check_lacking, check_binaries},
};
