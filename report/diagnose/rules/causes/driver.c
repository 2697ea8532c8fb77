/* Why the driver, or the libraries above it, could not start. */
#include "report/base/path.h"
#include "report/diagnose/rules/causes/inquiry.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/releases.h"
#include "tracer/gpu/catalog.h"

/* For a fact that is known wherever the machine has been looked at. */
static enum proof by_facts(const struct inquiry *inquiry, bool holds)
{
    return !inquiry->process->facts ? PROOF_NONE : holds ? PROOF_FOR : PROOF_AGAINST;
}

static enum proof no_card(const struct inquiry *inquiry, struct finding *draft)
{
    if (exam_has_no_gpu(inquiry->exam))
        return proved(draft, "this machine has no NVIDIA GPU");
    return exam_shows_gpu(inquiry->exam) ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof container_without_gpu(const struct inquiry *inquiry, struct finding *draft)
{
    const struct system *system = inquiry->system;
    bool holds = system->container && !system->device && !exam_has_no_gpu(inquiry->exam) &&
                 !inquiry->exam->driver.started;
    if (holds)
        finding_say(draft, "", "The job ran in a container that has no /dev/nvidia0.");
    return by_facts(inquiry, holds);
}

static enum proof driver_absent(const struct inquiry *inquiry, struct finding *draft)
{
    const struct driver *driver = &inquiry->exam->driver;
    return driver->copy ? ruled_out(draft, "the driver is installed, as %s",
                                    wording_path(inquiry->process, driver->copy->path))
                        : PROOF_NONE;
}

static enum proof driver_old(const struct inquiry *inquiry, struct finding *draft)
{
    const struct examination *exam = inquiry->exam;
    const char *needed = exam->framework ? exam->framework->cuda : NULL;
    int found =
        (int)((int64_t)message_number(inquiry->message, "too old (found version ") % 1000000);
    if (found && !(needed && exam->driver.cuda))
        return proved(draft,
                      "the driver runs CUDA %d.%d at most, and PyTorch is built for a newer one",
                      found / 1000, found % 1000 / 10);
    if (!needed || !exam->driver.cuda)
        return exam_has_no_gpu(exam) || exam_job_used_gpu(exam) ? PROOF_AGAINST : PROOF_NONE;
    if (release_runs_on(needed, exam->driver.version, exam->driver.cuda))
        return PROOF_AGAINST;
    finding_wants(draft, (struct remedy){REMEDY_MATCH_DRIVER, .release = needed});
    return proved(draft, "%s uses CUDA %s, but the driver runs CUDA %s at most",
                  wording_package(exam->framework), needed, exam->driver.cuda);
}

static enum proof driver_updated(const struct inquiry *inquiry, struct finding *draft)
{
    const struct copy *copy = inquiry->exam->driver.copy;
    const char *module = inquiry->system->kernel_module;
    if (!copy || !copy->version || !module || copy->origin != ORIGIN_SYSTEM ||
        inquiry->system->container)
        return PROOF_NONE;
    if (text_equal(copy->version, module))
        return ruled_out(draft, "the system's driver and its kernel module are both %s", module);
    return proved(draft, "the driver's library is %s, but its kernel module is %s", copy->version,
                  module);
}

static enum proof module_unloaded(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    const struct system *system = inquiry->system;
    return by_facts(inquiry, system->cards && !system->kernel_module && !system->container);
}

static enum proof uvm_absent(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    return by_facts(inquiry, inquiry->system->uvm_unloaded || inquiry->system->uvm_without_device);
}

static enum proof uvm_major(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    return by_facts(inquiry, inquiry->state->uvm_misnumbered);
}

/* A container sees none of the host's processes. */
static enum proof fabric_stopped(const struct inquiry *inquiry, struct finding *draft)
{
    if (inquiry->state->fabric_manager)
        return ruled_out(draft, "the fabric manager is running");
    if (!inquiry->state->nvswitch || inquiry->system->container)
        return PROOF_NONE;
    finding_say(draft, "", "The machine has an NVSwitch, and no process nv-fabricmanager.");
    return PROOF_FOR;
}

static enum proof forked(const struct inquiry *inquiry, struct finding *draft)
{
    for (const struct process *image = inquiry->process->parent; image; image = image->parent)
        EACH (call, image->calls)
            if (call->kind == CALL_INIT && call_succeeded(call)) {
                finding_say(draft, "", "Its parent, process %d, had called %s%s%s.", image->pid,
                            call->function, call->owner ? " from " : "",
                            call->owner ? path_base(call->owner) : "");
                return PROOF_FOR;
            }
    bool said = text_equal(inquiry->topic->name, "forked");
    bool known =
        inquiry->process->parent || (inquiry_knows_variables(inquiry) && !inquiry->process->forked);
    return known && !said ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof device_cgroup(const struct inquiry *inquiry, struct finding *draft)
{
    if (!inquiry->system->device_forbidden)
        return by_facts(inquiry, false);
    finding_say(draft, "",
                "/dev/nvidiactl or /dev/nvidia0 gives EPERM, whatever its mode and whoever asks. A "
                "running container also loses the GPU so when systemd reloads.");
    return proved(draft, "the %s device cgroup forbids the GPU's device files",
                  inquiry->system->container ? "container's" : "job's");
}

static enum proof device_mode(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    return by_facts(inquiry, inquiry->system->device_denied && !inquiry->system->device_forbidden);
}

static enum proof cpu_build(const struct inquiry *inquiry, struct finding *draft)
{
    const struct package *framework = inquiry->exam->framework;
    if (!framework || !(framework->cuda || framework->cpu_only))
        return PROOF_NONE;
    if (!framework->cpu_only)
        return text_equal(inquiry->topic->name, "cpu-build") ? PROOF_NONE : PROOF_AGAINST;
    finding_wants(draft, (struct remedy){REMEDY_BUILD_FOR_MACHINE, .package = framework});
    finding_advise_otherwise(draft, cause_at(CAUSE_CPU_BUILD)->cure);
    return proved(draft, "%s is a build for the CPU only", wording_package(framework));
}

/* A library can be shadowed only where the machine has two files of its name. */
static enum proof library_shadowed(const struct inquiry *inquiry, struct finding *draft)
{
    const struct examination *exam = inquiry->exam;
    if (!inquiry_knows_variables(inquiry) || !inquiry->process->facts)
        return PROOF_NONE;
    EACH (held, exam->held) {
        const struct place *source = load_source(held->load, held->lookup);
        if (!source || source->source != SEARCH_LIBRARY_PATH ||
            catalog_find(held->load->path)->family == FAMILY_DRIVER)
            continue;
        EACH (copy, exam->facts->copies)
            if (copy->origin == ORIGIN_WHEEL && text_equal(path_base(copy->path), held->name) &&
                !text_equal(copy->real, held->load->real)) {
                finding_say(draft, "loaded", "%s, by LD_LIBRARY_PATH, though a wheel has one too",
                            wording_path(inquiry->process, held->load->path));
                return PROOF_NONE;
            }
    }
    return ruled_out(draft, "LD_LIBRARY_PATH hides no wheel's GPU library");
}

cause_tests driver_tests = {
    [CAUSE_NO_CARD] = no_card,
    [CAUSE_CONTAINER_WITHOUT_GPU] = container_without_gpu,
    [CAUSE_DRIVER_ABSENT] = driver_absent,
    [CAUSE_DRIVER_OLD] = driver_old,
    [CAUSE_DRIVER_UPDATED] = driver_updated,
    [CAUSE_MODULE_UNLOADED] = module_unloaded,
    [CAUSE_UVM_ABSENT] = uvm_absent,
    [CAUSE_UVM_MAJOR] = uvm_major,
    [CAUSE_FABRIC_STOPPED] = fabric_stopped,
    [CAUSE_FORKED] = forked,
    [CAUSE_DEVICE_CGROUP] = device_cgroup,
    [CAUSE_DEVICE_MODE] = device_mode,
    [CAUSE_CPU_BUILD] = cpu_build,
    [CAUSE_LIBRARY_SHADOWED] = library_shadowed,
};
