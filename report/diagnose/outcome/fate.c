#include "report/diagnose/outcome/fate.h"

#include <signal.h>

/* A process that is killed writes no ending. Its job's is then the best that is known. */
static struct ending ending_of(const struct trace *trace, const struct process *process)
{
    if (process->ending.known || process->running || trace->launches.count > 1)
        return process->ending;
    struct ending job = *trace_ending(trace);
    if (job.status > SHELL_SIGNAL_BASE && job.status < SHELL_SIGNAL_BASE + NSIG)
        job.signal = job.status - SHELL_SIGNAL_BASE;
    job.known = false;
    return job;
}

static void words_find(struct fate *fate, const struct course *course)
{
    const struct job_outcome *outcome = fate->outcome;
    if (course->last->said)
        *LIST_ADD(fate->words) = course->last;
    if (outcome->root->process != course->process)
        return;
    EACH (symptom, course->symptoms)
        if ((*symptom)->effect >= EFFECT_LED && (*symptom)->said && *symptom != course->last)
            *LIST_ADD(fate->words) = *symptom;
}

static symptom_list symptoms_answered_for(const struct course *course)
{
    symptom_list symptoms = {0};
    EACH (symptom, course->symptoms)
        *LIST_ADD(symptoms) = *symptom;
    EACH (child, course->unseen)
        *LIST_ADD(symptoms) = (*child)->last;
    return symptoms;
}

struct fate fate_find(const struct trace *trace, const struct job_outcome *outcome,
                      const struct process *process)
{
    struct fate fate = {trace, outcome, process, .ending = ending_of(trace, process)};
    const struct ending *job = trace->launches.count > 1 ? &fate.ending : trace_ending(trace);
    const struct course *course = courses_get(&outcome->courses, process);
    fate.job_succeeded = job->known && !ending_failed(job) && !outcome->hidden &&
                         (trace->launches.count || !outcome->root);
    if (course->process == process)
        fate.symptoms = symptoms_answered_for(course);
    if (!process->heard) {
        fate.failed = fate.silent = ending_failed(&fate.ending);
    } else if (outcome->root && course->involved && course->process == process) {
        words_find(&fate, course);
        fate.failed = true;
        fate.silent = course_is_silent(course) &&
                      course_is_silent(courses_get(&outcome->courses, outcome->root->process));
    }
    bool crashed_elsewhere = course->last && symptom_crashed_elsewhere(course->last);
    fate.gpu_in_doubt = (fate.silent && !crashed_elsewhere) || fate_is_about(&fate, SUBJECT_GPU);
    return fate;
}

bool fate_names(const struct fate *fate, const char *name)
{
    EACH (symptom, fate->words)
        if (symptom_names(*symptom, name))
            return true;
    return false;
}

bool fate_is_about(const struct fate *fate, enum subject subject)
{
    EACH (symptom, fate->words)
        if (symptom_is_about(*symptom, subject))
            return true;
    return false;
}
