#include "report/diagnose/outcome/loads.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/symptoms/extensions.h"
#include "report/knowledge/compilers.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

struct success {
    const struct load *load;
    int64_t start; /* on the clock of the process in question */
};
typedef LIST(struct success) success_list;

static void successes_add(struct load_context *context, const struct process *image)
{
    EACH (load, image->loads) {
        if (load->outcome != OUTCOME_LOADED || !load->path)
            continue;
        struct map_entry *entry = map_put(&context->successes, try_stem(load->path));
        success_list *list = entry->value = entry->value ? entry->value : NEW(success_list);
        int64_t start = image == context->process                      ? load->start
                        : image->start_us < context->process->start_us ? -1
                                                                       : INT64_MAX;
        *LIST_ADD(*list) = (struct success){load, start};
        if (!load->needed && image == context->process)
            map_put(&context->variants, try_family(load->path))->value = (void *)load;
    }
}

struct load_context load_context_start(const struct process *process, const struct ending *ending,
                                       bool job_succeeded)
{
    struct load_context context = {process, ending, .job_succeeded = job_succeeded};
    EACH (load, process->loads)
        if (try_is_deliberate(load))
            context.last_try = load;
    for (const struct process *image = process; image; image = image->parent)
        successes_add(&context, image);
    /* A program may mend its path and start itself again. */
    for (const struct process *image = process->successor; image; image = image->successor)
        successes_add(&context, image);
    return context;
}

static success_list successes_of(const struct load_context *context, const char *name)
{
    const success_list *list = map_get(&context->successes, try_stem(name));
    return list ? *list : (success_list){0};
}

bool load_succeeded_later(const struct load_context *context, const struct load *failed)
{
    bool exists = try_file(context->process, failed);
    /* Many packages have a _C.so, and one does not stand for another. */
    bool this_file_only =
        exists && strchr(failed->requested, '/') && !catalog_find(failed->requested);
    success_list successes = successes_of(context, failed->requested);
    EACH (success, successes) {
        const char *name = text_or(success->load->requested, success->load->path);
        bool same = this_file_only ? text_equal(name, failed->requested) ||
                                         text_equal(success->load->path, failed->requested)
                                   : library_same_release(failed->requested, name);
        if (same &&
            (success->start > failed->start || (!exists && !ending_failed(context->ending))))
            return true;
    }
    return false;
}

/* Whether it settled for another release, as a program does that has a backend for each CUDA. A
 * framework is built for one, whatever its neighbour in the process has loaded. */
static bool settled_for_another(const struct load_context *context, const struct problem *problem)
{
    const struct load *failed = problem->load;
    bool of_framework = framework_of_file(context->process->facts, problem->requester);
    success_list successes = successes_of(context, problem->name);
    EACH (success, successes) {
        bool same_asker =
            !success->load->needed && text_equal(success->load->requester, failed->requester);
        if ((same_asker && success->start > failed->start &&
             text_equal(problem->name, failed->requested)) ||
            (catalog_find(problem->name) && (!of_framework || same_asker) &&
             !ending_failed(context->ending)))
            return true;
    }
    return false;
}

/* Whether the process did nothing more but try other spellings, and end. */
static bool came_last(const struct load_context *context, const struct series *series)
{
    const struct load *load = series->tries.items[series->tries.count - 1];
    const struct load *last = context->last_try;
    if (!last || context->process->running || context->process->successor)
        return false;
    bool respelt = last->outcome == OUTCOME_FAILED &&
                   text_equal(try_stem(last->requested), try_stem(load->requested));
    return (last <= load || respelt) &&
           context->process->latest - load->start - load->repeat_ns < GIVING_UP_NS + load->ns;
}

static bool ended_program(const struct load_context *context, const struct series *series)
{
    const struct load *load = series->closest;
    if (!ending_failed(context->ending))
        return false;
    if (load->needed || load->outcome == OUTCOME_UNFINISHED)
        return true;
    /* A signal from outside is no reaction to a failed load. */
    int signal = context->ending->signal;
    return (!signal || signal == SIGABRT || signal == SIGSEGV) && came_last(context, series);
}

bool problem_involves_gpu(const struct problem *problem)
{
    if (problem->retrace)
        EACH (lookup, problem->retrace->lookups)
            if (catalog_find(lookup->name))
                return true;
    return catalog_find(problem->load->requested) || catalog_find(problem->name);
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
    const struct load *variant = map_get(&context->variants, try_family(file));
    if (!variant || !problem->fatal)
        return variant;
    for (const struct load *load = variant; load < problem->series->tries.items[0]; load++)
        if (load->outcome == OUTCOME_FAILED && try_is_deliberate(load) &&
            text_equal(path_folder(load->requested), path_folder(problem->load->requested)))
            return true;
    return false;
}

static bool is_likely_fault(const struct load_context *context, const struct problem *problem,
                            bool merely_absent)
{
    if (!merely_absent)
        return problem_involves_gpu(problem) || ending_failed(context->ending) ||
               problem->kind == PROBLEM_STATIC_TLS;
    /* abort() and _exit() leave no ending, and look like this. */
    return catalog_find(problem->name) && !context->ending->known && !context->job_succeeded &&
           came_last(context, problem->series);
}

void load_severity_assign(const struct load_context *context, struct problem *problem)
{
    bool merely_absent =
        problem->kind == PROBLEM_MISSING && !(problem->lookup && lookup_end(problem->lookup));
    bool costly = costs_the_gpu(context, problem);
    problem->need_guessed = merely_absent && !costly && !problem->load->needed &&
                            text_equal(problem->name, problem->load->requested);
    /* In a job that succeeded, a whole process may be a probe. */
    problem->fatal = ended_program(context, problem->series) &&
                     !(problem->need_guessed && context->job_succeeded);
    bool settled = !problem->fatal && problem->kind == PROBLEM_MISSING &&
                   settled_for_another(context, problem);

    const struct process *process = context->process;
    const char *file = problem->load->needed ? NULL : try_file(process, problem->load);
    bool replaced = file && problem->load->outcome == OUTCOME_FAILED && !catalog_find(file) &&
                    (variant_served(context, problem, file) ||
                     (!problem->fatal && !problem_involves_gpu(problem) &&
                      extension_had_fallback(process, problem)));
    bool expected = file && extension_is_installed(process, file) &&
                    !(merely_absent && extension_is_optional(process, problem));

    const struct library *asked = catalog_find(problem->load->requested);
    if (context->predicted) {
        bool grave = problem->fatal || costly;
        problem->severity =
            grave || (asked && asked->use == USE_ESSENTIAL) ? SEVERITY_ERROR : SEVERITY_WARNING;
        problem->need_guessed &= grave;
    } else if (replaced || (settled && !expected)) {
        problem->optional = true;
        problem->fatal = false;
    } else if (problem->fatal || (costly && !settled)) {
        problem->severity = SEVERITY_ERROR;
    } else if (expected || is_likely_fault(context, problem, merely_absent)) {
        problem->severity = SEVERITY_WARNING;
    } else {
        problem->optional = merely_absent;
    }
}
