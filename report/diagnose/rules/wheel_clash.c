#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/builds.h"
#include "report/knowledge/frameworks.h"
#include "report/packages/metadata.h"
#include "tracer/gpu/catalog.h"

struct clash {
    text_list names; /* sorted */
    const char *file, *site;
    const char *winner; /* whose bytes the file holds, or NULL */
    const char *keeper;
    problem_selection problems;
    LIST(const struct held *) libraries;
    bool by_design;
    bool unloaded; /* only the audit of `doctor` came upon it */
};
typedef LIST(struct clash) clash_list;

static bool is_needed(const struct package *package)
{
    return package && package->required_by.count && !package->required_by.items[0].extra;
}

/* What speaks for keeping a package, the weightiest reason first. */
static long claim_of(const struct examination *exam, const struct clash *clash, const char *name)
{
    const struct package *package = facts_package(exam->facts, name, NULL);
    const struct package_builds *builds = builds_of_package(name);
    const char *cuda = metadata_cuda_in_name(name);
    bool for_framework = false, for_runtime = false;
    package_selection all = facts_packages(exam->facts);
    EACH (each, all)
        EACH (line, (*each)->requirements)
            for_framework |= (!exam->framework || *each == exam->framework) &&
                             text_equal(metadata_requirement(*line).name, name);
    EACH (held, exam->held)
        for_runtime |= cuda && text_starts(held->name, text_format("libcudart.so.%s", cuda));
    bool for_gpu = builds ? text_equal(name, texts_split(builds->packages, " ").items[0]) || cuda
                          : text_has(name, "gpu") || text_has(name, "cuda") || cuda;
    const long reasons[] = {for_framework,
                            for_runtime,
                            for_gpu,
                            cuda ? version_part(cuda, 0) : 0,
                            is_needed(package),
                            text_equal(name, clash->winner)};
    long claim = 0;
    for (size_t i = 0; i < COUNT(reasons); i++)
        claim = claim * 100 + reasons[i];
    return claim;
}

static struct clash *clash_add(clash_list *clashes, const struct examination *exam,
                               struct clash clash)
{
    texts_sort(&clash.names);
    EACH (known, *clashes)
        if (text_equal(texts_join(&known->names, " "), texts_join(&clash.names, " ")))
            return known;
    EACH (name, clash.names)
        if (!clash.keeper || claim_of(exam, &clash, *name) > claim_of(exam, &clash, clash.keeper))
            clash.keeper = *name;
    *LIST_ADD(*clashes) = clash;
    return &clashes->items[clashes->count - 1];
}

/* One package may overlay another on purpose, and one release may split into parts that overlap. */
static bool overlap_is_by_design(const struct package *a, const struct package *b)
{
    if (package_requirement(a, b->name) || package_requirement(b, a->name))
        return true;
    EACH (one, a->required_by)
        EACH (other, b->required_by)
            if (!one->extra && !other->extra && text_equal(one->name, other->name) &&
                text_equal(a->version, b->version))
                return true;
    return false;
}

/* Gives the last of them, or NULL. */
static struct clash *clashes_of_package(clash_list *clashes, const struct examination *exam,
                                        const struct package *package)
{
    struct clash *added = NULL;
    EACH (rival, package->rivals) {
        if (text_equal(rival->name, package->name))
            continue;
        const struct package *other = facts_package(exam->facts, rival->name, package);
        struct clash clash = {.file = rival->file, .site = package->site};
        texts_add(&clash.names, package->name);
        texts_add(&clash.names, rival->name);
        clash.winner = rival->winner == WINNER_THIS    ? package->name
                       : rival->winner == WINNER_RIVAL ? rival->name
                                                       : NULL;
        clash.by_design = other && overlap_is_by_design(package, other);
        added = clash_add(clashes, exam, clash);
    }
    return added;
}

/* For a GPU library, every release of the trace names the packages that list the very file. */
static struct clash *clash_over(clash_list *clashes, const struct examination *exam,
                                const char *path)
{
    const struct copy *copy = facts_copy(exam->facts, path);
    if (!copy || !copy->package || !copy->rival_packages.count || copy->origin != ORIGIN_WHEEL) {
        const struct package *owner = catalog_find(path) ? NULL : facts_owner(exam->facts, path);
        return owner ? clashes_of_package(clashes, exam, owner) : NULL;
    }
    struct clash clash = {
        .file = copy->real, .site = copy->real, .winner = copy->version ? copy->package : NULL};
    texts_add(&clash.names, copy->package);
    EACH (rival, copy->rival_packages)
        texts_add_once(&clash.names, *rival);
    return clash_add(clashes, exam, clash);
}

/* The clash over the file that lacks a symbol, or whose own dependency is missing. Where the right
 * package's files are in place, the clash is not why they fail. */
static struct clash *clash_behind(clash_list *clashes, const struct examination *exam,
                                  const struct problem *problem)
{
    text_list suspects = {0};
    if (problem->kind == PROBLEM_MISSING && problem->requester != problem->load->requester)
        texts_add(&suspects, problem->requester);
    if (problem->kind == PROBLEM_SYMBOL && (!problem->retrace || problem->missing.provider)) {
        texts_add(&suspects, problem->name);
    } else if (problem->kind == PROBLEM_SYMBOL) {
        /* An unversioned symbol names no library, so any that the needer uses may be at fault. */
        EACH (lookup, problem->retrace->lookups)
            if (text_equal(lookup->requester, problem->missing.needer))
                texts_add_once(&suspects, lookup->found);
    }
    if (problem->kind <= PROBLEM_SYMBOL && !catalog_find(problem->requester))
        texts_add_once(&suspects, problem->requester);
    EACH (file, suspects) {
        const struct library *lacked = catalog_find(problem->name);
        struct clash *clash =
            lacked && lacked->family == FAMILY_DRIVER ? NULL : clash_over(clashes, exam, *file);
        if (clash && !clash->by_design &&
            (catalog_find(*file) || !text_equal(clash->winner, clash->keeper)))
            return clash;
    }
    return NULL;
}

static void clash_explain(const struct examination *exam, finding_list *findings,
                          const struct clash *clash)
{
    bool lost = clash->winner && !text_equal(clash->winner, clash->keeper);
    struct finding *finding =
        findings_explain(findings, exam, &clash->problems, "%s overwrite each other's files",
                         texts_join_prose(&clash->names));
    finding->key = texts_join(&clash->names, " ");
    finding->whole_job = clash->unloaded;
    if (finding->severity < SEVERITY_WARNING)
        finding->severity = SEVERITY_WARNING;
    finding->libraries = (text_list){0};
    texts_add(&finding->libraries, clash->file);
    EACH (held, clash->libraries)
        finding_explains_library(finding, *held);
    finding_say(finding, "file", "%s", wording_path(exam->process, clash->file));
    finding_say(finding, "", "Each lists it as its own; the one that was installed last won%s.",
                clash->winner ? text_format(", which is %s", clash->winner) : "");
    const struct package *winner = lost ? facts_package(exam->facts, clash->winner, NULL) : NULL;
    finding->on_cpu = winner && framework_of_package(winner->name) &&
                      !text_has(winner->name, "gpu") && !metadata_cuda_in_name(winner->name);
    if (finding->on_cpu)
        finding_say(finding, "", "That is the build for the CPU, so the GPU is not used.");
    else if (clash->problems.count)
        finding_say_loader(finding, exam, clash->problems.items[0]);

    struct change change = {.near = clash->site};
    EACH (name, clash->names)
        texts_add(*name == clash->keeper ? &change.reinstall : &change.remove, *name);
    EACH (name, change.remove) {
        const struct package *package = facts_package(exam->facts, *name, NULL);
        packages_add_once(&finding->packages, package);
        if (package)
            finding_say_requirers(finding, package);
    }
    packages_add_once(&finding->packages, facts_package(exam->facts, clash->keeper, NULL));
    finding_wants(finding, (struct remedy){REMEDY_CHANGE,
                                           .summary = text_format(
                                               "Remove %s, and put back the files of %s",
                                               texts_join_prose(&change.remove), clash->keeper),
                                           .change = change});
}

static void check(const struct examination *exam, finding_list *findings)
{
    clash_list clashes = {0};
    EACH (problem, exam->problems) {
        struct clash *clash =
            exam_is_open(exam, problem) ? clash_behind(&clashes, exam, problem) : NULL;
        if (clash)
            *LIST_ADD(clash->problems) = problem;
    }
    EACH (held, exam->held) {
        struct clash *clash = clash_over(&clashes, exam, held->load->real);
        if (clash)
            *LIST_ADD(clash->libraries) = held;
    }
    package_selection used = {0};
    owners_of_loads(&used, exam->process);
    EACH (package, used)
        clashes_of_package(&clashes, exam, *package);
    size_t loaded = clashes.count;
    package_selection all = exam_audits_environment(exam) ? facts_packages(exam->facts) : used;
    EACH (package, all)
        clashes_of_package(&clashes, exam, *package);
    for (size_t i = loaded; i < clashes.count; i++)
        clashes.items[i].unloaded = true;
    EACH (clash, clashes)
        if (!clash->by_design)
            clash_explain(exam, findings, clash);
}

const struct rule rule_wheel_clash = {
    .id = "wheel-clash",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "Two Python packages own the same file",
    .explanation =
        "Some packages install to the same folder, under the same names: nvidia-cudnn-cu11 and "
        "nvidia-cudnn-cu12, or onnxruntime and onnxruntime-gpu. The later one overwrites the "
        "earlier without a word, so a program gets a library for another CUDA, or for none.\n"
        "Remove the one, and install the other again: removing a package also deletes the files "
        "that it shared. Frameworks for different releases of CUDA need separate environments.",
    .checks = {check_two_releases, check},
};
