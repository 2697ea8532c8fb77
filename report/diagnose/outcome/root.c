#include "report/diagnose/outcome/root.h"

#include <signal.h>

#include "report/base/text.h"
#include "report/diagnose/outcome/log_root.h"
#include "report/diagnose/outcome/mentions.h"
#include "report/diagnose/outcome/timing.h"
#include "report/knowledge/exceptions.h"

/* No job has so many generations, but a damaged trace may. */
enum { DEEPEST_GENERATION = 200 };

/* What the failure of one process comes down to. */
struct lead {
    struct symptom *symptom; /* NULL if it did not fail */
    bool guessed;
};

static struct lead lead_of(struct course *course, int depth);

/* Such an exception may quote a known message, but the child's own words say it better. */
static bool is_wrapper(const struct symptom *symptom)
{
    return symptom_role(symptom) == ROLE_WRAPPER ||
           exception_class(symptom->type) == EXCEPTION_OF_CHILD;
}

/* Less is better. A silent exit says more than a peer's complaint about it, since it came first. */
static int remoteness(const struct symptom *symptom)
{
    enum message_role role = symptom_role(symptom);
    return role == ROLE_CAUSE              ? 0
           : role == ROLE_CASCADE          ? 3
           : symptom->kind == SYMPTOM_EXIT ? 2
                                           : 1;
}

static bool is_better(const struct symptom *a, const struct symptom *b)
{
    return !b || remoteness(a) < remoteness(b) ||
           (remoteness(a) == remoteness(b) && a->time_us < b->time_us);
}

/* Programs try things out in `python -c`, which is also how multiprocessing starts its workers. */
static bool is_one_liner(const struct process *process)
{
    const text_list *argv = &process->argv;
    return argv->count > 2 && text_equal(argv->items[argv->count - 2], "-c") &&
           !text_has(argv->items[argv->count - 1], "multiprocessing");
}

/* A part of the program itself, and no tool that it runs. */
static bool is_worker(const struct course *parent, const struct process *process)
{
    return process->forked || process->rank != NOT_KNOWN ||
           (text_equal(process->exe, parent->process->exe) && !is_one_liner(process));
}

/* Of those that gave a sign of failing, the last and those that ran beside it. */
static course_list last_episode(const course_list *failed)
{
    const struct course *latest = NULL;
    course_list episode = {0};
    EACH (each, *failed)
        latest = !latest || (*each)->last->time_us > latest->last->time_us ? *each : latest;
    EACH (each, *failed)
        if (!(*each)->process->ending.known || course_end_us(*each) >= latest->process->start_us ||
            (*each)->process->rank != NOT_KNOWN)
            *LIST_ADD(episode) = *each;
    return episode;
}

/* A tool that ends well, as tee does, has only passed on the words of a child that did not. */
static course_list failed_children(const struct course *parent, int64_t until_us)
{
    course_list failed = {0}, relays = {0};
    const course_list kinds[] = {parent->children, parent->unseen};
    for (size_t i = 0; i < COUNT(kinds); i++)
        EACH (each, kinds[i]) {
            const struct process *child = (*each)->process;
            bool relay = child->ending.known && !course_failed(*each) && !is_worker(parent, child);
            course_list *list = relay ? &relays : &failed;
            if ((*each)->last && (*each)->last->time_us <= until_us)
                *LIST_ADD(*list) = *each;
        }
    return failed.count ? failed : relays;
}

static struct lead best_lead(const course_list *episode, int depth)
{
    struct lead best = {0};
    EACH (each, *episode) {
        struct lead lead = lead_of(*each, depth);
        if (lead.symptom && is_better(lead.symptom, best.symptom))
            best = lead;
    }
    return best;
}

static bool is_last_child(const struct course *parent, const course_list *episode)
{
    int64_t ended = 0;
    EACH (each, *episode)
        ended = course_end_us(*each) > ended ? course_end_us(*each) : ended;
    return !course_went_on(parent, ended);
}

enum tie { TIE_NONE, TIE_LIKELY, TIE_SURE };

/* A shell adds 128 to a signal's number, and Python gives it a minus sign. */
static bool status_was_passed_on(const struct process *parent, const struct process *child)
{
    int status = parent->ending.status, signal = child->ending.signal;
    return signal ? status == SHELL_SIGNAL_BASE + signal || status == (uint8_t)-signal
                  : status == child->ending.status;
}

/* A script may clear up after the program that failed, and then pass its status on. Programs also
 * try one-liners, and kill their own helpers, and then fail for a reason of their own. */
static enum tie tie_in_silence(const struct course *parent, const struct symptom *child, bool last)
{
    const struct process *process = child->process;
    bool failed = process->crash || ending_failed(&process->ending);
    bool cause = symptom_role(child) == ROLE_CAUSE;
    if (!last)
        return failed && cause && !process_went_on(parent->process, child->time_us) ? TIE_LIKELY
                                                                                    : TIE_NONE;
    if (!failed && !cause)
        return TIE_NONE;
    bool may_be_meant = child->said ? is_one_liner(process) : child->signal == SIGKILL;
    bool passed_on = !parent->last->said && status_was_passed_on(parent->process, process);
    return may_be_meant && !passed_on ? TIE_LIKELY : TIE_SURE;
}

/* Whether the failure of the children is why their parent ended as it did. Programs run tools to
 * see whether they work, so that takes more than the order of the two. */
static enum tie tie_between(const struct course *parent, const course_list *episode,
                            const struct symptom *child)
{
    const struct symptom *own = parent->last;
    if (own->said && child->said && symptom_repeats(own, child))
        return TIE_SURE;
    bool last = is_last_child(parent, episode);
    /* What a script prints on its way out tells less than the program that it ran. */
    if (own->kind == SYMPTOM_EXIT ||
        (own->said && own->said->unmarked && program_is_shell(parent->process->exe)))
        return tie_in_silence(parent, child, last);
    bool telling =
        remoteness(child) < remoteness(own) || (remoteness(child) == 0 && remoteness(own) == 0);
    /* Where no rank gave a cause, one's complaint of the others says more than the launcher does.
     */
    telling |= is_wrapper(own) && child->known && child->kind == SYMPTOM_EXCEPTION &&
               symptom_role(child) == ROLE_CASCADE && ending_failed(&child->process->ending);
    if (!telling)
        return TIE_NONE;
    if (is_wrapper(own))
        return last || is_worker(parent, child->process) ? TIE_SURE : TIE_LIKELY;
    if (own->known && symptom_role(own) == ROLE_CAUSE)
        return TIE_NONE;
    if (!last || (!child->said && !child->process->crash && !child->process->build))
        return TIE_NONE;
    /* A job may hang on a worker that has died, until it is interrupted. */
    if (symptom_role(own) == ROLE_CASCADE)
        return is_worker(parent, child->process) ? TIE_LIKELY : TIE_NONE;
    bool open = own->said && exception_class(own->type) == EXCEPTION_OPEN && !own->signal;
    bool weighty = is_worker(parent, child->process) || child->process->build || child->known;
    return open && weighty && timing_is_soon(child->time_us, own->time_us) ? TIE_LIKELY : TIE_NONE;
}

/* A wrapper may be about something that the process itself said before it. */
static struct symptom *own_cause(const struct course *course)
{
    struct symptom *last = course->last;
    if (!last->said || symptom_role(last) != ROLE_WRAPPER)
        return last;
    EACH (each, course->symptoms)
        if ((*each)->said && *each != last && (*each)->time_us <= last->time_us &&
            symptom_role(*each) == ROLE_CAUSE &&
            ((*each)->known || (*each)->kind != SYMPTOM_MESSAGE) && !(*each)->said->passing &&
            !course_went_on(course, (*each)->time_us))
            return *each;
    return last;
}

static struct lead lead_of(struct course *course, int depth)
{
    if (!course->last)
        return (struct lead){0};
    /* A parent that stops its children on the way out prints its exception after that. */
    int64_t until_us = symptom_role(course->last) == ROLE_CAUSE ? course->last->time_us : INT64_MAX;
    course_list failed =
        depth < DEEPEST_GENERATION ? failed_children(course, until_us) : (course_list){0};
    course_list episode = last_episode(&failed);
    struct lead child = best_lead(&episode, depth + 1);
    enum tie tie = child.symptom ? tie_between(course, &episode, child.symptom) : TIE_NONE;
    struct symptom *own = own_cause(course);
    if (!tie || (own != course->last && !is_better(child.symptom, own) &&
                 !symptom_repeats(own, child.symptom)))
        return (struct lead){.symptom = own};
    course->culprits = episode;
    child.guessed |= tie == TIE_LIKELY;
    return child;
}

static void followers_mark(struct job_outcome *outcome, struct course *course)
{
    course->involved = true;
    if (course->last != outcome->root) {
        course->last->effect = EFFECT_FOLLOWED;
        *LIST_ADD(outcome->following) = course->last;
    }
    EACH (each, course->culprits)
        followers_mark(outcome, *each);
}

static bool was_overcome(const struct call *failed, const struct process *process)
{
    for (const struct call *call = failed + 1; call < process->calls.items + process->calls.count;
         call++)
        if (call_succeeded(call) && text_equal(call->function, failed->function))
            return true;
    return false;
}

/* Libraries print the reason for an error, or return it from a call, before a framework raises one
 * in its own words. */
static bool leads_to(const struct course *course, const struct symptom *symptom,
                     const struct symptom *root)
{
    bool of_gpu = symptom_is_about(root, SUBJECT_GPU);
    bool silent = course_is_silent(course) && !symptom_crashed_elsewhere(root);
    if (symptom->call && silent)
        return !process_went_on(course->process, symptom->time_us);
    if (symptom->call)
        return of_gpu && !was_overcome(symptom->call, course->process);
    if (!symptom->known || symptom_role(symptom) != ROLE_CAUSE)
        return false;
    return (of_gpu && symptom_is_about(symptom, SUBJECT_GPU)) ||
           ((root->known || (silent && !symptom_is_old_news(symptom))) &&
            !course_went_on(course, symptom->time_us));
}

static void leaders_mark(struct job_outcome *outcome)
{
    const struct symptom *root = outcome->root;
    const struct course *course = courses_get(&outcome->courses, root->process);

    EACH (each, course->symptoms)
        if (!(*each)->effect && (*each)->time_us <= root->time_us &&
            leads_to(course, *each, root)) {
            (*each)->effect = EFFECT_LED;
            (*each)->cost = (struct cost){true, .guessed = !root->said};
            *LIST_ADD(outcome->leading) = *each;
        }
}

/* A worker may take long to end, but then the others' words bear its failure out. */
static bool root_lingered(const struct job_outcome *outcome)
{
    EACH (each, outcome->following)
        if ((*each)->said)
            return false;
    return course_lingered(courses_get(&outcome->courses, outcome->root->process), outcome->root);
}

/* A thread's exception may be why a program then gave up without a word, or hung. */
static const struct symptom *last_outlived(const struct job_outcome *outcome)
{
    const struct symptom *root = outcome->root, *last = NULL;
    if (root->kind != SYMPTOM_EXIT && symptom_role(root) != ROLE_CASCADE)
        return NULL;
    EACH (each, courses_get(&outcome->courses, root->process)->symptoms)
        if ((*each)->said && symptom_role(*each) == ROLE_CAUSE &&
            (*each)->time_us < root->time_us &&
            ((*each)->kind == SYMPTOM_EXCEPTION || (*each)->known))
            last = *each;
    return last;
}

/* It may come after the root: errors on standard output are kept only when the process ends, and so
 * have that time. */
static const struct symptom *error_beside(const struct job_outcome *outcome)
{
    const struct symptom *root = outcome->root;
    const struct course *course = courses_get(&outcome->courses, root->process);
    EACH (each, course->symptoms)
        if (symptom_may_explain(*each, root) && !symptom_is_old_news(*each) &&
            timing_is_soon((*each)->time_us, root->time_us) &&
            !course_went_on(course, (*each)->time_us))
            return *each;
    return NULL;
}

/* A script has the status of its last command, which may be `tee` or `echo done`. */
static course_list hidden_by_shell(const struct courses *courses)
{
    const struct course *top = courses->tops.count == 1 ? courses->tops.items[0] : NULL;
    if (!top || !program_is_shell(top->process->exe) || !top->process->ending.known)
        return (course_list){0};
    course_list failed = failed_children(top, INT64_MAX), episode = last_episode(&failed);
    const struct symptom *last = best_lead(&episode, 1).symptom;
    bool died = last && (last->process->crash || (last->kind == SYMPTOM_EXCEPTION &&
                                                  ending_failed(&last->process->ending)));
    return died && symptom_role(last) == ROLE_CAUSE && !is_one_liner(last->process) &&
                   is_last_child(top, &episode)
               ? episode
               : (course_list){0};
}

/* With the library alone, a process that is killed after it has spoken leaves no ending. */
static bool top_failed(const struct course *course)
{
    const struct process *process = course->process;
    return course->last && (course_failed(course) || (!process->ending.known && !process->running));
}

const struct job_outcome *outcome_find(const struct trace *trace)
{
    struct job_outcome *outcome = NEW(struct job_outcome);
    outcome->courses = courses_find(trace);
    if (trace->log) {
        struct log_root found = log_root_find(trace, &outcome->courses);
        *outcome = (struct job_outcome){.courses = outcome->courses,
                                        .root = found.root,
                                        .guessed = found.guessed,
                                        .leading = found.leading,
                                        .following = found.following,
                                        .outlived = found.outlived,
                                        .beside = found.beside};
        return outcome;
    }
    course_list failed = {0};
    EACH (top, outcome->courses.tops)
        if (!trace->predicted && top_failed(*top))
            *LIST_ADD(failed) = *top;
    /* With the library alone, the shell that ran one command after another may leave no trace. */
    if (!trace->launches.count)
        failed = last_episode(&failed);
    if (!failed.count) {
        failed = hidden_by_shell(&outcome->courses);
        outcome->hidden = failed.count;
    }
    struct lead lead = best_lead(&failed, 0);
    if (!lead.symptom)
        return outcome;
    outcome->root = lead.symptom;
    EACH (top, failed)
        followers_mark(outcome, *top);
    outcome->lingered = root_lingered(outcome);
    outcome->guessed = lead.guessed || outcome->lingered;
    outcome->outlived = last_outlived(outcome);
    lead.symptom->effect = EFFECT_ROOT;
    lead.symptom->cost = (struct cost){true, lead.guessed};
    LIST_SORT(outcome->following, symptoms_compare_times);
    leaders_mark(outcome);
    outcome->beside = error_beside(outcome);
    return outcome;
}
