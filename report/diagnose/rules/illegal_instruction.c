
#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/packages/frameworks.h"

static void processor_say(struct finding *finding, const struct examination *exam)
{
    static const char *const usual[] = {"sse4_2", "avx", "avx2", "fma", "avx512f"};
    const struct system *system = &exam->facts->system;
    text_list lacking = {0};
    for (size_t i = 0; i < COUNT(usual); i++)
        if (system->processor && text_equal(exam->process->arch, "x86_64") &&
            !texts_have(&system->instructions, usual[i]))
            texts_add(&lacking, usual[i]);
    if (system->processor)
        finding_say(finding, "cpu", "%s%s%s", system->processor,
                    lacking.count ? ", which lacks " : "", texts_join_prose(&lacking));
}

/* Constructors of the program's own libraries run before the tracer's. */
static bool died_at_start(const struct examination *exam)
{
    EACH (lookup, exam->facts->program.start.lookups)
        if (!exam->process->traced && lookup_end(lookup) &&
            lookup_end(lookup)->source < SEARCH_CACHE)
            return true;
    return false;
}

static void check(const struct examination *exam, finding_list *findings)
{
    struct cost cost = cost_of_illegal_instruction(&exam->fate);
    if (!cost.fatal)
        return;
    problem_selection died = exam_open_problems(exam, PROBLEM_DIED);
    const char *file = died.count ? died.items[0]->name : outcome_died_in(&exam->fate);
    if (!file && !died_at_start(exam))
        return;

    const struct package *framework = framework_of_file(exam->facts, file);
    struct finding *finding = findings_explain(
        findings, exam, &died, "%s uses an instruction that this processor does not have",
        framework ? framework_describe(framework)
        : file    ? path_base(file)
                  : "the program or one of its libraries");
    finding->severity = SEVERITY_ERROR;
    finding_bears(finding, cost);
    texts_add_once(&finding->libraries, file);
    if (file)
        finding_say(finding, "died",
                    died.count ? "of SIGILL, while loading %s or a library that it needs"
                    : exam->process->crash ? "of SIGILL, in %s"
                                           : "of SIGILL, just after loading %s",
                    wording_path(exam->process, file));
    else
        finding_say(finding, "died", "of SIGILL, before it opened any further library");
    processor_say(finding, exam);
    finding_advise(
        finding,
        "Install a build for this processor, or build it from source here. In a virtual machine, "
        "pass "
        "the host's processor through; under an emulator, use an image for the real processor.");
}

const struct rule rule_illegal_instruction = {
    .id = "illegal-instruction",
    .layer = LAYER_LIBRARIES,
    .summary = "The program died of SIGILL in a library",
    .explanation =
        "A library's code ran an instruction that the processor refused. Usually the "
        "library "
        "was built for AVX or AVX2, as TensorFlow's wheels are, and runs on an old or low-power "
        "processor, in a virtual machine that hides those extensions, or under an emulator such as "
        "Docker's on Apple silicon. A deliberate trap looks the same, so the cause is inferred.",
    .checks = {check},
};
