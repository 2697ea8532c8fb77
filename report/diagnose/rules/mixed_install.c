#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/wheels.h"
#include "tracer/gpu/catalog.h"

static const struct library *library_of(const struct held *held)
{
    return catalog_find(held->load->path);
}

/* The parts of cuDNN, and cuBLAS with cuBLASLt, work only with their own exact release. */
static bool parts_differ(const struct held *a, const struct held *b)
{
    const char *x = a->copy->version, *y = b->copy->version;
    bool parts = library_package(a->load->path) == library_package(b->load->path) &&
                 (library_of(a)->family == FAMILY_CUDNN || text_starts(a->name, "libcublas")) &&
                 !library_same_stem(a->name, b->name);
    return parts && x && y && version_part(x, 0) == version_part(y, 0) &&
           version_compare(version_cut(x, 3), version_cut(y, 3)) != 0;
}

static bool has_runtime_of(const struct examination *exam, int major)
{
    EACH (held, exam->held)
        if (held->copy && library_same_stem(held->name, "libcudart.so") &&
            version_part(held->copy->cuda, 0) == major)
            return true;
    return false;
}

/* Two frameworks may each bring a whole toolkit. A library is astray where its soname is also that
 * of the runtime's own release, so that it was taken by accident. */
static bool toolkits_differ(const struct examination *exam, const struct held *runtime,
                            const struct held *other)
{
    int major = version_part(other->copy->cuda, 0);
    return library_same_stem(runtime->name, "libcudart.so") &&
           library_of(other)->family == FAMILY_TOOLKIT && runtime->copy->cuda && major >= 0 &&
           !has_runtime_of(exam, major) &&
           text_equal(release_soname(runtime->copy->cuda, library_of(other)->stem), other->name);
}

static void held_say(struct finding *finding, const struct examination *exam,
                     const struct held *held)
{
    finding_say(finding, "loaded", "%s" TEXT_CELL "%s" TEXT_CELL "%s", held->name,
                text_or(held->copy->version, "?"),
                wording_path(exam->process, path_folder(held->load->path)));
}

/* A library belongs to one mixed set at most. */
static bool is_open(const struct examination *exam, const finding_list *findings,
                    const struct held *held)
{
    EACH (finding, *findings)
        if (explained_has_library(&(*finding)->explains, held))
            return false;
    return held->copy && !explained_has_library(&exam->explained, held);
}

static void anchor_check(const struct examination *exam, finding_list *findings,
                         const struct held *anchor)
{
    struct finding *finding = NULL;
    replacement_list replacements = {0};
    EACH (other, exam->held) {
        if (!is_open(exam, findings, other) ||
            !(parts_differ(anchor, other) || toolkits_differ(exam, anchor, other)))
            continue;
        if (!finding) {
            finding = findings_add(
                findings, SEVERITY_WARNING, BASIS_MEASURED, "%s",
                parts_differ(anchor, other)
                    ? text_format("the parts of %s come from different releases, %s and %s",
                                  wording_product(anchor->name), anchor->copy->version,
                                  other->copy->version)
                    : text_format("the runtime is from CUDA %s, but %s is from CUDA %s",
                                  anchor->copy->cuda, wording_product(other->name),
                                  other->copy->cuda));
            held_say(finding, exam, anchor);
            finding_explains_library(finding, anchor);
        }
        held_say(finding, exam, other);
        texts_add(&finding->libraries, other->load->path);
        const struct copy *right = replacement_sibling(exam, anchor->copy, other->name);
        replacement_add(&replacements, other->name,
                        right && !text_equal(right->real, other->copy->real) ? right : NULL,
                        other->lookup);
        finding_explains_library(finding, other);
    }
    if (finding && replacements.count == finding->libraries.count)
        finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
    else if (finding)
        finding_advise(finding,
                       "Install one release whole, and take the other off the library path.");
}

static void check(const struct examination *exam, finding_list *findings)
{
    EACH (held, exam->held)
        if (is_open(exam, findings, held))
            anchor_check(exam, findings, held);
}

const struct rule rule_mixed_install = {
    .id = "mixed-install",
    .layer = LAYER_LIBRARIES,
    .summary = "Libraries that belong together came from different releases",
    .explanation =
        "Every load succeeded, but not from one set. The parts of cuDNN, and cuBLAS with cuBLASLt, "
        "must be of exactly one release, although their names are the same in all releases of a "
        "series. And some names, such as libcufft.so.10 and libcurand.so.10, are shared by several "
        "major releases of CUDA, so an old toolkit on the path supplies them without complaint. "
        "cuDNN and NCCL have one name whichever CUDA they were built for.\n"
        "A mixed set fails later, with errors that do not point here. Take all from one "
        "installation.",
    .checks = {check_two_copies, check, check_other_cuda},
};
