#include "report/diagnose/request.h"

#include <dlfcn.h>
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/gather/gather.h"
#include "tracer/gpu/catalog.h"

const char *const request_state_names[] = {
    "found",   "not found", "not found, not needed", "failed", "blocked", "unfinished",
    "unknown", NULL,
};

static void request_put(request_list *requests, struct request request)
{
    EACH (known, *requests)
        if (known->state == request.state && text_equal(known->name, request.name) &&
            text_equal(known->path, request.path) && text_equal(known->version, request.version)) {
            known->processes += request.processes;
            return;
        }
    *LIST_ADD(*requests) = request;
}

/* A process counts once for each answer, however often it asked. */
static void own_put(request_list *own, const struct examination *exam, struct request request)
{
    request.name = path_base(request.name);
    request.process = exam->process;
    request_put(own, request);
}

static struct request request_found(const struct examination *exam, const struct load *load,
                                    const char *name)
{
    const struct copy *copy = facts_copy(exam->facts, load->real);
    const struct retrace *retrace = trace_retrace_of(exam->process, load);
    const struct lookup *lookup = retrace ? retrace->lookups.items : NULL;
    if (exam->trace->other_driver && !strchr(text_or(load->real, "/"), '/'))
        return (struct request){name, .version = exam->trace->other_driver, .origin = "as asked"};
    return (struct request){
        .name = name,
        .path = load->real,
        .version = copy && copy->stub ? "stub" : load_version(exam->process, load),
        .origin = wording_origin(exam->process,
                                 copy ? copy : &(struct copy){.real = text_or(load->real, "?")}),
        .route = wording_route(lookup, load),
        .lookup = lookup,
    };
}

static bool problems_put(request_list *own, const struct examination *exam, const struct load *load)
{
    bool any = false;
    EACH (problem, exam->problems) {
        if (problem->load != load)
            continue;
        if (catalog_find(load->requested) && !library_same_stem(load->requested, problem->name))
            own_put(own, exam, (struct request){load->requested, .state = REQUEST_FAILED});
        bool absent =
            problem->kind == PROBLEM_MISSING && !(problem->lookup && lookup_end(problem->lookup));
        bool harmless = problem->optional || !explained_has_problem(&exam->explained, problem);
        enum request_state state = harmless                        ? REQUEST_PROBE
                                   : absent                        ? REQUEST_NOT_FOUND
                                   : problem->kind == PROBLEM_DIED ? REQUEST_UNFINISHED
                                                                   : REQUEST_FAILED;
        const struct copy *copy = absent ? NULL : facts_copy(exam->facts, problem->name);
        if (!harmless || catalog_find(problem->name))
            own_put(own, exam,
                    (struct request){problem->name, state, .lookup = problem->lookup,
                                     .version = copy ? copy->version : NULL,
                                     .origin = copy ? wording_origin(exam->process, copy) : NULL});
        any = true;
    }
    return any;
}

static bool has_file(const request_list *own, const char *path)
{
    EACH (request, *own)
        if (request->path && request->path == path)
            return true;
    return false;
}

void requests_add(request_list *requests, const struct examination *exam)
{
    request_list own = {0};
    EACH (load, exam->process->loads) {
        const char *name = text_or(load->requested, load->path);
        if (!name || (load->outcome != OUTCOME_LOADED && problems_put(&own, exam, load)) ||
            (!catalog_find(name) && !load->redirected))
            continue;
        if (load->outcome == OUTCOME_LOADED && !has_file(&own, load->real))
            own_put(&own, exam, request_found(exam, load, name));
        else if (load->blocked)
            own_put(&own, exam, (struct request){name, .state = REQUEST_BLOCKED});
        else if (load->outcome == OUTCOME_UNFINISHED || load->outcome == OUTCOME_UNKNOWN)
            own_put(&own, exam,
                    (struct request){name, .state = load->outcome == OUTCOME_UNKNOWN
                                                        ? REQUEST_UNKNOWN
                                                        : REQUEST_UNFINISHED});
    }
    EACH (request, own) {
        request->processes = exam->cohort->members.count;
        request_put(requests, *request);
    }
}
