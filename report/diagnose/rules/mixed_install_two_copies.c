/* The loader takes a library only once by one name. Asked by a path or by another spelling, it
 * loads a second copy beside the first. */
#include "report/base/path.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

/* By design there are a wheel's private copy, two major releases, and WSL's two drivers. */
static bool are_rivals(const struct held *one, const struct held *other)
{
    return one->copy && other->copy && !copy_is_renamed(one->copy) &&
           !copy_is_renamed(other->copy) &&
           catalog_find(one->load->path)->family != FAMILY_DRIVER &&
           text_equal(copy_own_name(one->copy), copy_own_name(other->copy)) &&
           !copies_alike(one->copy, other->copy);
}

/* Both copies then share the parts of one of them, which they find by name. */
static bool has_parts(const struct held *held)
{
    enum family family = catalog_find(held->load->path)->family;
    return family == FAMILY_CUDNN || family == FAMILY_TENSORRT ||
           text_starts(path_base(held->load->path), "libcublas");
}

static bool was_chosen(const struct held *held)
{
    const struct place *source = load_source(held->load, held->lookup);
    return text_has(held->load->requested, "/") ||
           (source && (source->source == SEARCH_RPATH || source->source == SEARCH_RUNPATH));
}

static void copy_say(struct finding *finding, const struct examination *exam,
                     const struct held *held)
{
    finding_say(
        finding, "loaded", "%s (%s), asked for %s", wording_path(exam->process, held->load->path),
        text_or(held->copy->version, "version unknown"),
        text_has(held->load->requested, "/") ? "by its path" : text_format("as %s", held->name));
    finding_explains_library(finding, held);
}

static void removal_advise(struct finding *finding, const struct examination *exam,
                           const struct held *intruder)
{
    if (!was_chosen(intruder))
        finding_advise(finding,
                       text_format("For good, remove the copy in %s if nothing else needs it, or "
                                   "install the same release in both places.",
                                   wording_path(exam->process, path_folder(intruder->load->path))));
}

static void rivals_explain(const struct examination *exam, finding_list *findings,
                           const struct held *first, const struct held *second)
{
    bool second_stays = was_chosen(second) && !was_chosen(first);
    const struct held *kept = second_stays ? second : first,
                      *intruder = second_stays ? first : second;
    const char *x = first->copy->version, *y = second->copy->version;
    struct finding *finding =
        findings_add(findings, has_parts(first) ? SEVERITY_WARNING : SEVERITY_NOTE, BASIS_MEASURED,
                     "two copies of %s are in one process%s", wording_product(first->name),
                     x && y ? text_format(", %s and %s", x, y) : "");
    texts_add(&finding->libraries, intruder->load->path);
    copy_say(finding, exam, first);
    copy_say(finding, exam, second);
    finding_say(finding, "",
                has_parts(first)
                    ? "One of them gets parts of the other, which work only with their own release."
                    : "That works unless what one of them made is handed to the other.");

    /* The intruder may have brought more of its set along. */
    replacement_list replacements = {0};
    replacement_add(&replacements, intruder->name, kept->copy, intruder->lookup);
    EACH (held, exam->held)
        if (held != intruder && held != kept && held->copy &&
            text_equal(path_folder(held->copy->real), path_folder(intruder->copy->real)) &&
            text_equal(wording_product(held->name), wording_product(kept->name))) {
            replacement_add(&replacements, held->name,
                            replacement_sibling(exam, kept->copy, held->name), held->lookup);
            finding_explains_library(finding, held);
        }
    finding_wants(finding, (struct remedy){REMEDY_UNPRELOAD, .path = intruder->load->path});
    finding_wants(
        finding, (struct remedy){REMEDY_REDIRECT, .otherwise = true, .replacements = replacements});
    removal_advise(finding, exam, intruder);
}

void check_two_copies(const struct examination *exam, finding_list *findings)
{
    text_list products = {0};
    EACH (second, exam->held)
        for (const struct held *first = exam->held.items; first < second; first++)
            if (are_rivals(first, second) && !explained_has_library(&exam->explained, first) &&
                !explained_has_library(&exam->explained, second) &&
                texts_add_once(&products, wording_product(first->load->path)))
                rivals_explain(exam, findings, first, second);
}
