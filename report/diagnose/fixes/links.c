#include "report/diagnose/fixes/links.h"

#include "report/base/path.h"
#include "report/base/quote.h"

bool lookup_searches(const struct lookup *lookup, const struct copy *copy)
{
    EACH (place, lookup->places)
        if (text_equal(place->folder, path_tidy(path_folder(copy->path))))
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

void link_advise(struct finding *finding, const struct examination *exam,
                 const replacement_list *replacements)
{
    text_list links = {0};
    EACH (replacement, *replacements) {
        const struct copy *copy = replacement->copy;
        if (!replacement->lookup || !lookup_searches(replacement->lookup, copy))
            return;
        const char *link = path_join(path_folder(copy->path), path_base(replacement->name));
        bool needs_root = copy->origin == ORIGIN_SYSTEM && exam->process->uid != 0;
        texts_add(&links, text_format("%sln -s %s %s", needs_root ? "sudo " : "",
                                      quote_shell(copy->path), quote_shell(link)));
    }
    finding_advise(finding, "Add the missing name, which is safe within one release:",
                   texts_join(&links, " && "));
}
