/* A build at run time that lacked a program, a header or a library. */
#include "report/base/path.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/builders.h"
#include "report/knowledge/failures/topics.h"
#include "tracer/gpu/catalog.h"
#include "tracer/toolchain/build_tools.h"

/* What a job asked for but did not get. */
static const char *need_title(const struct build_need *need)
{
    enum build_tool tool = need->kind == NEED_PROGRAM ? build_tool_of(need->name) : TOOL_NONE;
    if (need->least_release)
        return text_format("an nvcc of CUDA %s or newer", need->least_release);
    return tool == TOOL_C || tool == TOOL_CXX
               ? text_format("the %s compiler %s", tool == TOOL_C ? "C" : "C++",
                             path_base(need->name))
           : need->kind == NEED_HEADER  ? text_format("the header %s", need->name)
           : need->kind == NEED_LIBRARY ? text_format("%s for the linker", need->name)
                                        : path_base(need->name);
}

static const char *looked_text(const struct examination *exam, const struct build_need *need)
{
    const char *first =
        need->looked.count ? wording_path(exam->process, need->looked.items[0]) : NULL;
    if (need->release)
        return text_format("the one in %s is of CUDA %s", first, need->release);
    if (need->kind == NEED_PROGRAM || (need->kind == NEED_NVCC && !first))
        return text_has(need->name, "/") ? "there is no such program" : "not on PATH";
    if (need->kind == NEED_NVCC)
        return text_format("not in %s/bin", first);
    return need->looked.count == 1 && need->kind == NEED_HEADER
               ? text_format("not in %s", first)
               : text_format("not in the %s's folders",
                             need->kind == NEED_HEADER ? "compiler" : "linker");
}

static void need_say(struct finding *finding, const struct examination *exam,
                     const struct build_need *need)
{
    texts_add_once(&finding->libraries, need->name);
    if (need->later)
        return;
    finding_say(finding, "lacks", "%s: %s", need->name, looked_text(exam, need));
    if (need->have)
        finding_say(finding, "have", "%s",
                    wording_path(exam->process,
                                 need->kind == NEED_NVCC     ? path_join(need->have, "bin/nvcc")
                                 : need->kind == NEED_HEADER ? path_join(need->have, need->name)
                                                             : need->have));
}

static void needs_explain(struct finding *finding, const struct examination *exam,
                          const struct build *build)
{
    text_list later = {0};
    EACH (need, build->needs) {
        need_say(finding, exam, need);
        texts_add_once(&later, need->later ? need->name : NULL);
    }
    if (later.count)
        finding_say(finding, "also", "%s, which it would miss next", texts_join_prose(&later));
    finding_wants(finding, (struct remedy){REMEDY_TOOLCHAIN, .build = *build});
}

static const struct process *asker_of(const struct examination *exam, const struct build *build)
{
    EACH (member, exam->cohort->members)
        if ((*member)->pid == build->asker && !(*member)->successor)
            return *member;
    return NULL;
}

static bool concerns_gpu(const struct build_need *need)
{
    return need->kind == NEED_NVCC || catalog_find(need->name) || cuda_header_find(need->name);
}

/* Packages try a compile to see what the machine has, and ask `which` for the same reason. False
 * where that is all it seems to have been. */
static bool severity_of(const struct examination *exam, const struct build *build,
                        const struct process *asker, enum severity *severity)
{
    struct cost cost = cost_of_build(&exam->fate, build, asker);
    bool at_end = cost.fatal || cost.guessed, gave_up = cost.fatal;
    if (build->outcome == BUILD_NOT_FOUND || build->outcome == BUILD_FOUND) {
        *severity = build->outcome == BUILD_FOUND ? SEVERITY_WARNING : SEVERITY_ERROR;
        return gave_up;
    }
    bool for_gpu = concerns_gpu(build->needs.items);
    *severity = gave_up && (build->loadable || for_gpu || !cost.guessed)   ? SEVERITY_ERROR
                : at_end && build->loadable && (for_gpu || build->builder) ? SEVERITY_WARNING
                                                                           : SEVERITY_NOTE;
    return gave_up || (build->loadable && (for_gpu || build->builder));
}

static void observed_explain(const struct examination *exam, finding_list *findings,
                             const struct build *build, enum severity severity)
{
    struct finding *finding =
        findings_add(findings, severity, BASIS_INFERRED, "%s needs %s to build code as it runs",
                     text_or(build->builder, "the job"), need_title(build->needs.items));
    struct cost cost = cost_of_build(&exam->fate, build, asker_of(exam, build));
    if (severity == SEVERITY_ERROR)
        finding_bears(finding, cost);
    if (build->outcome == BUILD_FAILED)
        finding_say(finding, "failed", "%s, in %s",
                    build_tool_of(build->program) == TOOL_LINKER ? "the linker"
                                                                 : path_base(build->program),
                    wording_path(exam->process, build->folder));
    else if (build->outcome == BUILD_NOT_STARTED)
        finding->basis = BASIS_MEASURED;
    needs_explain(finding, exam, build);
    if (build->outcome >= BUILD_NOT_FOUND && cost.guessed)
        finding_say(finding, "",
                    "The job failed right after it looked for a compiler; it may have had another "
                    "reason.");
    else if (severity == SEVERITY_NOTE)
        finding_say(finding, "", "The job went on without that build.");
}

/* ninja alone says nothing of the compiler that it may not have reached. */
static bool any_was_started(const struct facts *facts)
{
    EACH (build, facts->builds)
        if (build->program && build->outcome <= BUILD_NOT_STARTED &&
            build_tool_of(build->program) != TOOL_NINJA)
            return true;
    return false;
}

/* The latest is the one that the job did not get past. */
static void observed_check(const struct examination *exam, finding_list *findings)
{
    const struct build *worst = NULL;
    enum severity worst_severity = SEVERITY_NOTE, severity;
    EACH (build, exam->facts->builds) {
        const struct process *asker =
            build->program && build->needs.count ? asker_of(exam, build) : NULL;
        if (!asker || (build->outcome > BUILD_NOT_STARTED && any_was_started(exam->facts)) ||
            !severity_of(exam, build, asker, &severity) || severity < worst_severity)
            continue;
        worst = build;
        worst_severity = severity;
    }
    if (worst)
        observed_explain(exam, findings, worst, worst_severity);
}

/* Python looks for a program without starting any, so a job that finds none leaves no record. */
static bool may_have_ended_job(const struct examination *exam, const struct build *build,
                               const struct builder_package *builder)
{
    EACH (finding, exam->findings)
        if ((*finding)->severity > SEVERITY_NOTE)
            return false;
    struct cost cost = cost_of_build(&exam->fate, build, NULL);
    return build->needs.items[0].kind == NEED_PROGRAM && (cost.fatal || cost.guessed) &&
           !any_was_started(exam->facts) && process_find_load(exam->process, builder->library);
}

/* The driver's absence is another finding's matter. */
static bool lacks_only_driver(const struct examination *exam, const struct build *build)
{
    return (!exam->driver.held || exam->trace->other_driver) && build->needs.count == 1 &&
           library_same_stem(build->needs.items[0].name, "libcuda.so");
}

/* One finding stands for all packages, since one cure serves them all. */
static void foreseen_check(const struct examination *exam, finding_list *findings)
{
    struct build all = {0};
    text_list titles = {0}, names = {0};
    bool optional = exam->predicted;
    for (int pass = 0; pass < 2 && !titles.count; pass++)
        EACH (build, exam->facts->builds) {
            const struct builder_package *builder = builder_titled(build->builder);
            if (build->program || !builder || !build->needs.count || builder->optional != pass ||
                lacks_only_driver(exam, build) ||
                !(exam->predicted || may_have_ended_job(exam, build, builder)))
                continue;
            optional &= builder->optional;
            all.cuda = build->cuda;
            texts_add(&titles, builder->title);
            EACH (need, build->needs)
                if (texts_add_once(&names, need->name)) {
                    *LIST_ADD(all.needs) = *need;
                    all.needs.items[all.needs.count - 1].later = all.needs.count > 1;
                }
        }
    if (!all.needs.items)
        return;
    struct cost cost = cost_of_build(&exam->fate, &all, NULL);
    struct finding *finding =
        findings_add(findings,
                     cost.fatal ? SEVERITY_ERROR
                     : optional ? SEVERITY_NOTE
                                : SEVERITY_WARNING,
                     BASIS_INFERRED, "%s %s %s to build code as %s", texts_join_prose(&titles),
                     titles.count > 1 ? "need" : "needs", need_title(all.needs.items),
                     titles.count > 1 ? "they run" : "it runs");
    finding_bears(finding, cost);
    needs_explain(finding, exam, &all);
    if (!cost.fatal)
        finding_say(finding, "",
                    exam->predicted ? "A job that has no such code to build does without."
                                    : "The job failed; it may have had another reason.");
}

/* What a build lacks is worked out from its arguments. The compiler's own reason goes before that.
 */
static bool message_says_otherwise(const struct symptom *root)
{
    const struct topic *topic = root && root->known ? topic_find(root->known->topic) : NULL;
    return topic && text_equal(topic->finding, "build-failed") &&
           !topic_is_explained_by(topic, "toolchain-missing");
}

void check_failed_builds(const struct examination *exam, finding_list *findings)
{
    if (message_says_otherwise(exam->outcome->root))
        return;
    observed_check(exam, findings);
    if (!findings->count)
        foreseen_check(exam, findings);
}
