#include "report/diagnose/fixes/fixes.h"

#include <string.h>

#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/fixes/caches.h"
#include "report/diagnose/fixes/compilers.h"
#include "report/diagnose/fixes/driver.h"
#include "report/diagnose/fixes/gpu_code.h"
#include "report/diagnose/fixes/install.h"
#include "report/diagnose/fixes/locks.h"
#include "report/diagnose/fixes/odd_package.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/fixes/repair.h"
#include "report/diagnose/fixes/run_fix.h"
#include "report/diagnose/fixes/system_packages.h"
#include "report/diagnose/fixes/toolchain.h"
#include "report/diagnose/fixes/xla.h"
#include "report/diagnose/rules/remedy.h"

static void remedy_work_out(struct finding *finding, const struct remedy *remedy)
{
    const struct examination *exam = finding->exam;
    const struct problem *problem = remedy->problems.count ? remedy->problems.items[0] : NULL;
    switch (remedy->kind) {
    case REMEDY_AS_GIVEN:
        *LIST_ADD(finding->fixes) = remedy->fix;
        break;
    case REMEDY_REPLACE:
        repair_by_replacement(finding, exam, &remedy->replacements);
        break;
    case REMEDY_REDIRECT:
        repair_by_redirect(finding, exam, &remedy->replacements);
        break;
    case REMEDY_LINK:
        repair_by_linking(finding, &remedy->replacements);
        break;
    case REMEDY_DROP_FOLDER:
        repair_by_dropping(finding, exam, remedy->path);
        break;
    case REMEDY_PRELOAD:
        repair_by_preload(finding, exam, remedy->summary, remedy->path,
                          problem ? problem->retrace : NULL);
        break;
    case REMEDY_UNPRELOAD:
        repair_by_unpreloading(finding, exam, remedy->path);
        break;
    case REMEDY_RUN_FIX:
        run_fix_advise(finding, exam, problem, remedy->copy);
        break;
    case REMEDY_NEWER_RUNTIME:
        install_newer_runtime(finding, exam, problem);
        break;
    case REMEDY_LIST_DRIVER:
        driver_advise_listing(finding, exam, remedy->package, remedy->path);
        break;
    case REMEDY_CHANGE:
        change_advise(finding, exam, remedy->summary, &remedy->change);
        break;
    case REMEDY_INSTALL_LIBRARIES:
        install_advise(finding, exam, &remedy->problems);
        break;
    case REMEDY_SYSTEM_PACKAGES:
        system_packages_advise(finding, exam, &remedy->problems, remedy->release);
        break;
    case REMEDY_RESTORE_COPY:
        install_again(finding, exam, remedy->copy);
        break;
    case REMEDY_REINSTALL:
        odd_package_advise_again(finding, exam, remedy->package);
        break;
    case REMEDY_OTHER_BUILD:
        odd_package_advise_afresh(finding, exam, remedy->package);
        break;
    case REMEDY_ODD_PACKAGE:
        odd_package_advise(finding, exam, &remedy->mismatch);
        break;
    case REMEDY_BUILD_FOR_MACHINE:
        builds_advise_for_machine(finding, exam, remedy->package);
        break;
    case REMEDY_MATCH_DRIVER:
        driver_advise_match(finding, exam, remedy->release);
        break;
    case REMEDY_GPU_CODE:
        gpu_code_advise(finding, exam, &remedy->names);
        break;
    case REMEDY_TOOLCHAIN:
        toolchain_advise(finding, exam, &remedy->build);
        break;
    case REMEDY_XLA_TOOLS:
        xla_advise(finding, exam, remedy->release);
        break;
    case REMEDY_CACHES:
        caches_advise(finding, exam, &remedy->caches);
        break;
    case REMEDY_COMPILERS:
        compilers_advise(finding, exam, &remedy->names);
        break;
    case REMEDY_FREE_LOCK:
        fix_add(finding, remedy->wait->lock->holder == HOLDER_NOBODY
                             ? "Remove it, if nobody holds it by then, and start the job again:"
                             : "Let that process go on:")
            ->steps = lock_steps(remedy->wait);
        break;
    case REMEDY_TRIAL:
        fix_add_trial(finding, exam, remedy->summary);
        break;
    case REMEDY_RUN_AGAIN:
        fix_add_step(finding, remedy->summary, exam_step_run_job(exam, "cudatrace run --"));
        break;
    }
}

/* Without sudo, a user who is not root has to find one who is. */
static void fix_fit(struct fix *fix, const struct examination *exam)
{
    const struct system *system = exam->facts ? &exam->facts->system : &(const struct system){0};
    bool stranded = false;
    EACH (step, fix->steps) {
        step->cudatrace = system->cudatrace;
        if (step->for_host && system->container)
            continue;
        step->by_root = exam->process->uid == 0 || system->no_sudo;
        stranded |= step->needs_root && exam->process->uid != 0 && system->no_sudo;
    }
    if (stranded)
        fix->summary = text_format("%.*s. That takes root, and there is no sudo here, so ask "
                                   "whoever runs the machine or builds its image:",
                                   (int)strlen(fix->summary) - 1, fix->summary);
}

void fixes_make(struct finding *finding)
{
    bool served = false;
    EACH (each, finding->remedies) {
        if ((*each)->otherwise && served)
            continue;
        size_t before = finding->fixes.count;
        remedy_work_out(finding, *each);
        served = finding->fixes.count > before;
        fixes_estimate(finding, before, (*each)->saves);
    }
    EACH (fix, finding->fixes)
        if (finding->exam)
            fix_fit(fix, finding->exam);
}
