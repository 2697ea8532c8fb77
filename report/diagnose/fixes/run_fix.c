#include "report/diagnose/fixes/run_fix.h"

#include "report/base/path.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/analysis/replacement.h"
#include "report/machine/fix_sources.h"
#include "tracer/gpu/catalog.h"

static bool holds_other_release(const struct examination *exam, const char *name)
{
    EACH (held, exam->held)
        if (library_same_stem(name, held->name) && !library_same_release(name, held->name))
            return true;
    return false;
}

static bool is_taken_for_probe(const struct examination *exam, const struct problem *problem)
{
    const struct load *load = problem->load;
    bool opened = !load->needed && text_equal(path_base(load->requested), path_base(problem->name));
    bool absent = !problem->lookup || !lookup_end(problem->lookup);
    return opened && absent &&
           replacement_probe(load->requested, load->requester,
                             holds_other_release(exam, problem->name)) != PROBE_NONE;
}

/* Only the program that `run` itself starts can have its start-up dependencies replaced. */
static bool is_out_of_reach(const struct examination *exam)
{
    const struct program *program = &exam->facts->program;
    return program->is_static || program->setuid ||
           (program->start.program && !text_equal(program->start.program, program->path));
}

static bool was_declined(const struct examination *exam, const struct copy *copy)
{
    EACH (redirect, exam->process->redirects)
        if (redirect->action == REDIRECT_REFUSED && text_equal(redirect->source, "fix") &&
            text_equal(redirect->target, copy->path))
            return true;
    return false;
}

bool run_fix_would_work(const struct examination *exam, const struct problem *problem,
                        const struct copy *copy)
{
    if (!catalog_find(problem->name) || problem->load->blocked || is_out_of_reach(exam) ||
        is_taken_for_probe(exam, problem))
        return false;
    return !copy ||
           (replacement_suits(exam, problem, copy) && !copy->exposed && !was_declined(exam, copy));
}

/* `run` surveys the environment of the command that it is given, and not of that one's children. */
static bool is_sure_to_be_found(const struct examination *exam, const struct copy *copy)
{
    const struct process *leader = trace_leader(exam->trace);
    bool is_command = leader->pid == exam->process->pid && leader->argv.count &&
                      exam->process->argv.count &&
                      text_equal(leader->argv.items[0], exam->process->argv.items[0]);
    return !copy->searched && (copy->origin == ORIGIN_SYSTEM ||
                               (is_command && fix_sources_offer(exam->facts, copy).own));
}

struct step run_fix_step(const struct examination *exam, const char *search)
{
    struct step step =
        exam_step_run_job(exam, search ? "cudatrace run --fix --search" : "cudatrace run --fix");
    texts_add_once(&step.words, search);
    texts_add(&step.words, "--");
    return step;
}

void run_fix_advise(struct finding *finding, const struct examination *exam,
                    const struct problem *problem, const struct copy *copy)
{
    const char *search = is_sure_to_be_found(exam, copy)
                             ? NULL
                             : text_or(copy->installation, path_folder(copy->path));
    if (run_fix_would_work(exam, problem, copy))
        fix_add_step(
            finding,
            "The program stopped here, and may lack more. This supplies all that it asks for:",
            run_fix_step(exam, search));
}
