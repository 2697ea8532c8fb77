#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/failures/results.h"

enum {
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CUDA_ERROR_UNKNOWN = 999,
};

static bool hides_all(const char *visible)
{
    return visible && (!*visible || visible[0] == '-' || text_equal(visible, "NoDevFiles") ||
                       text_equal(visible, "none"));
}

/* The driver loads this module itself where it may, by a setuid helper that containers and hardened
 * hosts lack. */
static bool lacks_uvm(const struct examination *exam)
{
    const struct system *system = &exam->facts->system;
    return exam->driver.error == CUDA_ERROR_UNKNOWN &&
           (system->uvm_unloaded || system->uvm_without_device);
}

static void uvm_advise(struct finding *finding, const struct system *system)
{
    finding_say(finding, "", "%s CUDA needs it, though nvidia-smi does not.",
                system->uvm_unloaded
                    ? "The kernel module nvidia is loaded, but nvidia_uvm is not."
                    : "The kernel module nvidia_uvm is loaded, but /dev/nvidia-uvm is absent.");
    finding_advise_step(
        finding,
        system->container ? "Run this on the host, and then start the container again with the GPU:"
        : system->uvm_unloaded ? "Load the module:"
                               : "Make the device file:",
        system->uvm_unloaded ? step_run_on_host("modprobe nvidia_uvm")
                             : step_run_on_host("nvidia-modprobe --unified-memory -c 0"));
    if (system->uvm_unloaded)
        finding_advise_step(
            finding, "If /dev/nvidia-uvm is still absent then, have NVIDIA's helper make it:",
            step_run_on_host("nvidia-modprobe --unified-memory -c 0"));
}

static void cause_advise(struct finding *finding, const struct examination *exam,
                         const char *visible)
{
    const struct system *system = &exam->facts->system;
    if (visible)
        finding_say(finding, "", "CUDA_VISIBLE_DEVICES is set to '%s'.", visible);
    if (visible && !exam_has_no_gpu(exam) &&
        !text_equal(visible, process_variable(exam->process, "CUDA_VISIBLE_DEVICES"))) {
        finding_advise(
            finding,
            "The program sets that itself, so no setting of yours can cure it. Change or remove "
            "the line that does, such as os.environ[\"CUDA_VISIBLE_DEVICES\"] = ...");
    } else if (visible && !exam_has_no_gpu(exam)) {
        struct fix fix =
            fix_of_step("Let the program see every GPU:", step_set("CUDA_VISIBLE_DEVICES", NULL));
        fix.partial = !system->gpus.count; /* that there is a GPU behind it is not known */
        finding_wants(finding, (struct remedy){.fix = fix});
    } else if (lacks_uvm(exam)) {
        uvm_advise(finding, system);
    } else if (exam_has_no_gpu(exam)) {
        finding_advise(finding, "To use a GPU, run on a machine that has one (on a cluster, ask "
                                "the scheduler for it).");
    } else if (system->container && !system->device) {
        finding_advise(
            finding, "Start the container with the GPU: docker run --gpus all, or apptainer --nv.");
    } else if (system->cards && !system->kernel_module) {
        finding_advise_step(
            finding,
            system->nouveau
                ? "The nouveau module holds the card. Disable it, restart, and load NVIDIA's:"
                : "The card is there, but NVIDIA's kernel module is not loaded (Secure Boot can "
                  "prevent that):",
            step_run_on_host("modprobe nvidia"));
    } else if (exam->driver.error == CUDA_ERROR_UNKNOWN && system->kernel_module) {
        struct fix fix =
            fix_of_step("The cause is unknown. After a suspend or a crash it often helps to end "
                        "all CUDA programs and load this kernel module afresh:",
                        step_run_on_host("modprobe -r nvidia_uvm"));
        *LIST_ADD(fix.steps) = step_run_on_host("modprobe nvidia_uvm");
        finding_wants(finding, (struct remedy){.fix = fix});
    } else {
        finding_advise_step(
            finding, "The cause is unknown. See whether the driver's own tool finds the GPU:",
            step_run("nvidia-smi"));
    }
}

/* The driver started, but no runtime got as far as counting its GPUs. */
static void runtime_check(const struct examination *exam, finding_list *findings)
{
    const struct call *refusal = NULL;
    EACH (call, exam->process->calls) {
        if (call->kind != CALL_START || call->ns == NOT_KNOWN)
            continue;
        if (!call->result || result_blames_old_driver(call->result))
            return;
        if (!refusal && text_equal(call->function, "cudaGetDeviceCount"))
            refusal = call;
    }
    if (!refusal)
        return;
    struct finding *finding =
        findings_add(findings, SEVERITY_WARNING, BASIS_MEASURED,
                     "the CUDA runtime could not start (error %d)", refusal->result);
    finding_say(finding, "result", "%s gave %d, though the driver had started", refusal->function,
                refusal->result);
    finding_advise_step(finding, "The cause is unknown. See whether the driver's own tool works:",
                        step_run("nvidia-smi"));
}

static void check(const struct examination *exam, finding_list *findings)
{
    const struct driver *driver = &exam->driver;
    bool has_driver = driver->held || driver->copy;
    if (driver->started && !exam->explained.gpu)
        runtime_check(exam, findings);
    if (exam->explained.gpu ||
        (!driver->error && !(has_driver && exam->held.count && exam_has_no_gpu(exam))))
        return;

    const char *visible =
        settings_get(&process_driver_environment(exam->process)->variables, "CUDA_VISIBLE_DEVICES");
    bool none = !driver->error || driver->error == CUDA_ERROR_NO_DEVICE ||
                driver->error == CUDA_ERROR_INVALID_DEVICE;
    bool on_purpose = none && hides_all(visible) && !exam->fate.gpu_in_doubt;
    const char *headline =
        lacks_uvm(exam)
            ? text_format("the driver could not start (error %d), for want of %s", driver->error,
                          exam->facts->system.uvm_unloaded ? "the kernel module nvidia_uvm"
                                                           : "/dev/nvidia-uvm")
        : !none ? text_format("the driver could not start (error %d)", driver->error)
        : hides_all(visible) && driver->error ? "CUDA_VISIBLE_DEVICES hides every GPU"
        : exam_has_no_gpu(exam)               ? "this machine has no NVIDIA GPU"
                                              : "the driver found no GPU";
    struct finding *finding = findings_add(
        findings,
        driver->error && !driver->error_in_probe && !on_purpose ? SEVERITY_ERROR : SEVERITY_NOTE,
        driver->error ? BASIS_MEASURED : BASIS_INFERRED, "%s", headline);
    finding->key = text_format("%d %d %d", none ? 0 : driver->error,
                               hides_all(visible) && driver->error, exam_has_no_gpu(exam));
    finding->explains.gpu = true;
    if (driver->error)
        finding_say(finding, "result", "%s", result_describe(driver->refuser, driver->error));
    else
        finding_say(finding, "",
                    "The PCI bus has no NVIDIA card. The program did not start the driver.");
    cause_advise(finding, exam, none ? visible : NULL);
}

const struct rule rule_no_device = {
    .id = "no-device",
    .layer = LAYER_DRIVER,
    .consequence = CONSEQUENCE_NO_GPU,
    .summary = "The driver is installed but has no GPU to offer",
    .explanation =
        "The driver's library was found, but it sees no GPU (error 100) or could not start. The "
        "machine may have none; CUDA_VISIBLE_DEVICES may hide it; a container or a cluster job may "
        "have been started without it; or a kernel module may not be loaded. Error 999 usually "
        "means that the module nvidia_uvm is not. A device cgroup may forbid the device files "
        "even to root, and GPUs on an NVSwitch need the fabric manager (error 802).\n"
        "This is an error if the program tried to start the driver. It is a note if it did not, or "
        "if it ran to its end with the GPUs hidden on purpose or on a machine that shows no sign "
        "of one. It is a warning where the driver "
        "started and the CUDA runtime then failed to.",
    .checks = {check_driver_refusal, check},
};
