#include "report/diagnose/rules/base/examination.h"

#include "report/base/path.h"

#include "report/diagnose/outcome/loads.h"
#include "report/gather/gather.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/releases.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

enum { INSUFFICIENT_DRIVER = 35, CALL_REQUIRES_NEWER_DRIVER = 36 };

static void held_add(struct examination *exam, const struct process *image, const struct load *load)
{
    EACH (known, exam->held)
        if (known->load->real == load->real)
            return;
    const struct retrace *retrace = trace_retrace_of(image, load);
    *LIST_ADD(exam->held) = (struct held){
        .name = path_base(text_or(load->requested, load->path)),
        .load = load,
        .copy = facts_copy(exam->facts, load->real),
        .lookup = retrace ? retrace->lookups.items : NULL,
        .missing = retrace && retrace->missing.definers.count ? &retrace->missing : NULL,
    };
}

static void loads_note(struct examination *exam, const struct process *image)
{
    if (image->parent)
        loads_note(exam, image->parent);
    EACH (load, image->loads)
        if (load->outcome == OUTCOME_LOADED && catalog_find(load->path))
            held_add(exam, image, load);
}

/* A log has no loads, so its framework is the one that failed, or else the only one that it lists
 * with a build. */
static const struct package *framework_told(const struct examination *exam)
{
    const struct symptom *root = exam->outcome->root;
    if (root && root->package && framework_of_package(root->package->name))
        return facts_package(exam->facts, root->package->name, NULL);
    package_selection listed = facts_packages(exam->facts), found = {0};
    EACH (each, listed)
        if (framework_of_package((*each)->name) && ((*each)->cuda || (*each)->cpu_only))
            *LIST_ADD(found) = *each;
    return found.count == 1 ? found.items[0] : NULL;
}

static bool is_driver(const char *path)
{
    return library_same_stem(path, "libcuda.so");
}

bool result_blames_old_driver(int result)
{
    return result == INSUFFICIENT_DRIVER || result == CALL_REQUIRES_NEWER_DRIVER;
}

/* The runtime gives the driver's own codes for a stub, no GPU and a mismatch, and may have met them
 * by a way that is not traced. */
static bool passes_on_refusal(const struct call *call)
{
    return call->kind == CALL_START && text_starts(call->function, "cuda") &&
           (call->result == 34 || call->result == 100 || call->result == 803 ||
            call->result == 804);
}

/* NVRTC starts the driver to look for a cache, and works without. */
static void starts_note(struct driver *driver, const struct process *process)
{
    driver->error_in_probe = true;
    EACH (call, process->calls) {
        if ((call->kind != CALL_INIT && !passes_on_refusal(call)) || call->ns == NOT_KNOWN)
            continue;
        driver->started |= call->result == 0;
        if (!driver->error) {
            driver->error = call->result;
            driver->refuser = call->function;
        }
        driver->error_in_probe &= library_same_stem(text_or(call->owner, ""), "libnvrtc.so");
    }
    if (driver->started)
        driver->error = 0;
}

static struct driver driver_of(const struct examination *exam)
{
    struct driver driver = {0};
    EACH (held, exam->held)
        if (!driver.held && is_driver(held->name)) {
            driver.held = held;
            driver.copy = held->copy;
            driver.version = load_version(exam->process, held->load);
        }
    EACH (copy, exam->facts->copies)
        if (!driver.held && !driver.copy && is_driver(copy->path) &&
            copy->origin == ORIGIN_SYSTEM && copy->state == ELF_OK && !copy->stub) {
            driver.copy = copy;
            driver.version = copy->version;
        }
    driver.version = text_or(driver.version, exam->facts->system.kernel_module);
    int api = exam->process->driver_api;
    driver.cuda =
        api ? text_format("%d.%d", api / 1000, api % 1000 / 10) : release_of_driver(driver.version);
    starts_note(&driver, exam->process);
    return driver;
}

struct examination examination_start(const struct trace *trace, const struct job_outcome *outcome,
                                     const struct cohort *cohort)
{
    static const struct facts no_facts;
    const struct process *process = cohort->first;
    struct fate fate = fate_find(trace, outcome, process);
    problem_list found = problems_find(process, &fate.ending);
    struct examination exam = {
        .trace = trace,
        .cohort = cohort,
        .process = process,
        .facts = process->facts ? process->facts
                 : trace->log   ? &trace->log->told
                                : &no_facts,
        .outcome = outcome,
        .fate = fate,
        .symptoms = fate.symptoms,
        .ending = fate.ending,
        .problems = problems_judge(&fate, &found),
        .predicted = trace->predicted,
    };

    loads_note(&exam, process);
    exam.framework = process_framework(process, exam.facts);
    if (trace->log && !process->facts)
        exam.framework = framework_told(&exam);
    exam.driver = driver_of(&exam);
    struct gpu *gpu = NEW(struct gpu);
    *gpu = process_gpu(process);
    exam.gpu = gpu->sm || exam.facts->system.gpus.count ? gpu : NULL;
    return exam;
}

bool exam_is_open(const struct examination *exam, const struct problem *problem)
{
    return !problem->optional && !explained_has_problem(&exam->explained, problem);
}

problem_selection exam_open_problems(const struct examination *exam, enum problem_kind kind)
{
    problem_selection open = {0};
    EACH (problem, exam->problems)
        if (problem->kind == kind && exam_is_open(exam, problem))
            *LIST_ADD(open) = problem;
    return open;
}

struct finding *findings_explain(finding_list *findings, const struct examination *exam,
                                 const problem_selection *problems, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = findings_add(findings, SEVERITY_NOTE, BASIS_INFERRED, "%s",
                                           text_vformat(format, arguments));
    va_end(arguments);
    EACH (each, *problems) {
        const struct problem *problem = *LIST_ADD(finding->explains.problems) = *each;
        finding->explains.gpu |= is_driver(problem->name);
        finding_bears(finding, problem->cost);
        finding->severity =
            problem->severity > finding->severity ? problem->severity : finding->severity;
        /* Measured: the loader itself reported the failure, and no place was out of reach. */
        if (problem->load->error && !problem->need_guessed && !exam->facts->unknown.count)
            finding->basis = BASIS_MEASURED;
        texts_add_once(&finding->libraries, problem->name);
    }
    return finding;
}

const struct place *load_source(const struct load *load, const struct lookup *lookup)
{
    const struct place *end = lookup && !load->redirected ? lookup_end(lookup) : NULL;
    return end && end->path && load->path && text_equal(path_tidy(end->path), path_tidy(load->path))
               ? end
               : NULL;
}

const struct package *exam_framework(const struct examination *exam, const struct problem *problem)
{
    const char *files[] = {problem->requester, problem->load->requested, problem->load->requester};
    const struct package *framework = NULL;
    for (size_t i = 0; !framework && i < COUNT(files); i++)
        framework = framework_of_file(exam->facts, files[i]);
    return framework;
}

bool exam_shows_gpu(const struct examination *exam)
{
    EACH (cohort, *exam->cohorts)
        EACH (call, cohort->first->calls)
            if (cohort->first->facts == exam->process->facts && call->kind == CALL_INIT &&
                call_succeeded(call))
                return true;
    return exam->gpu || system_shows_gpu(&exam->facts->system);
}

bool exam_has_no_gpu(const struct examination *exam)
{
    const struct system *system = &exam->facts->system;
    return system->bus_known && !exam->driver.started && !exam_shows_gpu(exam);
}

bool exam_holds(const struct examination *exam, const struct process *process)
{
    EACH (member, exam->cohort->members)
        if (*member == process)
            return true;
    return false;
}

bool exam_job_used_gpu(const struct examination *exam)
{
    EACH (cohort, *exam->cohorts)
        EACH (member, cohort->members)
            EACH (call, (*member)->calls)
                if (call->kind != CALL_INIT && call->kind != CALL_COMPILER && !call->result &&
                    !call_kind_is_aside(call->kind) &&
                    !text_equal(call->function, "cudaGetDeviceCount"))
                    return true;
    return false;
}

const char *exam_overridden_path(const struct examination *exam)
{
    if (exam->trace->launches.count != 1)
        return NULL;
    const char *outer =
        text_or(process_variable(exam->trace->launches.items[0], "LD_LIBRARY_PATH"), "");
    return text_equal(outer, text_or(process_variable(exam->process, "LD_LIBRARY_PATH"), ""))
               ? NULL
               : outer;
}
