#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

enum { CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804 };

static void replacement_advise(struct finding *finding, const struct held *held,
                               replacement_list replacements)
{
    finding_wants(finding, (struct remedy){REMEDY_DROP_FOLDER,
                                           .path = path_tidy(path_folder(held->load->path))});
    finding_wants(finding,
                  (struct remedy){REMEDY_REPLACE, .otherwise = true, .replacements = replacements});
}

static void cure_advise(struct finding *finding, const struct examination *exam, const char *path)
{
    const struct held *held = exam->driver.held;
    const struct copy *right =
        held ? replacement_best(exam, &(struct problem){.name = held->name, .load = held->load})
             : NULL;
    if (!right || text_equal(right->real, path)) {
        finding_advise(
            finding,
            exam->facts->system.container
                ? "Remove the driver's libraries from the image, so that the host's own are used."
                : "If the driver was just updated, restart the machine. If that does not help, "
                  "install the driver again.");
        return;
    }
    finding_say(finding, "have", "%s, in %s", wording_copy(exam, right->path),
                wording_path(exam->process, path_folder(right->path)));
    replacement_list replacements = {0};
    replacement_add(&replacements, held->name, right, held->lookup);
    replacement_advise(finding, held, replacements);
}

static void check(const struct examination *exam, finding_list *findings)
{
    const struct driver *driver = &exam->driver;
    const char *module = exam->facts->system.kernel_module;
    const char *path = driver->held ? driver->held->load->real : NULL;
    bool compat = library_is_compat(path);
    bool refused = driver->error == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ||
                   driver->error == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;
    bool differs = path && module && !text_equal(module, driver->version);
    /* A compat library is meant to differ, and says so itself when it cannot work. */
    if (exam->explained.gpu || driver->started || (!refused && (!differs || compat)))
        return;

    const char *headline =
        driver->error == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
            ? "a forward-compatibility driver was loaded, which this GPU does not support"
        : differs ? text_format("the driver's library is %s, but its kernel module is %s",
                                driver->version, module)
                  : "the driver's library does not match its kernel module";
    struct finding *finding =
        findings_add(findings, driver->error || exam->predicted ? SEVERITY_ERROR : SEVERITY_WARNING,
                     refused ? BASIS_MEASURED : BASIS_INFERRED, "%s", headline);
    finding->explains.gpu = true;
    finding->key = text_format("%s %s", text_or(driver->version, "?"), text_or(module, "?"));
    texts_add(&finding->libraries, text_or(path, "libcuda.so.1"));
    finding_say(finding, "loaded", "%s", wording_path(exam->process, path));
    finding_say(finding, "kernel", "%s",
                module ? text_format("module %s", module) : "the module's version is unknown");
    if (driver->error)
        finding_say(finding, "result", "%s gave %d", driver->refuser, driver->error);
    cure_advise(finding, exam, path);
}

static void helper_explain(const struct examination *exam, finding_list *findings,
                           const struct held *held)
{
    const char *version = exam->driver.version;
    struct finding *finding =
        findings_add(findings, SEVERITY_WARNING, BASIS_MEASURED, "%s is %s, but the driver is %s",
                     wording_product(held->name), held->copy->version, version);
    texts_add(&finding->libraries, held->load->real);
    finding_explains_library(finding, held);
    finding_say(finding, "loaded", "%s", wording_path(exam->process, held->load->real));
    finding_say(finding, "driver", "%s",
                wording_path(exam->process, exam->driver.held->load->real));
    finding_say(finding, "", "Machine code runs, but what the driver has to compile may fail.");
    replacement_list replacements = {0};
    EACH (copy, exam->facts->copies)
        if (text_equal(path_base(copy->path), held->name) && copy->state == ELF_OK &&
            text_equal(copy->version, version))
            replacement_add(&replacements, held->name, copy, held->lookup);
    if (replacements.count)
        replacement_advise(finding, held, replacements);
    else
        finding_advise(finding,
                       "Remove that copy, and install the driver again with all its libraries.");
}

static void check_helpers(const struct examination *exam, finding_list *findings)
{
    const struct held *driver = exam->driver.held;
    const char *version =
        driver && driver->copy && !exam->explained.gpu ? driver->copy->version : NULL;
    EACH (held, exam->held)
        if (version && library_is_driver_helper(held->name) && held->copy && held->copy->version &&
            !text_equal(held->copy->version, version) && !findings->count)
            helper_explain(exam, findings, held);
}

const struct rule rule_driver_mismatch = {
    .id = "driver-mismatch",
    .layer = LAYER_DRIVER,
    .summary = "The driver's library and its kernel module are of different versions",
    .explanation =
        "NVIDIA's driver has two halves, libcuda.so.1 and a kernel module, which must be of the "
        "same "
        "version (error 803). They part when the driver is updated and the machine is not "
        "restarted, "
        "or when an old libcuda.so.1 is left on the path or baked into a container image.\n"
        "The libraries in a toolkit's compat folder are newer than the module on purpose, but work "
        "only with data centre GPUs (error 804 on others). Take that folder off LD_LIBRARY_PATH.\n"
        "The compilers that the driver opens must be of its version too; another is a warning.\n"
        "'cudatrace doctor --driver' also raises this for a driver that has dropped the GPU.",
    .checks = {check, check_helpers, check_driver_dropped_gpu},
};
