#include "report/gather/state.h"

#include <string.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/gather/clues.h"
#include "report/knowledge/failures/message_parts.h"
#include "report/knowledge/failures/results.h"
#include "report/knowledge/failures/topics.h"
#include "report/machine/loads/program.h"
#include "report/machine/state/compilers.h"
#include "report/machine/state/survey.h"
#include "report/toolchain/search.h"

enum { LAST_STATEMENTS = 8, MOST_PLACES = 16, PROMPT_SECONDS = 60 };

struct asking {
    struct facts *facts;
    struct host_state *state;
    unsigned answered;
};

static struct job job_at_end(const struct process *process)
{
    const struct environment *environment = process_last_environment(process);
    return (struct job){process->exe, .cwd = text_or(environment->cwd, "/"),
                        .variables = environment->variables};
}

static void place_ask(struct asking *asking, const struct process *process, const char *path)
{
    struct job job = job_at_end(process);
    path = path ? path_tidy(path_join(job.cwd, path)) : NULL;
    if (!path || host_state_place(asking->state, path) ||
        asking->state->places.count >= MOST_PLACES)
        return;
    struct place_state place = place_survey(path);
    place_survey_cache(&place, &(struct cache_user){job.variables, job.cwd, .uid = process->uid});
    *LIST_ADD(asking->state->places) = place;
}

static void port_ask(struct asking *asking, const struct process *process,
                     const struct statement *statement, int64_t failed_us)
{
    int named = message_port(statement->message);
    port_list ports = named ? (port_list){&named, 1, 1} : clues_to_port(process, statement);
    EACH (number, ports) {
        struct port_use port = port_survey(*number, failed_us);
        port.guessed = !named;
        if (named || port.taken) {
            asking->state->port = port;
            return;
        }
    }
}

static void weights_ask(struct asking *asking, const struct process *process,
                        const struct statement *statement)
{
    struct job job = job_at_end(process);
    clue_list clues = clues_to_files(process, statement);
    state_survey_weights(asking->state, &job, statement->message, &clues);
    const struct python *python = facts_python(asking->facts, NULL);
    const char *old = python ? path_join(python->prefix, "bin/huggingface-cli") : NULL;
    const char *new = python ? path_join(python->prefix, "bin/hf") : NULL;
    asking->state->hub_program = disk_has(new) ? new : disk_has(old) ? old : NULL;
}

/* A shell names its own script first, and then the one that it could not start. */
static void script_ask(struct asking *asking, const struct process *process,
                       const struct statement *statement)
{
    struct job job = job_at_end(process);
    const char *program = clue_to_program(statement);
    text_list parts = texts_split(statement->known_text, ":");
    texts_add_once(&parts, program);
    EACH (python, asking->facts->pythons)
        if (program && !strchr(program, '/') && !asking->state->program_folder &&
            disk_has(text_format("%s/bin/%s", python->prefix, program)))
            asking->state->program_folder = path_join(python->prefix, "bin");
    EACH (part, parts) {
        const char *path = job_find_program(&job, text_trim(*part));
        struct lost_interpreter lost = program_lost_interpreter(path ? path_tidy(path) : NULL);
        if (lost.script)
            asking->state->script = lost;
    }
}

/* nvcc's parts and its host compiler speak in its stead. */
static const char *nvcc_behind(const struct process *process, const struct job *job)
{
    return build_tool_of(text_or(process->exe, "")) == TOOL_NVCC
               ? process->exe
               : path_join(usual_toolkit(job), "bin/nvcc");
}

static void compilers_ask(struct asking *asking, const struct trace *trace,
                          const struct process *process)
{
    const struct process *compiler = process;
    EACH (each, trace->processes)
        if ((*each)->build && (*each)->build->outcome == BUILD_FAILED &&
            build_tool_of((*each)->build->program) == TOOL_NVCC && compiler == process)
            compiler = *each;
    struct build_search search = {.facts = asking->facts, .job = job_at_end(compiler)};
    text_list nvccs = {0}, roots = build_search_roots(&search);
    texts_add(&nvccs, nvcc_behind(compiler, &search.job));
    EACH (root, roots)
        texts_add(&nvccs, path_join(*root, "bin/nvcc"));
    state_survey_compilers(asking->state, &search.job, &nvccs);

    search.build = NEW(struct build);
    build_search_program(&search, "c++");
    EACH (need, search.build->needs) {
        asking->state->sought_compiler = need->name;
        asking->state->spare_compiler = need->have;
    }
}

/* The questions that are still open, of those that the topic has. */
static unsigned questions_take(struct asking *asking, const char *topic, int64_t failed_us)
{
    unsigned asks = topic_asks(topic_find(topic)) & ~asking->answered;
    asking->answered |= asks & ~ASK_FOLDER;
    if (asks & ASK_GPUS)
        state_survey_gpus(asking->state, asking->facts->system.container, failed_us);
    return asks;
}

static void statement_ask(struct asking *asking, const struct trace *trace,
                          const struct process *process, const struct statement *statement)
{
    int64_t failed_us = process->start_us + statement->time / 1000;
    const char *topic = statement->passing ? NULL : clue_to_topic(statement);
    if (!topic)
        return;
    if (!statement->time)
        failed_us = clock_ns(CLOCK_REALTIME) / 1000;
    unsigned asks = questions_take(asking, topic, failed_us);
    if (asks & ASK_FOLDER)
        place_ask(asking, process, message_path(statement->message));
    if (asks & ASK_PORT)
        port_ask(asking, process, statement, failed_us);
    if (asks & ASK_SCRIPT)
        script_ask(asking, process, statement);
    if (asks & ASK_WEIGHTS)
        weights_ask(asking, process, statement);
    if (asks & ASK_COMPILERS)
        compilers_ask(asking, trace, process);
}

static void process_ask(struct asking *asking, const struct trace *trace,
                        const struct process *process)
{
    size_t count = process->statements.count;
    for (size_t i = count; i > 0 && count - i < LAST_STATEMENTS; i--)
        for (const struct statement *link = process->statements.items[i - 1]; link;
             link = link->inner)
            statement_ask(asking, trace, process, link);
    EACH (call, process->calls)
        if (call->result)
            questions_take(asking, result_meaning(call->function, call->result).topic,
                           process->start_us + (call->start + call->ns) / 1000);
    EACH (load, process->loads)
        place_ask(asking, process, clue_to_unmapped_file(asking->facts, load));
}

static bool shows_failure(const struct process *process)
{
    return ending_failed(&process->ending) || process->crash ||
           (!process->ending.known && process->statements.count);
}

void state_gather(struct facts *facts, const struct trace *trace, const char *host)
{
    const struct ending *ending = trace_ending(trace);
    const struct process *failed = NULL;
    int64_t ended_us = 0;
    EACH (each, trace->processes)
        if (!(*each)->facts && text_equal((*each)->host, host)) {
            int64_t own_us = (*each)->start_us + (*each)->latest / 1000;
            ended_us = own_us > ended_us ? own_us : ended_us;
            failed = !failed && (ending_failed(ending) || shows_failure(*each)) ? *each : failed;
        }
    if (!failed || trace->predicted || (ending->known && !trace_may_have_failed(trace)))
        return;

    struct host_state *state = &facts->state;
    int64_t late_s = (clock_ns(CLOCK_REALTIME) / 1000 - ended_us) / 1000000;
    *state = (struct host_state){
        .known = true,
        .late_s = late_s > PROMPT_SECONDS && failed->start_us ? late_s : 0,
        .limits = limits_survey("/"),
        .shm = place_survey("/dev/shm"),
    };
    state_survey_devices(state, "/");
    state_survey_network(state, process_variable(failed, "HOME"));
    struct asking asking = {facts, .state = state};
    EACH (each, trace->processes)
        if (!(*each)->facts && text_equal((*each)->host, host))
            process_ask(&asking, trace, *each);
}
