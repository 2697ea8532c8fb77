#include "report/diagnose/rules/analysis/replacement.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/machine/fix_sources.h"
#include "tracer/gpu/catalog.h"

/* Where no runtime is loaded, because the program has one built in: the CUDA of the library that
 * asks, or of any other of the toolkit's. */
static struct release_range release_in_use(const struct examination *exam,
                                           const struct problem *problem)
{
    const struct copy *requester = facts_copy(exam->facts, problem->requester);
    struct release_range range = release_span(requester ? version_cut(requester->cuda, 1) : NULL);
    EACH (held, exam->held)
        range = release_narrow(range, release_of_library(held->name, NULL));
    return range;
}

struct release_range replacement_wanted_release(const struct examination *exam,
                                                const struct problem *problem)
{
    struct release_range range = release_of_library(problem->name, NULL);
    EACH (other, exam->problems)
        if (other->kind == PROBLEM_MISSING && !other->optional &&
            (other->load == problem->load || text_equal(other->requester, problem->requester)))
            range = release_narrow(range, release_of_library(other->name, NULL));

    EACH (held, exam->held)
        if (text_equal(held->load->requester, problem->requester))
            range = release_narrow(range, release_of_library(held->name, NULL));

    const struct package *framework = exam_framework(exam, problem);
    range = release_narrow(range, release_span(framework ? framework->cuda : NULL));

    EACH (held, exam->held)
        if (library_same_stem(held->name, "libcudart.so"))
            range = release_narrow(range, release_of_library(held->name, NULL));
    return range.first ? range : release_in_use(exam, problem);
}

static struct library_need need_of(const struct examination *exam, const struct problem *problem)
{
    struct release_range range = replacement_wanted_release(exam, problem);
    return (struct library_need){
        .name = path_base(problem->name),
        .cuda = cuda_set_of(version_part(range.first, 0), version_part(range.last, 0)),
        .kernel_module = exam->facts->system.kernel_module,
    };
}

static bool meets(const struct examination *exam, const struct library_need *need,
                  const struct copy *copy)
{
    if (copy->state != ELF_OK || copy->stub || !library_same_stem(need->name, copy->path) ||
        (copy_is_private(copy) && !copy_serves_as(copy, need->name)))
        return false;
    struct offer offer = fix_sources_offer(exam->facts, copy);
    return replacement_misfit(need, &offer) == MISFIT_NONE;
}

bool replacement_suits(const struct examination *exam, const struct problem *problem,
                       const struct copy *copy)
{
    if (!library_same_stem(problem->name, copy->path))
        return false;
    struct library_need need = need_of(exam, problem);
    return meets(exam, &need, copy);
}

static size_t problems_solved(const struct examination *exam, const char *installation)
{
    size_t solved = 0;
    EACH (problem, exam->problems) {
        bool served = false;
        EACH (copy, exam->facts->copies)
            served |= !problem->optional && text_equal(copy->installation, installation) &&
                      text_equal(path_base(copy->path), path_base(problem->name)) &&
                      copy->state == ELF_OK;
        solved += served;
    }
    return solved;
}

const struct copy *replacement_best(const struct examination *exam, const struct problem *problem)
{
    struct library_need need = need_of(exam, problem);
    const struct copy *best = NULL;
    struct offer best_offer = {0};
    EACH (copy, exam->facts->copies) {
        if (!meets(exam, &need, copy))
            continue;
        struct offer offer = fix_sources_offer(exam->facts, copy);
        offer.serves = problems_solved(exam, copy->installation);
        if (!best || replacement_outranks(&need, &offer, &best_offer)) {
            best = copy;
            best_offer = offer;
        }
    }
    return best;
}

bool replacement_has(const replacement_list *replacements, const char *name)
{
    EACH (replacement, *replacements)
        if (text_equal(path_base(replacement->name), path_base(name)))
            return true;
    return false;
}

void replacement_add(replacement_list *replacements, const char *name, const struct copy *copy,
                     const struct lookup *lookup)
{
    if (copy && !replacement_has(replacements, name))
        *LIST_ADD(*replacements) = (struct replacement){name, copy, lookup};
}

const struct copy *replacement_sibling(const struct examination *exam, const struct copy *of,
                                       const char *name)
{
    EACH (copy, exam->facts->copies)
        if (text_equal(copy->installation, of->installation) &&
            text_equal(path_base(copy->path), name) && copy->state == ELF_OK && !copy->stub)
            return copy;
    return NULL;
}

static bool is_held(const struct examination *exam, const char *name)
{
    EACH (held, exam->held)
        if (text_equal(held->name, name))
            return true;
    return false;
}

static void set_mates_add(struct finding *finding, const struct examination *exam,
                          replacement_list *replacements, const struct copy *copy)
{
    const struct library *library = catalog_find(copy->path);
    if (!library || library->family == FAMILY_DRIVER || library->family >= FAMILY_ADDON)
        return;
    EACH (held, exam->held) {
        const struct library *other = catalog_find(held->name);
        if (!other || other->family != library->family || !held->copy || held->load->redirected ||
            text_equal(held->copy->installation, copy->installation) ||
            fix_sources_offer(exam->facts, held->copy).own)
            continue;
        const struct copy *mate = replacement_sibling(exam, copy, held->name);
        replacement_add(replacements, held->name, mate, held->lookup);
        if (mate)
            finding_explains_library(finding, held);
    }
}

void replacement_complete(struct finding *finding, const struct examination *exam,
                          replacement_list *replacements)
{
    for (size_t i = 0; i < replacements->count; i++) {
        const struct copy *copy = replacements->items[i].copy;
        set_mates_add(finding, exam, replacements, copy);
        EACH (needed, copy->needed) {
            const struct library *library = catalog_find(*needed);
            if (library && library->family != FAMILY_DRIVER && !is_held(exam, *needed))
                replacement_add(replacements, *needed, replacement_sibling(exam, copy, *needed),
                                NULL);
        }
    }
}
