#include "report/diagnose/outcome/course.h"

#include <signal.h>
#include <stdio.h>

#include "report/base/text.h"
#include "report/diagnose/outcome/mentions.h"
#include "report/diagnose/outcome/timing.h"

enum { PYTHON_UNCAUGHT_STATUS = 1 };

int64_t course_end_us(const struct course *course)
{
    return course->process->start_us + course->process->latest / 1000;
}

bool course_failed(const struct course *course)
{
    return course->process->crash || ending_failed(&course->process->ending);
}

bool course_is_silent(const struct course *course)
{
    const struct symptom *last = course->last;
    return last && !last->said && !course->culprits.count && !course->process->replaced &&
           last->signal != SIGKILL && symptom_role(last) != ROLE_CASCADE;
}

bool process_went_on(const struct process *process, int64_t time_us)
{
    int64_t time = (time_us - process->start_us) * 1000;
    for (size_t i = process->calls.count; i-- && process->calls.items[i].start > time;)
        if (!process->calls.items[i].result)
            return true;
    return timing_went_on(process, time);
}

bool course_went_on(const struct course *course, int64_t time_us)
{
    size_t children = course->children.count;
    return (children && course->children.items[children - 1]->process->start_us > time_us) ||
           process_went_on(course->process, time_us);
}

/* Such a traceback reaches out to where Python began, as that of an uncaught exception does. Exit
 * handlers may do anything after it. */
bool symptom_reached_the_top(const struct symptom *symptom)
{
    const frame_list *frames = &symptom->said->frames;
    return frames->count && !symptom->said->logged &&
           (text_equal(frames->items[0].function, "<module>") ||
            frame_is_pythons(&frames->items[0]));
}

static bool ended_as_if_uncaught(const struct symptom *symptom)
{
    return symptom->process->ending.status == PYTHON_UNCAUGHT_STATUS &&
           symptom_reached_the_top(symptom);
}

static bool was_uncaught(const struct symptom *symptom)
{
    return ended_as_if_uncaught(symptom) && !symptom->process->called_exit;
}

bool symptom_is_old_news(const struct symptom *symptom)
{
    const struct process *process = symptom->process;
    return symptom->said && !process->build && symptom->said->time < process->wrote_on;
}

bool symptom_may_explain(const struct symptom *message, const struct symptom *exception)
{
    bool open = symptom_role(exception) == (exception->known ? ROLE_WRAPPER : ROLE_CAUSE);
    return exception->kind == SYMPTOM_EXCEPTION && open && !exception->said->logged &&
           message->kind == SYMPTOM_MESSAGE && symptom_role(message) == ROLE_CAUSE &&
           !message->said->passing && !symptom_repeats(message, exception);
}

bool course_lingered(const struct course *course, const struct symptom *words)
{
    return words->said && !words->said->last && !words->known && !was_uncaught(words) &&
           !timing_is_at_once(words->time_us, course_end_us(course));
}

static bool may_be_last(const struct course *course, const struct symptom *symptom)
{
    if (!symptom->said || symptom->said->passing || course->process->replaced)
        return false;
    /* The death of a child is in its own course. */
    if (symptom->said->of_another && (course->children.count || course->unseen.count))
        return false;
    if (symptom->said->last || was_uncaught(symptom))
        return true;
    if (symptom_is_old_news(symptom))
        return false;
    return ended_as_if_uncaught(symptom) ||
           !(symptom->kind == SYMPTOM_MESSAGE ? course_went_on(course, symptom->time_us)
                                              : process_went_on(course->process, symptom->time_us));
}

/* An exception says more than the lines that are printed while it is handled or after it, and a
 * known message more than any other. Tasks that nobody awaited tell of theirs after the uncaught.
 */
static int weight_of(const struct symptom *words)
{
    if (words->kind == SYMPTOM_EXCEPTION)
        return 2 + was_uncaught(words);
    return words->kind == SYMPTOM_MESSAGE && words->said->last ? 2 : words->known != NULL;
}

/* Of equals the last counts, but a compiler's later errors follow from its first. */
static struct symptom *last_words_of(const struct course *course)
{
    struct symptom *best = NULL;
    int best_weight = -1;
    EACH (each, course->symptoms) {
        int weight = weight_of(*each);
        bool compiles =
            course->process->build || ((*each)->kind == SYMPTOM_MESSAGE && (*each)->frames.count);
        bool beats = weight > best_weight || (weight == best_weight && !compiles);
        if (beats && may_be_last(course, *each)) {
            best = *each;
            best_weight = weight;
        }
    }
    return best;
}

/* A program that gives up says why and then aborts. A Python that has printed an uncaught exception
 * may crash as it ends. Any other death is news of its own. */
static bool words_explain_signal(const struct course *course, const struct symptom *words,
                                 const struct symptom *death)
{
    if (words->kind == SYMPTOM_SIGNAL || symptom_role(words) != ROLE_CAUSE)
        return false;
    if (death->signal == SIGABRT || symptom_role(death) == ROLE_CASCADE)
        return timing_is_soon(words->time_us, death->time_us);
    return words->kind == SYMPTOM_EXCEPTION && symptom_reached_the_top(words) &&
           !death->frames.count && course->process->crash &&
           timing_is_soon(words->time_us, death->time_us);
}

static struct symptom *last_symptom_of(const struct course *course)
{
    struct symptom *words = last_words_of(course);
    struct symptom *death =
        course_failed(course) ? course->symptoms.items[course->symptoms.count - 1] : NULL;
    if (!death || !words)
        return death ? death : words;
    if (death->kind == SYMPTOM_EXIT)
        return words;
    if (words->kind == SYMPTOM_EXCEPTION && death->signal == SIGINT)
        return symptom_role(words) == ROLE_CASCADE ? words : death;
    if (words->kind == SYMPTOM_SIGNAL && !death->frames.count) {
        death->frames = words->frames;
        symptom_add_crash(death, death);
    }
    if (!words_explain_signal(course, words, death))
        return death;
    if (death->signal == SIGABRT)
        symptom_add_crash(words, death);
    return words;
}

static const char *address_key(char (*key)[32], const struct process *process)
{
    snprintf(*key, sizeof *key, "%p", (const void *)process);
    return *key;
}

struct course *courses_get(const struct courses *courses, const struct process *process)
{
    char key[32];
    return map_get(&courses->by_process, address_key(&key, process));
}

static struct map_entry *pid_entry(struct map *by_pid, const struct process *process, int pid)
{
    char *key = text_format("%d %s", pid, text_or(process->host, ""));
    struct map_entry *entry = map_put(by_pid, key);
    memory_free(key);
    return entry;
}

/* A process whose parent left no trace was started by the user, or by a part of the job that was
 * not seen. With `run` that is known. */
static bool stands_alone(const struct trace *trace, const struct course *course,
                         const struct course *leader)
{
    const struct process *process = course->process;
    if (!leader || process->launched || trace->launches.count)
        return !leader || process->launched;
    return process->rank != NOT_KNOWN || process->ppid == leader->process->ppid ||
           !text_equal(process->host, leader->process->host) ||
           (leader->process->ending.known && process->start_us > course_end_us(leader));
}

/* An exec goes on with the course of the image before it, whose children stay. */
static const struct process *last_image(const struct process *process)
{
    while (process->successor)
        process = process->successor;
    return process;
}

/* A child that loads nothing and says nothing leaves no trace, so only its parent saw it killed. */
static void unseen_children_add(struct course *parent, struct courses *courses)
{
    const struct process *witness = parent->process;
    char key[32];
    EACH (child, witness->killed_children) {
        if (child->image || child->signal != SIGKILL)
            continue;
        struct process *process = NEW(struct process);
        *process = (struct process){witness->host,
                                    .environment = witness->environment,
                                    .pid = child->pid,
                                    .ppid = witness->pid,
                                    .uid = witness->uid,
                                    .rank = witness->rank,
                                    .start_us = witness->start_us,
                                    .latest = child->time,
                                    .ending = {true, .signal = SIGKILL},
                                    .facts = witness->facts};
        struct course *course = *LIST_ADD(parent->unseen) = NEW(struct course);
        *course = (struct course){process, symptoms_find(process), .parent = parent};
        course->last = course->symptoms.items[0];
        map_put(&courses->by_process, address_key(&key, process))->value = course;
    }
}

struct courses courses_find(const struct trace *trace)
{
    struct courses courses = {0};
    struct map by_pid = {0};
    course_list all = {0};
    char key[32];
    EACH (each, trace->processes) {
        if (courses_get(&courses, *each))
            continue;
        struct course *course = *LIST_ADD(all) = NEW(struct course);
        course->process = last_image(*each);
        map_put(&courses.by_process, address_key(&key, *each))->value = course;
        for (const struct process *image = (*each)->successor; image; image = image->successor)
            map_put(&courses.by_process, address_key(&key, image))->value = course;
        struct course *leader = courses.tops.count ? courses.tops.items[0] : NULL;
        course->parent =
            course->process->launched ? NULL : pid_entry(&by_pid, *each, (*each)->ppid)->value;
        if (!course->parent && !stands_alone(trace, course, leader))
            course->parent = leader;
        course_list *siblings = course->parent ? &course->parent->children : &courses.tops;
        *LIST_ADD(*siblings) = course;
        pid_entry(&by_pid, *each, (*each)->pid)->value = course;
    }
    EACH (course, all) {
        unseen_children_add(*course, &courses);
        (*course)->symptoms = symptoms_find((*course)->process);
        (*course)->last = last_symptom_of(*course);
    }
    return courses;
}
