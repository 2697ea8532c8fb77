#include "report/diagnose/rules/analysis/links.h"

#include "report/base/path.h"

bool lookup_searches(const struct lookup *lookup, const struct copy *copy)
{
    const char *folder = path_tidy(path_folder(copy->path));
    EACH (place, lookup->places)
        if (text_equal(place->folder, folder))
            return true;
    return false;
}

bool link_is_lacking(const struct copy *copy, const char *name)
{
    return text_equal(copy->soname, path_base(name)) &&
           !text_equal(path_base(copy->path), path_base(name));
}

const struct copy *link_lacking_copy(const struct examination *exam, const struct problem *problem)
{
    EACH (copy, exam->facts->copies)
        if (problem->lookup && link_is_lacking(copy, problem->name) &&
            replacement_suits(exam, problem, copy) && lookup_searches(problem->lookup, copy))
            return copy;
    return NULL;
}

bool lies_beside(const struct examination *exam, const char *path, const char *name)
{
    return facts_copy(exam->facts, path_tidy(path_join(path_folder(path), name)));
}
