#include "report/diff/traits.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/secrets.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/gpus.h"
#include "report/packages/frameworks.h"
#include "report/packages/site.h"
#include "tracer/gpu/catalog.h"

/* These differ between any two accounts. What they cause shows in the libraries. */
static const char *const personal_variables[] = {"HOME", "PATH", "VIRTUAL_ENV", "CONDA_PREFIX",
                                                 NULL};

static const char *trait_id(enum aspect aspect, const char *key)
{
    return text_format("%d %s", aspect, key);
}

const struct trait *trait_set_find(const struct trait_set *set, const struct trait *trait)
{
    return map_get(&set->by_key, trait_id(trait->aspect, trait->key));
}

void trait_add(struct trait_set *set, enum aspect aspect, const char *key, struct trait_value value)
{
    struct map_entry *entry = map_put(&set->by_key, trait_id(aspect, key));
    if (!entry->value) {
        entry->value = *LIST_ADD(set->traits) = NEW(struct trait);
        *(struct trait *)entry->value = (struct trait){aspect, .key = key};
    }
    struct trait *trait = entry->value;
    EACH (known, trait->values)
        if (text_equal(known->value, value.value) && text_equal(known->version, value.version))
            return;
    *LIST_ADD(trait->values) = value;
}

static void text_add(struct trait_set *set, enum aspect aspect, const char *name, const char *text)
{
    if (text)
        trait_add(set, aspect, name, (struct trait_value){name, text, .shown = text});
}

static const char *without_homes(const struct trait_set *set, const char *text)
{
    struct buffer plain = {0};
    for (const char *at = text; *at;) {
        size_t length = 0;
        EACH (home, *set->homes)
            if (!length && (at == text || strchr(":= ", at[-1])) && text_starts(at, *home) &&
                strchr("/: ", at[strlen(*home)]))
                length = strlen(*home);
        buffer_add_bytes(&plain, length ? "~" : at, 1);
        at += length ? length : 1;
    }
    return buffer_text(&plain);
}

/* A wheel's file is the same in whichever environment it was installed. */
const char *trait_place(const struct trait_set *set, const char *path)
{
    const char *site = python_site_of(path);
    return site ? text_format("site-packages%s", path + strlen(site)) : without_homes(set, path);
}

static void library_add(struct trait_set *set, const char *name, const char *path,
                        const char *version, const char *failure)
{
    struct library_name parsed;
    if (!library_name_parse(name, &parsed))
        return;
    const char *place = path ? trait_place(set, path) : NULL;
    const char *shown = !place    ? failure
                        : version ? text_format("%s, in %s", version, path_folder(place))
                                  : place;
    trait_add(set, catalog_find(name) ? ASPECT_LIBRARY : ASPECT_OTHER_LIBRARY,
              text_slice(parsed.stem, parsed.stem_length),
              (struct trait_value){name, text_or(place, text_format("%s %s", name, shown)), version,
                                   shown});
}

/* Only those that the loader searched for: a path is the program's own choice, often a new one. */
static void other_libraries_add(struct trait_set *set, const struct examination *exam)
{
    EACH (load, exam->process->loads)
        if (load->outcome == OUTCOME_LOADED && load->requested && load->real &&
            !strchr(load->requested, '/') && !catalog_find(load->requested))
            library_add(set, load->requested, load->real, NULL, NULL);
    EACH (problem, exam->problems)
        if (problem->optional && !strchr(problem->name, '/') && !catalog_find(problem->name))
            library_add(set, problem->name, NULL, NULL, "not found");
}

static void machine_add(struct trait_set *set, const struct examination *exam)
{
    const struct system *system = &exam->facts->system;
    text_add(set, ASPECT_MACHINE, "architecture", exam->process->arch);
    EACH (member, exam->cohort->members)
        if ((*member)->facts)
            text_add(set, ASPECT_MACHINE, "processor", (*member)->facts->system.processor);
    text_add(set, ASPECT_MACHINE, "instructions",
             system->instructions.count ? texts_join(&system->instructions, " ") : NULL);
    text_add(set, ASPECT_MACHINE, "glibc", exam->process->libc);
    text_add(set, ASPECT_MACHINE, "driver", exam->driver.version);
    text_add(set, ASPECT_MACHINE, "driver's CUDA", exam->driver.cuda);
    text_add(set, ASPECT_MACHINE, "kernel module", system->kernel_module);
    if (exam->gpu)
        text_add(set, ASPECT_MACHINE, "GPU",
                 exam->gpu->sm ? gpu_describe((unsigned)exam->gpu->sm, exam->gpu->name)
                               : exam->gpu->name);
    else if (exam_has_no_gpu(exam))
        text_add(set, ASPECT_MACHINE, "GPU", "none");
}

static void frameworks_add(struct trait_set *set, const struct examination *exam)
{
    const char *program = path_base(exam->process->exe);
    if (text_starts(program, "python") && program[strlen("python")])
        text_add(set, ASPECT_FRAMEWORK, "Python", program + strlen("python"));
    const struct package *last = NULL;
    EACH (load, exam->process->loads) {
        const struct package *package =
            framework_of_file(exam->facts, text_or(load->real, load->requested));
        if (!package || package == last)
            continue;
        last = package;
        text_add(set, ASPECT_FRAMEWORK, framework_of_package(package->name)->title,
                 text_format("%s%s%s", package->version, package->cuda ? ", for CUDA " : "",
                             text_or(package->cuda, "")));
    }
}

/* Frameworks have a section of their own, and so do the libraries of a GPU library's package. */
static void packages_add(struct trait_set *set, const struct diagnosis *diagnosis)
{
    EACH (each, diagnosis->packages) {
        const struct package *package = *each;
        bool has_own_files = false;
        EACH (file, package->files)
            has_own_files |= !catalog_find(*file);
        if (has_own_files && !framework_of_package(package->name))
            text_add(set, ASPECT_PACKAGE, package->name, package->version);
    }
}

static const char *without_tracer(const char *preloads)
{
    text_list entries = texts_split(preloads, ": "), others = {0};
    EACH (entry, entries)
        if (!text_equal(path_base(*entry), "libcudatrace.so"))
            texts_add(&others, *entry);
    return others.count ? texts_join(&others, ":") : NULL;
}

/* The loader reads its variables at exec, and the driver when it starts. */
static void variables_add(struct trait_set *set, const struct process *process)
{
    const struct environment *environments[] = {process->environment,
                                                process_driver_environment(process)};
    for (size_t i = 0; i < COUNT(environments); i++)
        EACH (setting, environments[i]->variables) {
            const char *value = text_equal(setting->name, "LD_PRELOAD")
                                    ? without_tracer(setting->value)
                                    : setting->value;
            if (value && text_starts(setting->name, "LD_") == (i == 0) &&
                text_index(personal_variables, setting->name) < 0)
                text_add(set, ASPECT_VARIABLE, setting->name,
                         *value ? text_without_secrets(without_homes(set, value)) : "empty");
        }
}

static void finding_add(struct trait_set *set, const struct finding *finding)
{
    text_list culprits = {0};
    EACH (library, finding->libraries)
        texts_add(&culprits, path_base(*library));
    texts_sort(&culprits);
    const char *severity = severity_names[finding->severity], *id = finding->rule->id;
    trait_add(set, ASPECT_FINDING, id,
              (struct trait_value){id, text_format("%s %s", severity, texts_join(&culprits, " ")),
                                   .shown = text_format("%s: %s", severity, finding->headline)});
}

static bool asks_for_gpu_library(const struct process *process)
{
    EACH (load, process->loads)
        if (catalog_find(load->requested) || catalog_find(load->path))
            return true;
    return false;
}

/* A job's helper processes come and go. They count only if nothing else can. */
static void cohorts_add(struct trait_set *set, const struct diagnosis *diagnosis)
{
    bool any_asks = false;
    EACH (cohort, diagnosis->cohorts)
        any_asks |= asks_for_gpu_library(cohort->first);
    EACH (exam, diagnosis->exams) {
        if (any_asks && !asks_for_gpu_library(exam->process))
            continue;
        machine_add(set, exam);
        frameworks_add(set, exam);
        other_libraries_add(set, exam);
        const struct environment *last = NULL;
        EACH (member, exam->cohort->members)
            if ((*member)->environment != last) {
                last = (*member)->environment;
                variables_add(set, *member);
            }
    }
}

struct trait_set trait_set_take(const struct diagnosis *diagnosis, const text_list *homes)
{
    struct trait_set set = {.homes = homes};
    const struct ending *ending = trace_ending(diagnosis->trace);
    text_add(&set, ASPECT_RUN, "outcome", ending->known ? ending_describe(ending, false) : NULL);
    text_add(&set, ASPECT_RUN, "ranks",
             text_format("%zu", diagnosis->ranks.ranks.count + !diagnosis->ranks.ranks.count));
    EACH (finding, diagnosis->findings)
        finding_add(&set, *finding);
    EACH (request, diagnosis->requests)
        library_add(&set, request->name, request->path, request->version,
                    request_state_names[request->state == REQUEST_PROBE ? REQUEST_NOT_FOUND
                                                                        : request->state]);
    packages_add(&set, diagnosis);
    cohorts_add(&set, diagnosis);
    return set;
}
