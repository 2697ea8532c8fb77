#include "report/redact/survey.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/redact/identities.h"
#include "report/redact/paths.h"
#include "report/redact/prose.h"
#include "report/redact/statements.h"
#include "report/trace/json_line.h"
#include "report/trace/save.h"

enum { SHORTEST_ARGUMENT = 4 };

/* The paths wait here, since they have to be added in the order of paths.h. */
struct survey {
    struct privacy *privacy;
    struct trace_field *events;
    text_list own_paths, software_paths, modules;
    frame_list frames;
};

bool frame_of_json(const json_t *object, struct code_frame *frame)
{
    *frame = (struct code_frame){
        text_copy(json_string_value(json_object_get(object, "file"))),
        .function = text_copy(json_string_value(json_object_get(object, "function")))};
    return frame->file && frame->function;
}

static void text_survey(struct survey *survey, const struct trace_field *field, const char *text)
{
    struct aliases *aliases = &survey->privacy->aliases;
    if (text_equal(field->name, "HOME"))
        aliases_add_home(aliases, text);
    else if (text_equal(field->name, "host"))
        aliases_add_host(aliases, text);
    else
        aliases_add_mentioned(aliases, text);

    if (field->privacy == FIELD_IS_NAME || (field->privacy == FIELD_IS_PLAIN && !strchr(text, '/')))
        name_publish(survey->privacy, text);
    if (text_matches_any("*.span.what *.parts.what", field->key) && !strchr(text, '/'))
        texts_add(&survey->modules, text_between(text_copy(text), "", "."));
    text_list paths = prose_paths(text);
    EACH (path, paths)
        if (field->privacy >= FIELD_IS_SOFTWARE)
            texts_add(&survey->software_paths, *path);
        else if (field->privacy == FIELD_IS_PRIVATE && *text == '/')
            texts_add(&survey->own_paths, *path);
}

static void value_survey(struct survey *survey, struct trace_field *field, json_t *value)
{
    const char *name;
    json_t *member;
    struct code_frame frame;
    if (frame_of_json(value, &frame)) {
        aliases_add_mentioned(&survey->privacy->aliases, frame.file);
        *LIST_ADD(survey->frames) = frame;
        return;
    }
    if (json_is_string(value))
        text_survey(survey, field, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        value_survey(survey, field, json_array_get(value, i));
    json_object_foreach (value, name, member) {
        value_survey(survey, field_member(field, name), member);
    }
}

/* Arguments and last words are learnt from the processes, where they have been taken apart. */
static void line_survey(const char *text, size_t length, void *data)
{
    struct survey *survey = data;
    struct json_line event;
    char *line = text_slice(text, length);
    const char *kind = json_line_split(line, &event) ? NULL : json_line_text(&event, "ev");
    struct trace_field *record = kind && !text_equal(kind, event_names[EVENT_SAID])
                                     ? field_member(survey->events, kind)
                                     : NULL;
    for (size_t i = 0; record && i < event.count; i++) {
        const struct member *member = &event.items[i];
        if ((!member->is_string && !strchr("{[", *member->text)) ||
            text_equal(member->name, "argv"))
            continue;
        struct trace_field *field = field_member(record, member->name);
        if (!map_add_once(&field->seen, member->text))
            continue;
        json_t *value =
            member->is_string ? json_text(member->text) : json_loads(member->text, 0, NULL);
        value_survey(survey, field, value);
        json_decref(value);
    }
    memory_free(line);
}

static void arguments_learn(struct privacy *privacy, const struct process *process)
{
    for (size_t i = 1; i < process->argv.count; i++) {
        const char *word = process->argv.items[i], *equals = strchr(word, '=');
        const char *value = equals ? equals + 1 : *word == '-' ? "" : word;
        privacy->argument_raises |= text_has(word, "raise ");
        if (strlen(value) >= SHORTEST_ARGUMENT && value[strspn(value, "0123456789.")] &&
            !text_has(value, ".so"))
            name_own(privacy, value, true);
    }
}

/* The folder that Python runs in is the user's project. */
static void process_learn(struct privacy *privacy, const struct process *process)
{
    bool is_python = text_starts(path_base(process->exe), "python");
    if (is_python)
        paths_add_own(privacy, process->environment->cwd);
    if (is_python || process->launched)
        arguments_learn(privacy, process);
    if (path_is_open(privacy, process->exe))
        name_publish(privacy, path_base(process->exe));
    EACH (statement, process->statements)
        statement_learn(privacy, *statement);
}

static void mentions_learn(struct aliases *aliases, const struct process *process)
{
    EACH (word, process->argv)
        aliases_add_mentioned(aliases, *word);
    EACH (each, process->statements)
        for (const struct statement *link = *each; link; link = link->inner) {
            aliases_add_mentioned(aliases, text_or(link->message, ""));
            EACH (frame, link->frames)
                aliases_add_mentioned(aliases, text_or(frame->file, ""));
        }
}

/* A trace lists few of an environment's packages. On the job's own host, the disk tells the rest.
 */
static void site_learn(struct survey *survey, const char *site)
{
    paths_add_open(survey->privacy, site);
    EACH (module, survey->modules)
        if (disk_has_folder(path_join(site, *module)) && text_ends(site, "-packages"))
            name_publish(survey->privacy, *module);
}

static void sites_learn(struct survey *survey, const struct trace *trace)
{
    struct map seen = {0};
    EACH (each, trace->processes) {
        const struct facts *facts = (*each)->facts;
        if (!facts || !map_add_once(&seen, text_format("%p", (const void *)facts)))
            continue;
        package_selection packages = facts_packages(facts);
        EACH (package, packages)
            if ((*package)->site && map_add_once(&seen, (*package)->site))
                site_learn(survey, (*package)->site);
        EACH (python, facts->pythons)
            EACH (site, python->sites)
                if (text_ends(*site, "-packages") && map_add_once(&seen, *site))
                    site_learn(survey, *site);
    }
}

struct privacy *privacy_survey(const struct trace *trace, struct trace_field *events,
                               struct failure *failure)
{
    struct privacy *privacy = privacy_new();
    struct survey survey = {privacy, .events = events};
    identities_find(&privacy->aliases, trace);
    if (!trace_lines_visit(trace, line_survey, &survey, failure))
        return NULL;
    if (trace->log) {
        json_t *told = schema_save(&facts_schema, &trace->log->told);
        value_survey(&survey, field_member(events, "facts"), told);
        json_decref(told);
    }
    EACH (process, trace->processes)
        mentions_learn(&privacy->aliases, *process);

    sites_learn(&survey, trace);
    EACH (path, survey.own_paths)
        paths_add_own(privacy, *path);
    EACH (frame, survey.frames)
        frame_learn(privacy, frame);
    EACH (process, trace->processes)
        process_learn(privacy, *process);
    EACH (path, survey.software_paths)
        paths_add_software(privacy, *path);
    for (size_t i = 0; i < privacy->aliases.homes.capacity; i++)
        paths_add_software(privacy, privacy->aliases.homes.entries[i].key);
    return privacy;
}
