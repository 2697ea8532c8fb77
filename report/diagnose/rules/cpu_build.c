#include "report/diagnose/rules/analysis/mismatch.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/builds.h"
#include "report/packages/frameworks.h"

static bool asks_for_driver(const struct examination *exam)
{
    EACH (load, exam->process->loads)
        if (text_equal(load->requested, "libcuda.so.1") &&
            framework_of_file(exam->facts, load->requester))
            return true;
    return false;
}

/* Whether another package requires this build by a name that only the CPU's has. */
static bool was_asked_for(const struct package *framework)
{
    const char *names = builds_of_package(framework->name)->packages;
    EACH (requirer, framework->required_by)
        if (!requirer->extra && !text_equal(framework->name, texts_split(names, " ").items[0]))
            return true;
    return false;
}

/* A program may mean to run on the CPU, or use one framework there beside another on the GPU. */
static bool run_is_as_meant(const struct examination *exam)
{
    const char *visible =
        settings_get(&process_driver_environment(exam->process)->variables, "CUDA_VISIBLE_DEVICES");
    return exam_job_used_gpu(exam) || !exam_shows_gpu(exam) ||
           (visible && (!*visible || *visible == '-'));
}

/* Only for some frameworks is it known how a build with CUDA differs. */
static bool is_cpu_build(const struct examination *exam, const struct package *framework)
{
    return framework && !framework->cuda && framework->cpu_only && !asks_for_driver(exam) &&
           !package_is_for_amd(framework) && builds_of_package(framework->name);
}

static bool has_build_for_cuda(const struct facts *facts)
{
    package_selection all = facts_packages(facts);
    EACH (each, all)
        if ((*each)->cuda)
            return true;
    return false;
}

static void check(const struct examination *exam, finding_list *findings)
{
    const struct package *framework = exam->framework;
    if (!is_cpu_build(exam, framework) || (!exam->predicted && run_is_as_meant(exam)))
        return;
    EACH (finding, exam->findings)
        EACH (guilty, (*finding)->packages)
            if (framework_of_package((*guilty)->name) == framework_of_package(framework->name))
                return;
    bool meant = was_asked_for(framework) || !exam_shows_gpu(exam);
    /* Whoever names a GPU asks whether it will be used, unless another framework is there for it.
     */
    bool asked = exam->trace->other_gpu && !has_build_for_cuda(exam->facts);
    struct finding *finding =
        findings_add(findings,
                     meant   ? SEVERITY_NOTE
                     : asked ? SEVERITY_ERROR
                             : SEVERITY_WARNING,
                     BASIS_INFERRED, "%s was built without CUDA", framework_describe(framework));
    packages_add_once(&finding->packages, framework);
    finding_say(finding, "package", "%s %s", framework->name,
                text_or(framework->version, "(version unknown)"));
    finding_say(finding, "", "No driver, toolkit or setting can make this build use %s.",
                exam->predicted ? "a GPU" : "this machine's GPU");
    if (was_asked_for(framework))
        finding_say(finding, "", "It is the build that %s asks for, so it needs no change.",
                    framework->required_by.items[0].name);
    else
        finding_wants(finding, (struct remedy){REMEDY_BUILD_FOR_MACHINE, .package = framework});
}

const struct rule rule_cpu_build = {
    .id = "cpu-build",
    .layer = LAYER_LIBRARIES,
    .consequence = CONSEQUENCE_CPU_ONLY,
    .summary = "The installed framework was built without CUDA",
    .explanation =
        "Frameworks come in builds with and without GPU support, often under one name: torch "
        "2.5.1+cpu, tensorflow-cpu, onnxruntime without -gpu, or JAX without its CUDA plugin. Such "
        "a build never looks for a GPU, so it reports none, however well the driver works.\n"
        "Install a build for CUDA. This is a warning where the machine has a GPU and the job used "
        "none. 'cudatrace doctor' makes it a note where there is no GPU, or where another package "
        "asked for the build without CUDA, and an error where --gpu names a GPU that no framework "
        "could use.",
    .checks = {check},
};
