#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

enum { CUDA_ERROR_STUB_LIBRARY = 34 };

static bool is_stub(const struct examination *exam, const struct held *held)
{
    if (held == exam->driver.held &&
        (exam->driver.started || exam->driver.error == CUDA_ERROR_STUB_LIBRARY))
        return !exam->driver.started;
    return held->copy && held->copy->stub;
}

/* The real library that the stub kept the loader from, or else any on the machine. */
static const struct copy *real_one(const struct examination *exam, const struct held *held,
                                   bool *next_in_line)
{
    if (held->lookup)
        EACH (place, held->lookup->places) {
            const struct copy *copy = facts_copy(exam->facts, place->path);
            *next_in_line = place->lost && place->effect == SEARCH_TAKES && copy && !copy->stub &&
                            !text_equal(copy->real, held->load->real);
            if (*next_in_line)
                return copy;
        }
    const struct copy *copy =
        replacement_best(exam, &(struct problem){.name = held->name, .load = held->load});
    return copy && !text_equal(copy->real, held->load->real) ? copy : NULL;
}

static void check(const struct examination *exam, finding_list *findings)
{
    const struct held *first = NULL;
    replacement_list replacements = {0};
    text_list stubs = {0};
    struct explained explains = {0};
    bool all_next_in_line = true;
    EACH (held, exam->held) {
        if (!is_stub(exam, held))
            continue;
        bool next_in_line = false;
        replacement_add(&replacements, held->name, real_one(exam, held, &next_in_line),
                        held->lookup);
        all_next_in_line &= next_in_line;
        texts_add(&stubs, held->load->path);
        *LIST_ADD(explains.libraries) = held;
        first = first && held != exam->driver.held ? first : held;
    }
    if (!first)
        return;

    bool measured = exam->driver.error == CUDA_ERROR_STUB_LIBRARY,
         is_driver = first == exam->driver.held;
    struct finding *finding =
        findings_add(findings, is_driver ? SEVERITY_ERROR : SEVERITY_WARNING,
                     measured ? BASIS_MEASURED : BASIS_INFERRED,
                     "the toolkit's stub was loaded in place of %s", wording_product(first->name));
    finding->libraries = stubs;
    finding->explains = explains;
    finding->explains.gpu = is_driver;
    finding_say(finding, "loaded", "%s", wording_path(exam->process, first->load->path));
    if (measured)
        finding_say(finding, "result", "%s gave 34 (CUDA_ERROR_STUB_LIBRARY)",
                    exam->driver.refuser);
    finding_say_search(finding, exam, first->lookup);
    finding_say(finding, "", "A stub is for linking programs only: all its functions fail.");

    struct remedy drop = {REMEDY_DROP_FOLDER, .path = path_tidy(path_folder(first->load->path))};
    if (exam->trace->other_driver && is_driver) {
        finding_wants(finding, drop);
        finding_advise_otherwise(finding, "Keep that file out of the loader's reach in the image.");
    } else if (!replacements.count) {
        finding_advise(
            finding,
            "No real driver was found either. Install NVIDIA's driver (in a container, start it "
            "with --gpus all), and keep stubs folders off LD_LIBRARY_PATH.");
    } else {
        if (all_next_in_line)
            finding_wants(finding, drop);
        finding_wants(finding, (struct remedy){REMEDY_REPLACE, .otherwise = true,
                                               .replacements = replacements});
    }
}

const struct rule rule_stub_driver = {
    .id = "stub-driver",
    .layer = LAYER_DRIVER,
    .summary = "The toolkit's link-time stub was loaded in place of the driver",
    .explanation =
        "The CUDA toolkit has a folder called stubs, with a libcuda.so that lets programs be "
        "linked on "
        "machines without a GPU. Every function in it fails with error 34. When that folder is on "
        "LD_LIBRARY_PATH, or its file has been copied or linked to libcuda.so.1, the loader takes "
        "it "
        "before the real driver.\n"
        "Take the folder off LD_LIBRARY_PATH, or delete the link. For building, LIBRARY_PATH or -L "
        "is "
        "the place for it.",
    .checks = {check},
};
