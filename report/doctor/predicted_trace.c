#include "report/doctor/predicted_trace.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/watchdog.h"
#include "report/doctor/find_python.h"
#include "report/doctor/other_driver.h"
#include "report/doctor/stacks.h"
#include "report/gather/gather.h"
#include "report/machine/system.h"
#include "report/packages/site.h"
#include "report/redact/redact.h"
#include "report/trace/read/events.h"
#include "tracer/gpu/catalog.h"

/* The events are written as a traced process would write them, and read by the same reader. */
struct prediction {
    const struct question *question;
    struct job python;
    json_t *events;
    int pid, id;
    struct system system; /* with the GPUs, once they are known */
    bool gpus_sought;
};

static void event_add(struct prediction *prediction, enum event_kind kind, json_t *event)
{
    json_object_set_new(event, "ev", json_string(event_names[kind]));
    json_object_set_new(event, "pid", json_integer(prediction->pid));
    json_array_append_new(prediction->events, event);
}

static void process_predict(struct prediction *prediction, const struct job *job)
{
    struct utsname machine;
    uname(&machine);
    json_t *variables = json_object();
    EACH (setting, job->variables)
        json_object_set_new(variables, setting->name, json_text(setting->value));
    /* Fixes quote the command. */
    json_t *argv =
        job->argv0 ? json_pack("[os]", json_text(job->argv0), "YOUR-SCRIPT.py") : json_array();
    prediction->pid++;
    prediction->id = 0;
    event_add(prediction, EVENT_PROCESS,
              json_pack("{so si so so so ss ss so}", "host", json_text(machine.nodename), "uid",
                        (int)getuid(), "exe", json_text(job->exe), "argv", argv, "cwd",
                        json_text(job->cwd), "arch", machine.machine, "libc",
                        gnu_get_libc_version(), "env", variables));
}

static void load_predict(struct prediction *prediction, const struct predicted_load *load)
{
    json_t *request =
        json_pack("{so so}", "name", json_text(load->requested), "by", json_text(load->requester));
    const char *real = load->path ? text_or(disk_real_path(load->path), load->path) : NULL;
    json_t *result = json_pack("{so so so}", "path", json_text(load->path), "real", json_text(real),
                               "error", json_text(load->error));
    if (load->needed) {
        json_object_update_new(request, result);
        json_object_set_new(request, "load", json_integer(prediction->id));
        event_add(prediction, EVENT_OBJECT, request);
        return;
    }
    json_object_set_new(request, "id", json_integer(++prediction->id));
    json_object_set_new(result, "id", json_integer(prediction->id));
    json_object_set_new(result, "outcome",
                        json_string(outcome_names[load->path ? OUTCOME_LOADED : OUTCOME_FAILED]));
    event_add(prediction, EVENT_DLOPEN, request);
    event_add(prediction, EVENT_DLOPEN_END, result);
}

static void gpu_predict(struct prediction *prediction, const struct gpu *gpu)
{
    event_add(prediction, EVENT_GPU,
              json_pack("{so si}", "name", json_text(gpu->name), "sm", (int)gpu->sm));
}

static void start_predict(struct prediction *prediction, const char *path, int result)
{
    event_add(prediction, EVENT_CALL,
              json_pack("{si ss ss so}", "id", ++prediction->id, "fn", "cuInit", "kind",
                        call_kind_names[CALL_INIT], "lib", json_text(path)));
    event_add(prediction, EVENT_CALL_END,
              json_pack("{si si}", "id", prediction->id, "result", result));
}

/* The one part that is really run: nothing but the driver knows whether it will start. */
static void driver_ask(struct prediction *prediction, const char *path)
{
    void *driver = watchdog_admit("the NVIDIA driver") ? dlopen(path, RTLD_NOW) : NULL;
    int (*start)(unsigned) = driver ? dlsym(driver, "cuInit") : NULL;
    int (*get_version)(int *) = driver ? dlsym(driver, "cuDriverGetVersion") : NULL;
    if (!start)
        return;
    int api = 0, result = start(0);
    if (get_version && get_version(&api) == 0)
        event_add(prediction, EVENT_DRIVER,
                  json_pack("{so si}", "lib", json_text(path), "api", api));
    start_predict(prediction, path, result);
}

static void gpus_predict(struct prediction *prediction, bool has_driver)
{
    if (!prediction->gpus_sought && prediction->question->sm)
        *LIST_ADD(prediction->system.gpus) = (struct gpu){.sm = prediction->question->sm};
    else if (!prediction->gpus_sought && has_driver)
        system_ask_driver(&prediction->system);
    prediction->gpus_sought |= prediction->question->sm || has_driver;
    EACH (gpu, prediction->system.gpus)
        gpu_predict(prediction, gpu);
}

static void simulation_predict(struct prediction *prediction, struct simulation *simulation)
{
    process_predict(prediction, simulation->job);
    const char *version = prediction->question->driver, *driver = NULL;
    const struct object *own = version ? NULL : link_model_find(simulation->map, "libcuda.so.1");
    if (own) {
        simulation_try(simulation, DRIVER_COMPILER, own->place.path);
        simulation_try(simulation, DRIVER_NVVM, own->place.path);
    }
    const char *other_driver = version ? other_driver_install(simulation, version) : NULL;
    EACH (load, simulation->loads) {
        load_predict(prediction, load);
        if (!driver && load->requested && library_same_stem(load->requested, "libcuda.so"))
            driver = load->path;
    }
    if (other_driver)
        start_predict(prediction, other_driver, 0);
    else if (driver && !version)
        driver_ask(prediction, driver);
    gpus_predict(prediction, driver);
    event_add(prediction, EVENT_EXIT, json_pack("{si}", "status", (int)simulation->ended));
}

static json_t *events_predict(void *data)
{
    struct prediction *prediction = data;
    struct facts learnt = {0};
    prediction->events = json_array();
    simulation_list simulations =
        stacks_simulate(&prediction->python, &prediction->question->search, &learnt.checks);
    EACH (simulation, simulations)
        simulation_predict(prediction, *simulation);
    const struct question *question = prediction->question;
    if (question->failed_load) {
        process_predict(prediction, &prediction->python);
        load_predict(prediction, &(struct predicted_load){.requested = question->failed_load,
                                                          .error = question->failed_error});
    }
    return json_pack("{so so}", "events", prediction->events, "facts",
                     schema_save(&facts_schema, &learnt));
}

static void events_read(struct trace *trace, const json_t *events)
{
    struct builder builder = {.trace = trace};
    for (size_t i = 0; i < json_array_size(events); i++) {
        char *line = json_dumps(json_array_get(events, i), JSON_COMPACT);
        struct json_line event;
        if (line && !json_line_split(line, &event))
            events_take(&builder, text_index(event_names, json_line_text(&event, "ev")), &event);
        free(line);
    }
    events_close(&builder);
}

static bool answer_take(struct trace *trace, const struct prediction *prediction,
                        const json_t *answer, text_list skipped, struct failure *failure)
{
    const struct question *question = prediction->question;
    *trace = (struct trace){.prediction = json_object_get(answer, "events"),
                            .predicted = true,
                            .other_gpu = question->sm != 0,
                            .other_driver = question->driver};
    events_read(trace, trace->prediction);
    bool blind = !trace->processes.count;
    EACH (subject, skipped)
        blind |= python_site_of(*subject) != NULL;
    if (blind)
        return fail(failure, "the check could not finish: %s did not answer",
                    skipped.count ? texts_join_prose(&skipped) : "this machine");

    struct facts learnt = {0};
    schema_load(&facts_schema, json_object_get(answer, "facts"), &learnt);
    learnt.unknown = skipped;
    if (question->amend)
        question->amend(trace, question->amend_data);
    trace_gather_beside(trace, &question->search, &learnt);
    if (question->import_setup &&
        !(*question->imports = imports_run(job_with_search(&prediction->python, &question->search),
                                           &learnt.checks, question->import_setup, failure)))
        return false;
    if (question->redact && !trace_redact(trace, failure))
        return false;
    if (question->redact && question->amend)
        question->amend(trace, question->amend_data);
    struct facts *facts = (struct facts *)trace->processes.items[0]->facts;
    if (question->driver)
        other_driver_forget_own(&facts->system, question->sm);
    return true;
}

bool predicted_trace_make(struct trace *trace, const struct question *question,
                          struct failure *failure)
{
    struct prediction prediction = {.question = question};
    if (!python_find(&prediction.python, question->python, failure))
        return false;
    text_list skipped = {0};
    json_t *answer = json_keep(watchdog_run(events_predict, &prediction, &skipped));
    bool taken = answer_take(trace, &prediction, answer, skipped, failure);
    trace->prediction = NULL;
    return taken;
}
