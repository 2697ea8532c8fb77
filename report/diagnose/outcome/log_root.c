#include "report/diagnose/outcome/log_root.h"

#include <signal.h>

#include "report/base/text.h"
#include "report/diagnose/outcome/mentions.h"
#include "report/knowledge/exceptions.h"
#include "report/knowledge/failures/topics.h"

/* The rules are shown this many of the symptoms that lead to the root, and of those that were
 * survived. A log may have thousands. */
enum { MOST_OTHERS = 16 };

/* How surely a symptom ends its process, and how much it says of why. */
enum weight { ABORT, REMARK, KNOWN, CAUGHT, SIGNAL, UNCAUGHT };

/* The lines of ordinary output that may follow a symptom at the end of a job. Python writes what it
 * has buffered after its traceback, and a paste goes on in prose. */
static const int64_t patience[] = {
    [ABORT] = 300, [REMARK] = 5, [KNOWN] = 100, [CAUGHT] = 25, [SIGNAL] = 300, [UNCAUGHT] = 300,
};

static enum weight weight_of(const struct symptom *symptom)
{
    const struct statement *said = symptom->said;
    if (said->kind == STATEMENT_SIGNAL)
        return said->signal == SIGABRT ? ABORT : SIGNAL;
    /* Such an exception may quote its child's words, but the child's own say it better. */
    if (exception_class(symptom->type) == EXCEPTION_OF_CHILD)
        return KNOWN;
    if (said->last || symptom_reached_the_top(symptom))
        return UNCAUGHT;
    if (said->kind == STATEMENT_EXCEPTION)
        return CAUGHT;
    return symptom->known || said->frames.count ? KNOWN : REMARK;
}

static int64_t patience_for(const struct symptom *symptom)
{
    bool pasted_alone = symptom->kind == SYMPTOM_EXCEPTION && !symptom->said->frames.count;
    return symptom_role(symptom) != ROLE_CAUSE ? patience[UNCAUGHT]
           : pasted_alone                      ? patience[KNOWN]
                                               : patience[weight_of(symptom)];
}

static int64_t lines_between(const struct symptom *earlier, const struct symptom *later)
{
    return earlier->said->lines_after - (later ? later->said->lines_after : 0);
}

/* The errors at the end: each is soon followed by another of them, or by the end itself. */
static symptom_list last_episode(const symptom_list *errors)
{
    symptom_list episode = {0};
    const struct symptom *anchor = NULL;
    for (size_t i = errors->count; i--;) {
        struct symptom *error = errors->items[i];
        if (lines_between(error, anchor) > patience_for(error))
            continue;
        *LIST_ADD(episode) = error;
        if (weight_of(error) != REMARK)
            anchor = error;
    }
    LIST_SORT(episode, symptoms_compare_times);
    return episode;
}

/* A parent says in words of its own that its worker has failed. */
static bool may_report(const struct symptom *later, const struct symptom *earlier)
{
    return later->kind == SYMPTOM_EXCEPTION && exception_class(later->type) == EXCEPTION_OPEN &&
           !later->known && lines_between(earlier, later) <= patience[REMARK];
}

static bool reports_worker(const struct symptom *later, const struct symptom *earlier)
{
    return earlier->kind == SYMPTOM_EXCEPTION && later->process != earlier->process &&
           later->process->rank == earlier->process->rank && may_report(later, earlier);
}

static bool is_of_build(const struct symptom *symptom)
{
    const struct topic *topic = topic_find(symptom->known->topic);
    return symptom->frames.count || (topic && text_equal(topic->finding, "build-failed"));
}

/* Whether `later` is a failure of its own, beside which an equal one before it was passed. */
static bool supersedes(const struct symptom *later, const struct symptom *earlier, bool many)
{
    bool one_process = later->process == earlier->process && (later->process->speaker || !many);
    /* A program that repeats a message has outlived the first, but a build's later errors follow
     * from that or ran beside it. */
    bool next_try = later->kind == SYMPTOM_MESSAGE && later->known &&
                    later->known == earlier->known && !is_of_build(later);
    return one_process && (later->kind == SYMPTOM_EXCEPTION || next_try) &&
           !may_report(later, earlier) && !symptom_repeats(later, earlier);
}

/* The system may say why it sent a signal after the shell has reported it. */
static bool explains_signal(const struct symptom *later, const struct symptom *earlier)
{
    return earlier->signal == SIGKILL && later->kind == SYMPTOM_MESSAGE && later->known &&
           later->known != earlier->known;
}

/* A Python that cannot start names the step that failed, its own state, and then the reason. */
static bool explains_start(const struct symptom *later, const struct symptom *earlier)
{
    return text_starts(earlier->message, "Fatal Python error: ") && !earlier->signal &&
           later->kind == SYMPTOM_EXCEPTION && lines_between(earlier, later) <= patience[REMARK];
}

/* A build tool names the command that was killed, and then shows what its shell said of that. */
static bool echoes_build(const struct symptom *later, const struct symptom *earlier)
{
    return later->signal == SIGKILL && earlier->known &&
           text_equal(earlier->known->topic, "compiler-killed");
}

/* The first of the weightiest causes. Wrappers show that several processes share the lines. */
static struct symptom *cause_among(const symptom_list *episode)
{
    bool many = false;
    EACH (each, *episode)
        many |= symptom_role(*each) != ROLE_CAUSE;
    struct symptom *best = NULL;
    enum weight heaviest = ABORT;
    EACH (each, *episode) {
        enum weight weight = weight_of(*each);
        if (symptom_role(*each) != ROLE_CAUSE || (best && echoes_build(*each, best)))
            continue;
        if (!best || (weight > heaviest && !reports_worker(*each, best)) ||
            explains_signal(*each, best) || explains_start(*each, best) ||
            (weight == heaviest && (supersedes(*each, best, many) ||
                                    (weight == KNOWN && (*each)->known && !best->known)))) {
            best = *each;
            heaviest = weight > heaviest ? weight : heaviest;
        }
    }
    return best;
}

/* Other ranks may wait for a dead one for an hour, and other compilers go on after one has failed.
 */
static struct symptom *cause_before(const symptom_list *errors, const struct symptom *first)
{
    symptom_list earlier = {0};
    const struct symptom *last = NULL;
    for (size_t i = errors->count; i--;) {
        struct symptom *error = errors->items[i];
        if (error->time_us >= first->time_us || symptom_role(error) != ROLE_CAUSE ||
            weight_of(error) < KNOWN || (last && lines_between(error, last) > patience_for(error)))
            continue;
        last = *LIST_ADD(earlier) = error;
    }
    LIST_SORT(earlier, symptoms_compare_times);
    return cause_among(&earlier);
}

static struct symptom *first_of_role(const symptom_list *episode, enum message_role role)
{
    struct symptom *first = NULL;
    EACH (each, *episode)
        if (symptom_role(*each) == role &&
            (!first || (first->kind != SYMPTOM_EXCEPTION && (*each)->kind == SYMPTOM_EXCEPTION)))
            first = *each;
    return first;
}

/* A program may print such an error and go on. */
static bool may_be_outlived(const struct symptom *symptom)
{
    const struct statement *said = symptom->said;
    return said->lines_after > 0 && weight_of(symptom) != ABORT && weight_of(symptom) < SIGNAL &&
           (said->frames.count || said->kind == STATEMENT_MESSAGE);
}

static struct log_root root_choose(const symptom_list *errors, const symptom_list *episode)
{
    struct symptom *cause = cause_among(episode);
    struct symptom *cascade = first_of_role(episode, ROLE_CASCADE);
    struct symptom *wrapper = first_of_role(episode, ROLE_WRAPPER);
    struct symptom *sign = cascade && (cascade->known || !wrapper) ? cascade : wrapper;
    if (!sign)
        return (struct log_root){cause, .guessed = cause && may_be_outlived(cause)};
    if (cause && weight_of(cause) != REMARK)
        return (struct log_root){.root = cause};

    bool stopped = sign == cascade && !cascade->known;
    /* Launchers log remarks of their own around every failure. */
    if (cause && (cause->said->formal || !cause->said->logged) && !stopped)
        return (struct log_root){.root = cause};
    struct symptom *earlier = stopped ? NULL : cause_before(errors, episode->items[0]);
    return (struct log_root){earlier ? earlier : sign, .guessed = earlier};
}

/* Libraries print the reason for an error, perhaps as a warning, before a framework raises one. */
static bool leads_to(const struct symptom *symptom, const struct symptom *root, bool of_gpu)
{
    if (!symptom->known || symptom_role(symptom) != ROLE_CAUSE || symptom->time_us > root->time_us)
        return false;
    return (of_gpu && symptom_is_about(symptom, SUBJECT_GPU)) ||
           ((of_gpu || root->known || root->signal) && !symptom->said->passing &&
            lines_between(symptom, root) <= patience[REMARK]);
}

static void others_sort(struct log_root *found, const symptom_list *all,
                        const symptom_list *episode)
{
    struct symptom *root = found->root;
    bool of_gpu = symptom_is_about(root, SUBJECT_GPU);
    for (size_t i = all->count; i-- && found->leading.count < MOST_OTHERS;)
        if (all->items[i] != root && leads_to(all->items[i], root, of_gpu))
            *LIST_ADD(found->leading) = all->items[i];
    LIST_SORT(found->leading, symptoms_compare_times);
    EACH (each, *all)
        if (!found->beside && (*each)->process == root->process &&
            (*each)->time_us <= root->time_us && lines_between(*each, root) <= patience[REMARK] &&
            symptom_may_explain(*each, root))
            found->beside = *each;
    EACH (each, *episode) {
        bool closes = (*each)->known && each + 1 == episode->items + episode->count;
        if (*each == root || (*each)->time_us < root->time_us ||
            ((*each)->kind == SYMPTOM_MESSAGE && !(*each)->said->last && !closes))
            continue;
        bool own_death = (*each)->signal && ((*each)->signal == root->signal ||
                                             ((*each)->signal == SIGABRT && !root->signal));
        if (!own_death)
            *LIST_ADD(found->following) = *each;
        else if (!root->signal || (*each)->frames.count)
            symptom_add_crash(root, *each);
    }
}

/* The latest of each wording, so that a repeated warning does not crowd out the others. */
static symptom_list survivors_choose(const symptom_list *all)
{
    symptom_list chosen = {0};
    for (size_t i = all->count; i-- && chosen.count < MOST_OTHERS;) {
        struct symptom *symptom = all->items[i];
        bool wanted = !symptom->effect && (symptom->known || symptom->kind == SYMPTOM_EXCEPTION);
        EACH (each, chosen)
            wanted &= symptom->known ? symptom->known != (*each)->known
                                     : !text_equal(symptom->type, (*each)->type);
        if (wanted)
            *LIST_ADD(chosen) = symptom;
    }
    return chosen;
}

/* A log does not show whose lines NCCL's or a compiler's are, so the root's process is given all
 * that led to it. */
static void courses_mark(const struct courses *courses, const struct log_root *found,
                         const symptom_list *all)
{
    EACH (each, *all)
        courses_get(courses, (*each)->process)->symptoms = (symptom_list){0};
    EACH (each, found->following)
        (*each)->effect = EFFECT_FOLLOWED;
    if (found->root) {
        struct course *course = courses_get(courses, found->root->process);
        course->involved = true;
        course->last = found->root;
        EACH (each, found->leading)
            *LIST_ADD(course->symptoms) = *each;
        *LIST_ADD(course->symptoms) = found->root;
        EACH (each, course->symptoms) {
            (*each)->effect = *each == found->root ? EFFECT_ROOT : EFFECT_LED;
            (*each)->cost = (struct cost){true, found->guessed};
        }
    }
    symptom_list survivors = survivors_choose(all);
    EACH (each, survivors)
        *LIST_ADD(courses_get(courses, (*each)->process)->symptoms) = *each;
}

struct log_root log_root_find(const struct trace *trace, const struct courses *courses)
{
    symptom_list all = {0}, errors = {0};
    EACH (process, trace->processes)
        EACH (each, courses_get(courses, *process)->symptoms)
            if ((*each)->said)
                *LIST_ADD(all) = *each;
    LIST_SORT(all, symptoms_compare_times);
    EACH (each, all)
        if (!(*each)->said->passing)
            *LIST_ADD(errors) = *each;
    symptom_list episode = last_episode(&errors);
    struct log_root found = root_choose(&errors, &episode);
    if (found.root)
        others_sort(&found, &all, &episode);
    else if (errors.count)
        found.outlived = errors.items[errors.count - 1];
    courses_mark(courses, &found, &all);
    return found;
}
