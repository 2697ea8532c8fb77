#include "report/gather/gather.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/gather/caches.h"
#include "report/gather/cohort.h"
#include "report/gather/conflicts.h"
#include "report/gather/gpu_code.h"
#include "report/gather/state.h"
#include "report/jit/gpu_state.h"
#include "report/machine/loads/missing_symbol.h"
#include "report/machine/loads/nearest_symbol.h"
#include "report/machine/loads/program.h"
#include "report/machine/loads/retrace.h"
#include "report/machine/loads/search_context.h"
#include "report/machine/survey.h"
#include "report/packages/site.h"
#include "report/toolchain/survey.h"
#include "report/trace/link.h"
#include "report/trace/liveness.h"
#include "report/trace/read/events.h"
#include "tracer/gpu/catalog.h"

/* A program that probes for thousands of names must not make its report slow. */
enum { MOST_RETRACES = 2000 };

struct gathering {
    const struct trace *trace;
    LIST(const struct process *) processes; /* one of each cohort */
    const struct process *launch, *launched;
    const struct process *own_launch; /* `launch`, if this very command has just run it */
    struct swallowed swallowed;
};

static struct retrace retrace_key(const struct process *process, const struct load *load)
{
    return (struct retrace){
        .requested = load->requested,
        .requester = load->requester,
        .error = load->error,
        .program = process->exe,
        .library_path = process_variable(process, "LD_LIBRARY_PATH"),
        .cwd = load->environment->cwd,
    };
}

static const struct retrace *retrace_find(const struct facts *facts, const struct retrace *key)
{
    EACH (known, facts->retraces)
        if (text_equal(known->requested, key->requested) &&
            text_equal(known->requester, key->requester) && text_equal(known->error, key->error) &&
            text_equal(known->program, key->program) &&
            text_equal(known->library_path, key->library_path) && text_equal(known->cwd, key->cwd))
            return known;
    return NULL;
}

const struct retrace *trace_retrace_of(const struct process *process, const struct load *load)
{
    if (!process->facts)
        return NULL;
    if (load->needed && load->outcome == OUTCOME_FAILED)
        return &process->facts->program.start;
    struct retrace key = retrace_key(process, load);
    return retrace_find(process->facts, &key);
}

static void load_retrace(struct facts *facts, struct scene *scene, const struct process *process,
                         const struct load *load)
{
    bool failed = load->outcome != OUTCOME_LOADED;
    if (!load->requested || (load->flags & RTLD_NOLOAD) || load->blocked ||
        facts->retraces.count >= MOST_RETRACES ||
        (failed ? load->needed : !catalog_find(load->requested)))
        return;
    struct retrace retrace = retrace_key(process, load);
    if (retrace_find(facts, &retrace))
        return;
    retrace_search(scene, &retrace, failed);
    missing_symbol_from_error(&retrace);
    nearest_symbol_find(scene, &retrace);
    if (!failed && load->needed &&
        (!process->ending.known || process->ending.status == EXIT_LOADER))
        missing_symbol_from_rival(&retrace);
    *LIST_ADD(facts->retraces) = retrace;
}

/* Replays the loads, so that each is searched for among the libraries that it met. */
static void process_replay(struct facts *facts, struct scene *scene, const struct process *process,
                           int64_t until_us)
{
    if (process->parent)
        process_replay(NULL, scene, process->parent, process->start_us);
    EACH (load, process->loads) {
        if (process->start_us + load->start / 1000 > until_us)
            break;
        if (facts)
            load_retrace(facts, scene, process, load);
        if (load->outcome == OUTCOME_LOADED && load->path)
            scene_add(scene, load->path, load->requested, load->needed ? load->requester : NULL);
    }
}

static struct job job_of(const struct process *process)
{
    struct job job = {
        .exe = process->exe,
        .argv0 = process->argv.count ? process->argv.items[0] : NULL,
        .cwd = process->environment->cwd,
        .variables = process->environment->variables,
    };
    text_list sites = {0};
    EACH (load, process->loads) {
        const char *files[] = {load->path, load->real, load->requested};
        for (size_t i = 0; i < COUNT(files); i++)
            if (catalog_find(files[i]) || (text_has(files[i], "-packages/") &&
                                           texts_add_once(&sites, python_site_of(files[i]))))
                texts_add_once(&job.files, files[i]);
    }
    return job;
}

static void searches_repeat(struct facts *facts, void *data)
{
    const struct gathering *gathering = data;
    struct search_memory *memory = search_memory_make();
    EACH (each, gathering->processes) {
        struct scene scene =
            scene_start(memory, (*each)->exe, process_variable(*each, "LD_LIBRARY_PATH"));
        process_replay(facts, &scene, *each, INT64_MAX);
    }
    if (!gathering->launch)
        return;

    /* The loader ends a program with 127 for a missing library or symbol, and 1 for a version. */
    struct job job = job_of(gathering->launch);
    const struct ending *ending = &gathering->launch->ending;
    facts->program = program_examine(&job);
    facts->program.drops_preload = program_drops_preload(&job, &gathering->launch->argv);
    bool may_be_the_loader =
        ending->status == EXIT_LOADER ||
        (!gathering->launched &&
         (ending->status == 1 || ending->signal == SIGBUS || ending->signal == SIGILL));
    if (facts->program.path && may_be_the_loader && !facts->program.foreign)
        program_retrace_start(&facts->program, &job,
                              ending->status == EXIT_LOADER ? &gathering->launch->argv : NULL);
}

static void inventory_follow(struct facts *facts, void *data)
{
    const struct gathering *gathering = data;
    EACH (each, gathering->processes) {
        struct job job = job_of(*each);
        job.variables = process_driver_environment(*each)->variables;
        gpu_code_gather(*each, &job, facts);
    }
    caches_gather(facts, gathering->trace, gathering->processes.items[0]->host);
    state_gather(facts, gathering->trace, gathering->processes.items[0]->host);
    builds_survey(facts, gathering->trace, gathering->processes.items[0]);
    conflicts_gather(facts, gathering->trace, gathering->processes.items[0]->host,
                     gathering->own_launch, &gathering->swallowed);
    missing_symbol_find_definers(&facts->program.start, facts);
    EACH (retrace, facts->retraces)
        missing_symbol_find_definers(retrace, facts);
}

/* A program that changed its path while it ran shows where its author thought the libraries are. */
static void jobs_add(job_list *jobs, const struct process *process)
{
    *LIST_ADD(*jobs) = job_of(process);
    const struct environment *latest = process->environment;
    EACH (load, process->loads)
        if (load->outcome == OUTCOME_FAILED)
            latest = load->environment;
    if (latest != process->environment)
        *LIST_ADD(*jobs) = (struct job){.cwd = latest->cwd, .variables = latest->variables};
}

static void frames_add(text_list *files, const frame_list *frames)
{
    EACH (frame, *frames)
        if (text_starts(frame->file, "/"))
            texts_add(files, frame->file);
}

static void files_add(text_list *files, const struct process *process)
{
    EACH (load, process->loads) {
        const char *named[] = {load->path, load->real, load->requested, load->requester};
        for (size_t i = 0; i < COUNT(named); i++)
            if (text_starts(named[i], "/"))
                texts_add(files, named[i]);
    }
    EACH (each, process->statements)
        for (const struct statement *statement = *each; statement; statement = statement->inner)
            frames_add(files, &statement->frames);
    if (process->crash) {
        frames_add(files, &process->crash->frames);
        EACH (library, process->crash->libraries)
            texts_add(files, *library);
    }
}

/* They came from the survey in their saved form, so a saved trace will give the same report. */
static void facts_bind(struct trace *trace, const char *host, const struct facts *facts)
{
    struct gathered gathered = {facts, text_copy(host), clock_ns(CLOCK_REALTIME) / 1000,
                                json_keep(json_array())};
    EACH (each, trace->processes)
        if (!(*each)->facts && text_equal((*each)->host, host) && !(*each)->ending.known &&
            liveness_check((*each)->pid, (*each)->start_us))
            json_array_append_new(gathered.running, json_integer((*each)->pid));
    *LIST_ADD(trace->fresh_facts) = gathered;
    events_bind_facts(trace, &gathered, 0);
}

void trace_gather_beside(struct trace *trace, const text_list *search, const struct facts *learnt)
{
    struct utsname machine;
    uname(&machine);
    struct gathering gathering = {.trace = trace};
    struct survey survey = {.search = *search,
                            .before = searches_repeat,
                            .after = inventory_follow,
                            .data = &gathering};

    EACH (each, trace->processes)
        if (search->count && text_equal((*each)->host, machine.nodename))
            (*each)->facts = NULL;
    cohort_list cohorts = cohorts_find(trace);
    EACH (cohort, cohorts)
        EACH (member, cohort->members)
            if (!(*member)->facts && !(*member)->other_root &&
                text_equal((*member)->host, machine.nodename)) {
                *LIST_ADD(gathering.processes) = *member;
                jobs_add(&survey.jobs, *member);
                files_add(&survey.files, *member);
                break;
            }
    EACH (launch, trace->launches)
        if (!gathering.launch && text_equal((*launch)->host, machine.nodename))
            gathering.launch = *launch;
    EACH (each, trace->processes)
        if (gathering.launch && (*each)->traced && (*each)->pid == gathering.launch->pid)
            gathering.launched = *each;

    if (gathering.launch && gathering.launch->ppid == getpid())
        gathering.own_launch = gathering.launch;
    if (gathering.own_launch && gathering.processes.count && trace_may_have_failed(trace))
        gathering.swallowed = lazy_import_repeat(trace, machine.nodename);

    if (gathering.launch && gathering.processes.count)
        jobs_add(&survey.jobs, gathering.launch);
    if (gathering.processes.count) {
        struct facts *facts = survey_run(&survey);
        facts->checks = learnt->checks;
        EACH (subject, learnt->unknown)
            texts_add_once(&facts->unknown, *subject);
        facts_bind(trace, machine.nodename, facts);
    }
    trace_link_start_failures(trace);
}

void trace_gather(struct trace *trace, const text_list *search)
{
    trace_gather_beside(trace, search, &(const struct facts){0});
}
