#include "report/gather/caches.h"

#include <string.h>
#include <unistd.h>

#include "report/base/text.h"
#include "report/jit/sampled.h"
#include "report/machine/jit/bytecode.h"
#include "report/machine/jit/misses.h"
#include "report/machine/jit/survey.h"
#include "tracer/format/variables.h"

/* The ranks of a job may each have a cache of their own, and a few stand for all. */
enum { MOST_FOLDERS = 32 };

struct sighting {
    const struct process *process;
    const struct environment *environment;
    bool ran, in_own_process;
};

static void sighting_add(struct sighting *sightings, const struct compiler *compiler,
                         struct sighting sighting)
{
    if (compiler_has_cache(compiler) && (sighting.ran || !sightings[compiler - compilers].ran))
        sightings[compiler - compilers] = sighting;
}

/* A file is matched once, however many processes load it. */
static const struct compiler *compiler_loaded(struct map *known, const char *path)
{
    struct map_entry *entry = map_put(known, text_or(path, ""));
    if (!entry->value) {
        const struct compiler *compiler = compiler_of_file(path);
        entry->value = compiler ? (void *)compiler : known;
    }
    return entry->value == known ? NULL : entry->value;
}

static void sightings_find(struct sighting *sightings, const struct trace *trace, const char *host)
{
    struct sampled sampled = sampled_index(trace);
    struct map files = {0};
    EACH (each, trace->processes) {
        const struct process *process = *each;
        if (!text_equal(process->host, host))
            continue;
        EACH (load, process->loads)
            sighting_add(sightings, compiler_loaded(&files, load->path),
                         (struct sighting){process, load->environment, .ran = false});
        EACH (call, process->calls)
            if (call->kind == CALL_COMPILER)
                sighting_add(sightings,
                             compiler_find(sampled_driving(&sampled, process, call).name),
                             (struct sighting){process, call->environment, true,
                                               text_equal(call->library, process->exe)});
    }
}

static bool compiled_anew(const struct trace *trace)
{
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            EACH (span, (*watched)->spans)
                if (span->anew_ns)
                    return true;
    return false;
}

static void folder_add(struct facts *facts, const struct trace *trace, const struct cache_use *use)
{
    int64_t since_us = trace->processes.items[0]->start_us;
    if (!use->looked || use->own_mounts || facts->jit.caches.count >= MOST_FOLDERS ||
        jit_facts_cache(&facts->jit, use->path))
        return;
    jit_survey_cache(facts, use->path, since_us);
    const struct cache_folder *folder = jit_facts_cache(&facts->jit, use->path);
    if (folder && folder->has_entries && !trace->predicted && compiled_anew(trace))
        misses_survey(&facts->jit, use, since_us);
}

static void sighting_survey(struct facts *facts, const struct compiler *compiler,
                            const struct sighting *sighting)
{
    const struct environment *environment = sighting->environment;
    bool builds_here = sighting->in_own_process && compiler->cache.builds_there;
    struct cache_user user = {
        environment->variables,
        environment->cwd,
        sighting->process->uid,
        .unseen = sighting->process->uid != (int)geteuid(),
        .build_folder = builds_here ? environment->cwd : NULL,
    };
    *LIST_ADD(facts->jit.uses) = cache_use_survey(compiler, &user);
}

static bool is_recorded(const char *variable)
{
    for (const char *const *name = recorded_variables; *name; name++)
        if (text_equal(*name, variable))
            return true;
    return text_equal(variable, "PWD");
}

/* The library records only some variables, and one that it left out would look as if not set. */
static bool has_recorded_settings(const struct cache_rules *rules)
{
    text_list settings =
        texts_split(text_format("%s %s %s %s", text_or(rules->places, ""), text_or(rules->off, ""),
                                text_or(rules->needs, ""), text_or(rules->keep_all, "")),
                    " ");
    EACH (each, settings)
        if (!is_recorded(text_slice(*each, strcspn(*each, "/="))))
            return false;
    return true;
}

void caches_gather(struct facts *facts, const struct trace *trace, const char *host)
{
    const struct process *first = trace->processes.items[0];
    if (trace->predicted)
        bytecode_predict(facts, &(struct cache_user){first->environment->variables,
                                                     first->environment->cwd, .uid = first->uid});
    struct sighting *sightings = memory_alloc(compiler_count * sizeof *sightings);
    sightings_find(sightings, trace, host);
    for (size_t i = 0; i < compiler_count; i++)
        if (sightings[i].process && has_recorded_settings(&compilers[i].cache))
            sighting_survey(facts, &compilers[i], &sightings[i]);
    EACH (use, facts->jit.uses)
        folder_add(facts, trace, use);
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            EACH (seen, (*watched)->caches)
                if (text_equal((*watch)->host, host))
                    folder_add(facts, trace, &seen->use);
}
