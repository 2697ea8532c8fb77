#include "report/doctor/simulate_loads.h"

#include "report/base/text.h"

static const char *asker_of(const struct simulation *simulation, const char *requester)
{
    return text_or(requester, text_or(simulation->job->exe, "any program"));
}

/* The first of the objects is the one that links the rest. */
static void dependencies_add(struct simulation *simulation, const object_list *objects)
{
    for (size_t i = 1; i < objects->count; i++) {
        const struct object *object = objects->items[i];
        *LIST_ADD(simulation->loads) = (struct predicted_load){object->name, object->requester,
                                                               object->place.path, .needed = true};
    }
}

struct link_result simulation_try(struct simulation *simulation, const char *name,
                                  const char *requester)
{
    requester = asker_of(simulation, requester);
    struct link_result result = link_model_open(simulation->map, name, requester);
    if (!result.object || (name[0] == '/' && !result.added.count))
        return result;
    *LIST_ADD(simulation->loads) =
        (struct predicted_load){name, requester, .path = result.object->place.path};
    dependencies_add(simulation, &result.added);
    if (simulation->shares)
        link_model_share(simulation->map, result.object);
    return result;
}

void simulation_fail(struct simulation *simulation, const char *name, const char *requester,
                     const struct link_failure *failure)
{
    *LIST_ADD(simulation->loads) =
        (struct predicted_load){name, asker_of(simulation, requester), .error = failure->error};
}

bool simulation_open(struct simulation *simulation, const char *name, const char *requester)
{
    struct link_result result = simulation_try(simulation, name, requester);
    if (!result.object)
        simulation_fail(simulation, name, requester, &result.failure);
    return result.object;
}

void simulation_assume(struct simulation *simulation, const char *path)
{
    *LIST_ADD(simulation->loads) = (struct predicted_load){.path = path, .needed = true};
}

struct simulation *simulation_start(struct map *files, const struct job *job)
{
    struct simulation *simulation = NEW(struct simulation);
    object_list linked = {0};
    *simulation = (struct simulation){
        job, .shares = true,
        .map = link_model_start(files, job->exe, settings_get(&job->variables, "LD_LIBRARY_PATH"),
                                job->cwd, &linked)};
    dependencies_add(simulation, &linked);
    text_list preloads = texts_split(settings_get(&job->variables, "LD_PRELOAD"), ": ");
    EACH (preload, preloads)
        simulation_try(simulation, *preload, NULL);
    return simulation;
}

struct simulation *simulation_branch(const struct simulation *base)
{
    struct simulation *simulation = NEW(struct simulation);
    *simulation =
        (struct simulation){base->job, base->framework, .map = link_model_branch(base->map)};
    EACH (load, base->loads)
        *LIST_ADD(simulation->loads) = *load;
    return simulation;
}
