#include "report/diagnose/rules/wording/wording.h"

#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/knowledge/system_libraries.h"
#include "report/packages/frameworks.h"
#include "report/packages/site.h"
#include "tracer/gpu/catalog.h"

const char *wording_path(const struct process *process, const char *path)
{
    if (!path)
        return "an unknown file";
    path = path[0] == '/' ? path_tidy(path) : path;
    const char *site = python_site_of(path), *home = process_variable(process, "HOME");
    const struct python *python = facts_python(process->facts, NULL);
    bool usual = python && python->sites.count && text_equal(python->sites.items[0], site);
    if (site && (usual || (process->log_file && !process->facts)))
        return path + strlen(path_folder(site)) + 1;
    if (home && strlen(home) > 1 && path_within(path, path_tidy(home)))
        return text_format("~%s", path + strlen(path_tidy(home)));
    return path;
}

const char *wording_product(const char *name)
{
    const struct library *library = catalog_find(name);
    const struct system_library *system = library ? NULL : system_library_find(name);
    return library ? library->product : system ? system->product : path_base(name);
}

static text_list products_of(const problem_selection *problems)
{
    text_list products = {0};
    EACH (problem, *problems)
        texts_add_once(&products, wording_product((*problem)->name));
    return products;
}

const char *wording_products_verb(const problem_selection *problems)
{
    return products_of(problems).count > 1 ? "are" : "is";
}

const char *wording_products(const problem_selection *problems)
{
    text_list products = products_of(problems);
    return products.count <= 2 ? texts_join_prose(&products)
                               : text_count(problems->count, "library");
}

const char *wording_copy(const struct examination *exam, const char *path)
{
    const struct copy *copy = facts_copy(exam->facts, path);
    return copy && copy->version && catalog_find(path)
               ? text_format("%s %s", wording_product(path), copy->version)
               : wording_product(path);
}

const char *wording_package(const struct package *package)
{
    return framework_describe(package);
}

const char *wording_file(const struct facts *facts, const char *path)
{
    const struct package *owner = catalog_find(path) ? NULL : facts_owner(facts, path);
    return owner ? text_format("%s of %s", path_base(path), wording_package(owner))
                 : wording_product(path);
}

const char *wording_owner(const struct facts *facts, const char *path)
{
    const struct package *owner = catalog_find(path) ? NULL : facts_owner(facts, path);
    return owner ? wording_package(owner) : wording_product(path);
}

const char *wording_asker(const struct examination *exam, const struct problem *problem)
{
    const struct package *asker = exam_asker(exam, problem);
    if (asker)
        return wording_package(asker);
    return file_is_go_between(problem->requester) ? "the program"
                                                  : wording_product(problem->requester);
}

const char *wording_origin(const struct process *process, const struct copy *copy)
{
    /* The version of a library's own package is the library's, which stands beside this. */
    const struct package *owner = facts_owner(process->facts, copy->real);
    if (owner && !text_equal(owner->version, copy->version) &&
        !(owner->conda_name && copy->package))
        return text_format("%s %s %s",
                           owner->conda_name                ? "conda"
                           : owner->route == ROUTE_EDITABLE ? "editable"
                                                            : "wheel",
                           owner->name, owner->version);
    switch (copy->origin) {
    case ORIGIN_WHEEL:
        return copy->package ? text_format("wheel %s", copy->package) : "wheel";
    case ORIGIN_CONDA:
        return copy->cuda ? text_format("conda, CUDA %s", copy->cuda) : "conda";
    case ORIGIN_TOOLKIT:
        return copy->cuda ? text_format("toolkit, CUDA %s", copy->cuda) : "toolkit";
    case ORIGIN_SYSTEM:
        return "system";
    case ORIGIN_FOLDER:
        break;
    }
    const char *folder = wording_path(process, path_folder(copy->real));
    text_list parts = texts_split(folder, "/");
    enum { LONGEST = 24 };
    if (strlen(folder) <= LONGEST || parts.count < 3)
        return folder;
    return text_format(".../%s/%s", parts.items[parts.count - 2], parts.items[parts.count - 1]);
}

const char *wording_route(const struct lookup *lookup, const struct load *load)
{
    if (load->redirected)
        return "redirect";
    const struct place *end = load_source(load, lookup);
    if (!end || end->source == SEARCH_DIRECT || end->source == SEARCH_DEFAULT)
        return NULL;
    return search_source_names[end->source];
}

const char *wording_state(enum elf_state state)
{
    static const char *const states[] = {
        [ELF_OK] = "is not a library",
        [ELF_ABSENT] = "does not exist",
        [ELF_DANGLING] = "is a link to nothing",
        [ELF_UNREADABLE] = "cannot be read by this user",
        [ELF_NOT_A_FILE] = "is not a file",
        [ELF_EMPTY] = "is empty",
        [ELF_NOT_ELF] = "is not a library",
        [ELF_CUT] = "is cut short",
        [ELF_WRONG_CLASS] = "is a 32-bit library",
        [ELF_WRONG_MACHINE] = "is for another processor",
        [ELF_UNKNOWN] = "did not answer in time",
    };
    return states[state];
}

void finding_say_tries(struct finding *finding, const struct problem *problem)
{
    enum { MOST_NAMED = 3 };
    text_list names = {0};
    size_t count = problem->series ? problem->series->tries.count : 0, more = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = path_base(problem->series->tries.items[i]->requested);
        if (text_equal(name, path_base(problem->load->requested)) || texts_have(&names, name))
            continue;
        if (names.count < MOST_NAMED)
            texts_add(&names, name);
        else
            more++;
    }
    if (more)
        texts_add(&names, text_format("%zu more", more));
    if (names.count)
        finding_say(finding, "tried", "also %s, which came no closer", texts_join_prose(&names));
}

static const char *requester_describe(const struct examination *exam, const struct problem *problem)
{
    const char *name = path_base(problem->requester);
    const char *bridge = text_starts(name, "_ctypes")         ? "ctypes"
                         : text_starts(name, "_cffi_backend") ? "cffi"
                                                              : NULL;
    return bridge ? text_format("%s, through %s", wording_asker(exam, problem), bridge)
                  : text_or(name, "an unknown caller");
}

void finding_say_wanted(struct finding *finding, const struct examination *exam,
                        const struct problem *problem)
{
    const char *asked = problem->load->requested;
    bool indirect = !problem->load->needed && !text_equal(asked, problem->name) &&
                    !text_equal(path_base(asked), path_base(problem->requester));
    finding_say(finding, "wanted", "%s, by %s%s", wording_path(exam->process, problem->name),
                requester_describe(exam, problem),
                indirect ? text_format(" (for %s)", path_base(asked)) : "");
    finding_say_tries(finding, problem);
    if (problem->need_guessed && problem->cost.fatal)
        finding_say(finding, "",
                    "The program failed right after this; it may have had another reason.");
}

void finding_say_search(struct finding *finding, const struct examination *exam,
                        const struct lookup *lookup)
{
    text_list rows = lookup ? wording_search(exam->process, lookup, false) : (text_list){0};
    EACH (row, rows)
        finding_say(finding, "looked", "%s", *row);
}

void finding_say_others(struct finding *finding, const problem_selection *problems)
{
    text_list names = {0};
    for (size_t i = 1; i < problems->count; i++)
        if (!text_equal(problems->items[i]->name, problems->items[0]->name))
            texts_add_once(&names, path_base(problems->items[i]->name));
    if (names.count)
        finding_say(finding, "also", "%s", texts_join(&names, ", "));
}

void finding_say_loader(struct finding *finding, const struct examination *exam,
                        const struct problem *problem)
{
    text_list words = texts_split(problem->load->error, " ");
    EACH (word, words)
        if ((*word)[0] == '/')
            *word = wording_path(exam->process, *word);
    if (words.count)
        finding_say(finding, "loader", "%s", texts_join(&words, " "));
}
