#include "report/diagnose/rules/base/owners.h"

#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "tracer/gpu/catalog.h"

/* A compiled module names its source by a path below its site. */
static const struct package *owner_of_frame(const struct facts *facts,
                                            const struct code_frame *frame)
{
    if (text_starts(frame->file, "/"))
        return facts_owner(facts, frame->file);
    EACH (python, facts->pythons)
        EACH (site, python->sites)
            if (framework_of_file(facts, path_join(*site, frame->file)))
                return framework_of_file(facts, path_join(*site, frame->file));
    return NULL;
}

/* The loader sees only ctypes. The traceback that quotes its error shows who called that. */
static const struct package *caller_in_traceback(const struct examination *exam, const char *error)
{
    EACH (each, exam->process->statements) {
        const struct statement *first = NULL;
        for (const struct statement *link = *each; link; link = link->inner)
            first = text_has(link->message, error) ? link : first;
        for (size_t i = first ? first->frames.count : 0; i--;)
            if (!frame_is_pythons(&first->frames.items[i]))
                return owner_of_frame(exam->facts, &first->frames.items[i]);
    }
    return NULL;
}

const struct package *exam_asker(const struct examination *exam, const struct problem *problem)
{
    const struct package *asker = exam_framework(exam, problem);
    const char *files[] = {problem->requester, problem->load->requested, problem->load->requester};
    /* Nobody thinks of a GPU library as asking, unless it came inside a package of another kind. */
    for (size_t i = 0; i < COUNT(files) && !asker; i++)
        if (!file_is_go_between(files[i]) &&
            (!catalog_find(files[i]) || text_has(files[i], ".libs/")))
            asker = facts_owner(exam->facts, files[i]);
    if (!asker && file_is_go_between(problem->requester) && problem->load->error)
        asker = caller_in_traceback(exam, problem->load->error);
    return asker;
}

void owners_of_loads(package_selection *packages, const struct process *process)
{
    if (!process->facts)
        return;
    EACH (load, process->loads) {
        const char *file = text_or(load->path, load->requested);
        if (text_starts(file, "/"))
            packages_add_once(packages, facts_owner(process->facts, file));
    }
}

const struct load *process_load_from(const struct process *process, const struct package *package)
{
    for (const struct process *image = process; image; image = image->parent)
        EACH (load, image->loads) {
            const char *file = text_or(load->path, load->requested);
            if (text_starts(file, "/") && package_has_file(package, path_tidy(file)))
                return load;
        }
    return NULL;
}

package_selection owners_of_finding(const struct examination *exam, const struct finding *finding)
{
    package_selection owners = {0};
    EACH (file, finding->libraries)
        packages_add_once(&owners, facts_owner(exam->facts, *file));
    if (owners.count || finding->rule->layer == LAYER_DRIVER)
        return owners;
    EACH (problem, finding->explains.problems)
        packages_add_once(&owners, exam_asker(exam, *problem));
    return owners;
}

const struct load *process_find_load(const struct process *process, const char *start)
{
    for (const struct process *image = process; start && image; image = image->parent)
        EACH (load, image->loads)
            if (load->outcome == OUTCOME_LOADED && text_starts(path_base(load->path), start))
                return load;
    return NULL;
}
