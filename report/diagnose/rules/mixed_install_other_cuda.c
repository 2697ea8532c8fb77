/* A cuDNN, NCCL or the like that did load, but was built for another CUDA than the program. */
#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"
#include "tracer/redirect/replacement.h"

static struct problem as_if_missing(const struct held *held)
{
    return (struct problem){
        .name = held->name, .requester = held->load->requester, .load = held->load};
}

/* The CUDA of the toolkit's libraries in the process, if none of them is of `major`. Two frameworks
 * may each bring their own. */
static const char *cuda_unlike(const struct examination *exam, int major)
{
    const char *found = NULL;
    EACH (held, exam->held) {
        const char *cuda = version_cut(release_name(release_of_library(held->name, NULL)), 1);
        if (cuda && version_part(cuda, 0) == major)
            return NULL;
        found = text_or(found, cuda);
    }
    return found;
}

/* A wheel's private copy is for that wheel, which may have its runtime built in. */
static bool is_in_question(const struct examination *exam, const struct held *held)
{
    struct library_name name;
    const struct library *library = catalog_find(held->load->path);
    return held->copy && held->copy->cuda && library->family != FAMILY_TOOLKIT &&
           library_name_parse(held->load->path, &name) && !name.renamed &&
           !explained_has_library(&exam->explained, held);
}

/* With the parts that it has yet to open, which would else come from where they did. */
static replacement_list right_set(const struct examination *exam, const struct held *first,
                                  const char *cuda)
{
    replacement_list replacements = {0};
    struct problem problem = as_if_missing(first);
    const struct copy *right = replacement_best(exam, &problem);
    if (!right || version_part(right->cuda, 0) != version_part(cuda, 0))
        return replacements;
    replacement_add(&replacements, first->name, right, first->lookup);
    EACH (held, exam->held)
        if (replacement_same_set(first->name, held->name))
            replacement_add(&replacements, held->name, replacement_sibling(exam, right, held->name),
                            held->lookup);
    EACH (copy, exam->facts->copies)
        if (replacement_same_set(first->name, copy->path) &&
            text_equal(copy->path, path_join(path_folder(right->path), copy_own_name(copy))))
            replacement_add(&replacements, copy_own_name(copy), copy, NULL);
    return replacements;
}

static void explain(struct finding *finding, const struct examination *exam,
                    const struct held *first, const char *cuda)
{
    EACH (held, exam->held)
        if (replacement_same_set(first->name, held->name) && is_in_question(exam, held) &&
            text_equal(held->copy->cuda, first->copy->cuda)) {
            finding_explains_library(finding, held);
            texts_add(&finding->libraries, held->load->path);
        }
    finding_say(finding, "loaded", "%s", wording_path(exam->process, first->load->path));
    if (replacement_leans_on_toolkit(first->name))
        finding_say(finding, "", "It fails once it needs cuBLAS or NVRTC of CUDA %s.",
                    version_cut(first->copy->cuda, 1));
    else
        finding_say(finding, "", "It has a runtime of its own, so this usually works.");

    replacement_list replacements = right_set(exam, first, cuda);
    if (!replacements.count) {
        finding_advise(finding, text_format("Install %s for CUDA %s in its place.",
                                            wording_product(first->name), cuda));
        return;
    }
    const char *right = replacements.items[0].copy->path;
    finding_say(finding, "have", "%s for CUDA %s in %s", wording_copy(exam, right), cuda,
                wording_path(exam->process, path_folder(right)));
    finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
}

void check_other_cuda(const struct examination *exam, finding_list *findings)
{
    text_list products = {0};
    EACH (held, exam->held) {
        const char *cuda = is_in_question(exam, held)
                               ? cuda_unlike(exam, version_part(held->copy->cuda, 0))
                               : NULL;
        if (!cuda || !texts_add_once(&products, wording_product(held->name)))
            continue;
        explain(findings_add(findings,
                             replacement_leans_on_toolkit(held->name) ? SEVERITY_WARNING
                                                                      : SEVERITY_NOTE,
                             BASIS_INFERRED, "%s is for CUDA %s, but the program uses CUDA %s",
                             wording_product(held->name), version_cut(held->copy->cuda, 1), cuda),
                exam, held, cuda);
    }
}
