#include "report/diagnose/outcome/loads.h"

#include <signal.h>
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/outcome/timing.h"
#include "report/diagnose/symptoms/extensions.h"
#include "report/diagnose/symptoms/successes.h"
#include "report/knowledge/compilers.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

enum { MOST_PROBLEMS = 500 };

struct load_context {
    const struct fate *fate;
    const struct process *process;
    const struct ending *ending;
    bool job_succeeded;
    bool predicted; /* the simulation has left out every mere probe */
    struct successes successes;
};

/* Whether it settled for another release, as a program does that has a backend for each CUDA. A
 * framework is built for one, whatever its neighbour in the process has loaded. */
static bool settled_for_another(const struct load_context *context, const struct problem *problem)
{
    const struct load *failed = problem->load;
    bool of_framework = framework_of_file(context->process->facts, problem->requester);
    success_list successes = successes_of(&context->successes, problem->name);
    EACH (success, successes) {
        bool same_asker =
            !success->load->needed && text_equal(success->load->requester, failed->requester);
        if ((same_asker && success->start > failed->start &&
             text_equal(problem->name, failed->requested)) ||
            (catalog_find(problem->name) && (!of_framework || same_asker) &&
             !context->fate->gpu_in_doubt))
            return true;
    }
    return false;
}

static bool costs_the_gpu(const struct load_context *context, const struct problem *problem)
{
    const struct load *load = problem->load;
    const struct library *asked = catalog_find(load->requested),
                         *culprit = catalog_find(problem->name);
    /* NVIDIA's libraries probe for each other. */
    if (asked && catalog_find(load->requester) && asked->family != FAMILY_DRIVER)
        return false;
    if (asked && compiler_has_library(asked->stem))
        return framework_of_file(context->process->facts, load->requester);
    if (asked)
        return asked->use == USE_ESSENTIAL;
    /* A module that is named after an add-on, as CuPy's cutensor.so is, exists for that alone. */
    if (culprit && culprit->family == FAMILY_ADDON)
        return !strcasestr(path_base(load->requested), culprit->stem + strlen("lib"));
    return culprit && culprit->family <= FAMILY_CUDNN;
}

/* A program that went through its plugins, and got one, failed at something else if it then tried
 * more of them. */
static bool variant_served(const struct load_context *context, const struct problem *problem,
                           const char *file)
{
    const struct load *variant = map_get(&context->successes.variants, try_family(file));
    if (!variant || !problem->cost.fatal)
        return variant;
    for (const struct load *load = variant; load < problem->series->tries.items[0]; load++)
        if (load->outcome == OUTCOME_FAILED && try_is_deliberate(load) &&
            text_equal(path_folder(load->requested), path_folder(problem->load->requested)))
            return true;
    return false;
}

static bool is_named(const struct fate *fate, const struct problem *problem)
{
    const struct load *load = problem->load;
    if (fate_names(fate, path_base(problem->name)) || fate_names(fate, problem->missing.symbol))
        return true;
    EACH (each, problem->series->tries)
        if (fate_names(fate, (*each)->error))
            return true;
    /* A module's file may be named only in the path that led to the message. */
    return fate_names(fate, load->requested);
}

/* A compiled library opens each of its plugins in turn, and keeps those that load. */
static bool is_plugin_probe(const struct process *process, const struct problem *problem)
{
    const char *asker = problem->load->requester;
    return problem->need_guessed && !catalog_find(problem->name) && asker &&
           !file_is_go_between(asker) && !text_equal(asker, process->exe);
}

/* The last resort, for a program that said nothing. */
static bool seems_to_have_ended_it(const struct load_context *context,
                                   const struct problem *problem)
{
    const struct process *process = context->process;
    const char *crashed_in = process->crash ? process->crash->library : NULL;
    /* A signal from outside is no reaction to a failed load. */
    int signal = context->ending->signal;
    if (!context->fate->silent || (signal && signal != SIGABRT && signal != SIGSEGV) ||
        (crashed_in && !text_equal(crashed_in, problem->load->requester)))
        return false;
    /* In a job that succeeded, a whole process may be a probe. */
    return (context->predicted || !is_plugin_probe(process, problem)) &&
           !(problem->need_guessed && context->job_succeeded) &&
           timing_came_last(process, problem->series);
}

static struct cost cost_of_load(const struct load_context *context, const struct problem *problem)
{
    const struct fate *fate = context->fate;
    if (problem->load->needed || problem->load->outcome == OUTCOME_UNFINISHED)
        return (struct cost){.fatal = fate->failed};
    if (is_named(fate, problem))
        return (struct cost){.fatal = true};
    bool fatal = seems_to_have_ended_it(context, problem);
    return (struct cost){fatal, .guessed = fatal};
}

static bool is_merely_absent(const struct problem *problem)
{
    return problem->kind == PROBLEM_MISSING && !(problem->lookup && lookup_end(problem->lookup));
}

static bool is_likely_fault(const struct load_context *context, const struct problem *problem)
{
    if (!is_merely_absent(problem))
        return problem_involves_gpu(problem) || context->fate->silent ||
               problem->kind == PROBLEM_STATIC_TLS;
    /* In a trace without last words, abort() and _exit() leave no ending, and look like this. */
    return catalog_find(problem->name) && !context->process->heard && !context->ending->known &&
           !context->job_succeeded && timing_came_last(context->process, problem->series);
}

/* Whether another file of the same package took the place of the one that failed. */
static bool was_replaced(const struct load_context *context, const struct problem *problem,
                         const char *file)
{
    if (!file || problem->load->outcome != OUTCOME_FAILED || catalog_find(file) ||
        (problem->cost.fatal && !problem->cost.guessed))
        return false;
    return variant_served(context, problem, file) ||
           (!problem->cost.fatal && !problem_involves_gpu(problem) &&
            extension_had_fallback(context->process, problem));
}

static void prediction_judge(struct problem *problem, bool costly)
{
    const struct library *asked = catalog_find(problem->load->requested);
    bool grave = problem->cost.fatal || costly;
    problem->severity =
        grave || (asked && asked->use == USE_ESSENTIAL) ? SEVERITY_ERROR : SEVERITY_WARNING;
    problem->need_guessed &= grave;
}

/* What the GPU's use after a failed try says of it. Another package's use says little: ONNX Runtime
 * falls back to the CPU beside a PyTorch that has the GPU. */
enum later_use { NO_USE_SEEN, USED_BY_PROGRAM, USED_BY_ASKER };

static enum later_use gpu_use_after(const struct load_context *context,
                                    const struct problem *problem)
{
    const struct process *process = context->process;
    const struct load *load = problem->load;
    if (!context->job_succeeded || !is_merely_absent(problem) || !catalog_find(load->requested))
        return NO_USE_SEEN;
    const struct package *asker =
        process->facts ? facts_owner(process->facts, load->requester) : NULL;
    const char *judged = NULL; /* equal texts have one address */
    EACH (call, process->calls) {
        if (call->kind != CALL_MODULE || call->result || call->start < load->start ||
            !call->owner || call->owner == judged)
            continue;
        judged = call->owner;
        if (file_is_go_between(load->requester))
            return USED_BY_PROGRAM;
        if (text_equal(call->owner, load->requester) ||
            (asker && facts_owner(process->facts, call->owner) == asker))
            return USED_BY_ASKER;
    }
    return NO_USE_SEEN;
}

static void run_judge(const struct load_context *context, struct problem *problem, bool costly)
{
    const struct process *process = context->process;
    const char *file = problem->load->needed ? NULL : try_file(process, problem->load);
    bool settled = !problem->cost.fatal && problem->kind == PROBLEM_MISSING &&
                   settled_for_another(context, problem);
    bool expected = file && extension_is_installed(process, file) &&
                    !(is_merely_absent(problem) && extension_is_optional(process, problem));
    enum later_use use = costly ? gpu_use_after(context, problem) : NO_USE_SEEN;
    if (was_replaced(context, problem, file) || (settled && !expected) || use == USED_BY_ASKER) {
        problem->optional = true;
        problem->cost = (struct cost){0};
    } else if (problem->cost.fatal || (costly && !settled)) {
        problem->severity = use == USED_BY_PROGRAM ? SEVERITY_WARNING : SEVERITY_ERROR;
    } else if (expected || is_likely_fault(context, problem)) {
        problem->severity = SEVERITY_WARNING;
    } else {
        problem->optional = is_merely_absent(problem);
    }
}

static void problem_judge(const struct load_context *context, struct problem *problem)
{
    bool costly = costs_the_gpu(context, problem);
    problem->need_guessed = is_merely_absent(problem) && !costly && !problem->load->needed &&
                            text_equal(problem->name, problem->load->requested);
    problem->cost = cost_of_load(context, problem);
    problem->need_guessed &= problem->cost.guessed || !problem->cost.fatal;
    if (context->predicted)
        prediction_judge(problem, costly);
    else
        run_judge(context, problem, costly);
}

/* Of two failures of one library, the program's own says more than a constructor's. */
static int problem_weight(const struct problem *problem)
{
    return 4 * (int)problem->severity + 2 * problem->cost.fatal + (problem->load->parent == 0);
}

/* Two packages that lack one library may have two reasons. */
static bool is_same_problem(const struct facts *facts, const struct problem *a,
                            const struct problem *b)
{
    if (a->kind != b->kind || !text_equal(a->name, b->name))
        return false;
    return !facts || catalog_find(a->requester) || catalog_find(b->requester) ||
           facts_owner(facts, a->requester) == facts_owner(facts, b->requester);
}

static void problem_add(problem_list *problems, const struct facts *facts, struct problem problem)
{
    EACH (known, *problems)
        if (is_same_problem(facts, known, &problem)) {
            if (problem_weight(&problem) > problem_weight(known))
                *known = problem;
            return;
        }
    if (problems->count < MOST_PROBLEMS || !problem.optional)
        *LIST_ADD(*problems) = problem;
}

problem_list problems_judge(const struct fate *fate, const problem_list *found)
{
    problem_list judged = {0};
    if (!found->count)
        return judged;
    struct load_context context = {fate,
                                   fate->process,
                                   &fate->ending,
                                   fate->job_succeeded,
                                   fate->trace->predicted,
                                   successes_find(fate->process)};
    EACH (problem, *found) {
        problem_judge(&context, problem);
        problem_add(&judged, fate->process->facts, *problem);
    }
    return judged;
}
