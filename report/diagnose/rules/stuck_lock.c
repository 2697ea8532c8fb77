#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/locks.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/compilers.h"

enum { MOST_LOCKS = 3 };

/* The ranks of one job wait while one of them builds, and that is how it should be. */
static bool is_worth_telling(const struct examination *exam, const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    const struct process *process = trace_process_of(exam->trace, wait->watched);
    /* A process that ended well while one of its threads still waited did not need the lock. */
    if (wait->unmet && lock->in_background && process->ending.known &&
        !ending_failed(&process->ending))
        return false;
    if (wait->unmet)
        return lock->path || wait->seconds >= NOTABLE_SECONDS;
    return wait->seconds >= NOTABLE_SECONDS && (lock->path || wait->span->compiler) &&
           !(lock->in_job && lock->work <= WORK_BUSY);
}

static enum severity severity_of(const struct examination *exam, const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    if (cost_of_wait(exam->trace, wait).fatal)
        return SEVERITY_ERROR;
    if (lock->in_job && lock->work == WORK_BUSY)
        return SEVERITY_NOTE;
    return wait->unmet || wait->seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static const char *headline_of(const struct examination *exam, const struct lock_wait *wait)
{
    const char *who = wait->span->compiler ? compiler_title(wait->span->compiler) : "the job";
    const char *lock = wording_lock(wait->lock), *time = units_duration(wait->seconds);
    if (wait->span->unfinished && trace_watch_is_live(exam->trace, wait->watched->watch))
        return text_format("%s is waiting for %s", who, lock);
    return wait->unmet ? text_format("%s waited %s in vain for %s", who, time, lock)
                       : text_format("%s waited %s for %s", who, time, lock);
}

/* It harms no other job, whoever holds the lock. */
static void own_folder_advise(struct finding *finding, const struct examination *exam,
                              const struct lock_wait *wait)
{
    const struct compiler *compiler = compiler_find(wait->span->compiler);
    const char *variable = compiler ? compiler_cache_variable(compiler) : NULL;
    const char *cwd = exam->process->environment->cwd;
    const struct cache_use *use = NULL;
    EACH (cache, wait->watched->caches)
        use = text_equal(cache->use.compiler, wait->span->compiler) ? &cache->use : use;
    if (variable && cwd && use && !use->in_code &&
        (!wait->lock->path || path_within(wait->lock->path, use->path)))
        finding_advise_step(
            finding, "Give this job a build folder of its own, in which it builds again:",
            step_set(variable, path_join(cwd, text_format(".cache/%s-%d", compiler->name,
                                                          wait->watched->pid))));
}

static void wait_advise(struct finding *finding, const struct examination *exam,
                        const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    if (wait->unmet &&
        (lock->work == WORK_STOPPED || (lock->holder == HOLDER_NOBODY && lock->path))) {
        finding_wants(finding, (struct remedy){REMEDY_FREE_LOCK, .wait = wait});
        return;
    }
    if (lock->work == WORK_BUSY)
        finding_advise(finding,
                       "Let that build finish: this job then uses its result. To spare the wait, "
                       "build once before the jobs start.");
    else
        own_folder_advise(finding, exam, wait);
    if (lock->work == WORK_IDLE)
        finding_advise_step(finding, "See what that process is doing, and end it if it hangs:",
                            step_run(text_format("cudatrace attach %lld", (long long)lock->pid)));
    else if (lock->holder != HOLDER_PROCESS && lock->by_existing && wait->unmet)
        finding_advise(finding,
                       "Check that no job on any host or in any container is building there. Only "
                       "then remove the file.");
    else if (!finding->remedies.count)
        finding_advise(finding,
                       "Look for another job that uses the same folder, and let it finish or end "
                       "it. Removing this kind of lock does not free it.");
}

static void wait_explain(const struct examination *exam, finding_list *findings,
                         const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    struct finding *finding = findings_add(
        findings, severity_of(exam, wait),
        lock->holder == HOLDER_PROCESS && !lock->others.count ? BASIS_MEASURED : BASIS_INFERRED,
        "%s", headline_of(exam, wait));
    finding->whole_job = true;
    finding->key = text_or(lock->path, "unknown");
    finding_bears(finding, cost_of_wait(exam->trace, wait));
    texts_add_once(&finding->libraries, lock->path);
    finding_say(finding, "lock", "%s",
                lock->path ? wording_path(exam->process, lock->path) : "unknown");
    EACH (other, lock->others)
        finding_say(finding, "or", "%s", wording_path(exam->process, *other));
    finding_say(finding, "holder", "%s", wording_holder(lock));
    finding_say(finding, "waited", "%s, in process %d%s", units_duration(wait->seconds),
                wait->watched->pid,
                wait->waits > 1 ? text_format("; %zu waits in all", wait->waits) : "");
    if (lock->holder == HOLDER_NOBODY && wait->unmet)
        finding_say(finding, "", "This lock counts by existing, so every start waits for ever.");
    if (lock->own_mounts && lock->path)
        finding_say(finding, "", "The path is as the job sees it, in its container.");
    wait_advise(finding, exam, wait);
}

static void check(const struct examination *exam, finding_list *findings)
{
    EACH (wait, exam->waits)
        if (findings->count < MOST_LOCKS && is_worth_telling(exam, wait) &&
            exam_holds(exam, trace_process_of(exam->trace, wait->watched)))
            wait_explain(exam, findings, wait);
}

const struct rule rule_stuck_lock = {
    .id = "stuck-lock",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "The job waits for a build lock, held or abandoned",
    .explanation =
        "Compilers take a lock on their build folder, so that one process builds and the others "
        "wait. "
        "The wait is silent. In older releases of PyTorch an extension's lock is a file that "
        "counts by "
        "existing: a build that was killed leaves it behind, and every later start waits for "
        "ever.\n"
        "Remove such a file only if nobody holds it. On a shared disk the holder may be on another "
        "host, "
        "and cudatrace then says that it is unknown. Any other lock is freed when its holder ends.",
    .checks = {check},
};
