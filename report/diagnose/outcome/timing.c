#include "report/diagnose/outcome/timing.h"

#include <signal.h>

#include "report/base/path.h"
#include "report/diagnose/outcome/loads.h"

bool process_went_on(const struct process *process, int64_t time)
{
    const struct load *last = load_context_start(process, &process->ending, false).last_try;
    return last && last->start > time;
}

/* A signal from outside is no reaction to anything that the program met. */
bool exam_gave_up_after(const struct examination *exam, int64_t time)
{
    int signal = exam->ending.signal;
    return ending_failed(&exam->ending) && (!signal || signal == SIGABRT || signal == SIGSEGV) &&
           !exam_job_succeeded(exam) && exam->process->latest - time < GIVING_UP_NS &&
           !process_went_on(exam->process, time);
}

bool exam_job_used_gpu(const struct examination *exam)
{
    EACH (cohort, *exam->cohorts)
        EACH (member, cohort->members)
            EACH (call, (*member)->calls)
                if (call->kind != CALL_INIT && call->kind != CALL_COMPILER && !call->result &&
                    !text_equal(call->function, "cudaGetDeviceCount"))
                    return true;
    return false;
}

bool exam_job_succeeded(const struct examination *exam)
{
    const struct ending *ending =
        exam->trace->launches.count > 1 ? &exam->ending : trace_ending(exam->trace);
    return ending->known && !ending_failed(ending);
}

const struct load *process_find_load(const struct process *process, const char *start)
{
    for (const struct process *image = process; start && image; image = image->parent)
        EACH (load, image->loads)
            if (load->outcome == OUTCOME_LOADED && text_starts(path_base(load->path), start))
                return load;
    return NULL;
}
