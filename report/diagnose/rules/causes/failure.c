#include "report/diagnose/rules/causes/failure.h"

#include <signal.h>

#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/causes/weigh.h"
#include "report/gather/clues.h"
#include "report/knowledge/failures/results.h"
#include "report/packages/conflicts/complaint.h"
#include "tracer/toolchain/build_tools.h"

static bool is_of_build(const struct symptom *symptom)
{
    text_list command = message_quotes(text_between(symptom->message, "Command '[", "]"));
    return symptom->process->build ||
           (command.count && build_tool_of(command.items[0]) != TOOL_NONE) ||
           (symptom->known && text_equal(symptom->known->topic, "build-failed"));
}

static bool build_ended_job(const struct job_outcome *outcome)
{
    bool found = is_of_build(outcome->root) ||
                 build_tool_of(text_or(outcome->root->process->exe, "")) != TOOL_NONE;
    EACH (each, outcome->following)
        found |= is_of_build(*each);
    return found;
}

/* For a log whose traceback, if it has one, does not show which two packages are at odds. */
static const char *topic_of_complaint(const struct symptom *symptom)
{
    static const struct {
        const char *topic;
        bool may_be_typo; /* as it most likely is, where the user's own line asks for the name */
    } rows[COMPLAINT_COUNT] = {
        [COMPLAINT_NO_MODULE] = {"module-absent", false},
        [COMPLAINT_NO_IMPORT] = {"name-absent", false},
        [COMPLAINT_NO_NAME] = {"name-absent", true},
        [COMPLAINT_KEYWORD] = {"keyword-absent", true},
        [COMPLAINT_OPERATOR] = {"operator-absent", true},
        [COMPLAINT_GENERATED] = {"protobuf-generated", false},
        [COMPLAINT_BINARY] = {"numpy-binary", false},
    };
    struct complaint complaint = complaint_read(symptom->message);
    if (complaint.kind == COMPLAINT_NO_MODULE && text_has(complaint.subject, "."))
        return "name-absent";
    const struct code_frame *frame = symptom_frame(symptom);
    bool by_user = frame && frame_is_users(symptom->process, frame) &&
                   !text_starts(frame->source, "import ") && !text_starts(frame->source, "from ");
    return by_user && rows[complaint.kind].may_be_typo ? NULL : rows[complaint.kind].topic;
}

/* The user asked for that load to fail. */
static bool is_of_blocked_load(const struct symptom *symptom)
{
    EACH (load, symptom->process->loads)
        if (load->blocked && load->requested && text_has(symptom->message, load->requested))
            return true;
    return false;
}

static const char *topic_name(const struct examination *exam, const struct symptom *symptom)
{
    /* A compiler that runs as a program has no result but its exit status. */
    if (symptom->call && text_equal(symptom->call->function, symptom->call->compiler))
        return NULL;
    if (symptom->call)
        return result_meaning(symptom->call->function, symptom->call->result).topic;
    if (is_of_blocked_load(symptom))
        return NULL;
    const char *name = symptom->signal == SIGKILL ? "killed"
                       : symptom->known           ? symptom->known->topic
                       : symptom->statement       ? clue_to_topic(symptom->statement)
                                                  : NULL;
    if (symptom != exam->outcome->root)
        return name;
    if (!name && symptom->statement && complaint_is_of_pickle(symptom->statement))
        return "pickled-module";
    if (!name && exam->trace->log && symptom->kind == SYMPTOM_EXCEPTION)
        return topic_of_complaint(symptom);
    if (text_equal(name, "killed") && build_ended_job(exam->outcome))
        return "compiler-killed";
    /* An error in the user's own source needs no finding. */
    bool in_package = symptom->said && symptom->process->build && exam->outcome->following.count &&
                      text_has(texts_join(&symptom->process->argv, " "), "-packages/");
    return !name && in_package ? "compile-error" : name;
}

static struct inquiry inquiry_about(const struct examination *exam, const struct symptom *symptom,
                                    const struct topic *topic)
{
    struct inquiry inquiry = inquiry_start(exam, symptom->process, topic, symptom->message);
    inquiry.call = symptom->call ? symptom->call : inquiry.call;
    return inquiry;
}

/* A note is about something that did no harm, unless it is about the very thing that failed. */
static bool may_take_over(const struct finding *finding, const struct symptom *symptom,
                          const struct topic *topic)
{
    if (!topic_is_explained_by(topic, finding->rule->id))
        return false;
    if (finding->severity > SEVERITY_NOTE)
        return true;
    EACH (library, finding->libraries)
        if (text_has(symptom->message, path_base(*library)))
            return true;
    return finding->rule->consequence >= CONSEQUENCE_NO_GPU &&
           (text_equal(topic->finding, finding->rule->id) ||
            text_has_word("no-driver no-device driver-too-old", topic->finding));
}

/* Of those that may, the gravest. */
static struct finding *taker_find(const finding_list *known, const struct symptom *symptom,
                                  const struct topic *topic)
{
    struct finding *best = NULL;
    EACH (each, *known)
        if (may_take_over(*each, symptom, topic) &&
            (!best || (*each)->cost.fatal > best->cost.fatal ||
             ((*each)->cost.fatal == best->cost.fatal && (*each)->severity > best->severity)))
            best = *each;
    return best;
}

/* The report opens with the root's words, but not with a call's meaning or with what led to them.
 */
static struct topic_answer answer_new(struct finding *finding, const struct topic *topic,
                                      const struct symptom *symptom)
{
    evidence_list later = finding->evidence;
    finding->evidence = (evidence_list){0};
    if (symptom->call)
        finding_say(finding, "result", "%s",
                    result_describe(symptom->call->function, symptom->call->result));
    else if (symptom->effect != EFFECT_ROOT && symptom->statement)
        finding_say(finding, "said", "%s",
                    text_or(symptom->statement->known_text, symptom->message));
    EACH (line, later)
        *LIST_ADD(finding->evidence) = *line;
    if (symptom->call && !topic->causes[0])
        finding->headline = text_format(
            "%s failed: %s", symptom->call->function,
            text_or(result_meaning(symptom->call->function, symptom->call->result).meaning,
                    text_format("error %d", symptom->call->result)));
    return (struct topic_answer){topic, finding, .is_new = true};
}

/* The root first; then the lines before it, the nearest first; then the calls, whose later failures
 * follow from their first. */
static symptom_selection failure_symptoms(const struct job_outcome *outcome)
{
    symptom_selection all = {0};
    *LIST_ADD(all) = outcome->root;
    for (size_t i = outcome->leading.count; i--;)
        if (!outcome->leading.items[i]->call)
            *LIST_ADD(all) = outcome->leading.items[i];
    EACH (each, outcome->leading)
        if ((*each)->call)
            *LIST_ADD(all) = *each;
    return all;
}

static bool is_explained(const struct examination *exam, const finding_list *known)
{
    const struct symptom *root = exam->outcome->root;
    bool has_topic = topic_find(topic_name(exam, root));
    EACH (each, *known)
        if (explained_has_symptom(&(*each)->explains, root) ||
            (!has_topic && (*each)->cost.fatal && (*each)->severity == SEVERITY_ERROR))
            return true;
    return false;
}

/* A line before the root often says exactly what the root leaves open, as NCCL's warnings do. */
static bool says_more(const struct topic *topic, const struct topic *other)
{
    return !other || !other->causes[0] ||
           (other->causes[1] && topic->causes[0] && !topic->causes[1]);
}

/* A list of likely causes adds nothing where a rule has found why the fatal load failed. */
static bool has_fatal_load(const finding_list *known)
{
    EACH (each, *known)
        if ((*each)->explains.problems.count && (*each)->cost.fatal)
            return true;
    return false;
}

static struct topic_answer failure_answer(const struct examination *exam, const finding_list *known,
                                          const symptom_selection *symptoms)
{
    const struct symptom *best = NULL;
    const struct topic *best_topic = NULL;
    EACH (each, *symptoms) {
        const struct topic *topic = topic_find(topic_name(exam, *each));
        if (!topic)
            continue;
        struct finding *finding = taker_find(known, *each, topic);
        if (finding)
            return (struct topic_answer){topic, .finding = finding};
        struct inquiry inquiry = inquiry_about(exam, *each, topic);
        if ((finding = causes_prove(&inquiry)))
            return answer_new(finding, topic, *each);
        if (!topic->needs_proof && says_more(topic, best_topic)) {
            best = *each;
            best_topic = topic;
        }
    }
    if (!best || has_fatal_load(known))
        return (struct topic_answer){0};
    struct inquiry inquiry = inquiry_about(exam, best, best_topic);
    return answer_new(causes_weigh(&inquiry), best_topic, best);
}

static bool is_tried_again(const struct process *process, const struct call *failed)
{
    for (const struct call *call = failed + 1; call < process->calls.items + process->calls.count;
         call++)
        if (text_equal(call->function, failed->function) && call_succeeded(call))
            return true;
    return false;
}

/* A job that goes on without its GPU has not failed, and has lost by it all the same. In a trace
 * the rules see that from the loads, and in a log only the words show it. */
static bool cost_the_gpu(const struct examination *exam, const struct symptom *symptom,
                         const struct topic *topic)
{
    if (symptom->call)
        return symptom->call->kind == CALL_CONTEXT && !exam->explained.gpu &&
               !is_tried_again(exam->process, symptom->call) && !exam_job_used_gpu(exam);
    return !exam->process->loads.count && !exam->process->parent &&
           (text_has_word(
                "no-driver no-device stub-driver driver-mismatch driver-too-old cpu-build "
                "no-kernel-image",
                topic->finding) ||
            text_equal(topic->name, "gpu-libraries"));
}

static void loss_answer(topic_answer_list *answers, const struct examination *exam,
                        const finding_list *known)
{
    EACH (each, exam->symptoms) {
        const struct topic *topic = topic_find(topic_name(exam, *each));
        if ((*each)->effect != EFFECT_SURVIVED || !topic || !cost_the_gpu(exam, *each, topic))
            continue;
        if (taker_find(known, *each, topic))
            return;
        struct inquiry inquiry = inquiry_about(exam, *each, topic);
        struct topic_answer answer = answer_new(causes_weigh(&inquiry), topic, *each);
        answer.finding->severity = exam->outcome->root ? SEVERITY_NOTE : SEVERITY_WARNING;
        finding_say(answer.finding, "", "The program went on after that.");
        *LIST_ADD(answer.symptoms) = *each;
        *LIST_ADD(*answers) = answer;
        return;
    }
}

/* Ranks that met the same fault a moment later are in other cohorts, if they ended otherwise. */
static void fellow_ranks_add(struct finding *finding, const struct examination *exam)
{
    const struct symptom *root = exam->outcome->root;
    EACH (each, exam->outcome->following)
        if (root->known && (*each)->known == root->known && (*each)->process->rank != NOT_KNOWN &&
            !exam_holds(exam, (*each)->process))
            *LIST_ADD(finding->processes) = (*each)->process;
}

/* A child that left no trace has no examination of its own. */
static bool answers_for_root(const struct examination *exam)
{
    EACH (each, exam->symptoms)
        if (*each == exam->outcome->root)
            return true;
    return false;
}

topic_answer_list topics_answer(const struct examination *exam, const finding_list *known)
{
    topic_answer_list answers = {0};
    if (answers_for_root(exam) && !is_explained(exam, known)) {
        symptom_selection symptoms = failure_symptoms(exam->outcome);
        struct topic_answer answer = failure_answer(exam, known, &symptoms);
        if (!answer.is_new || answer.finding->severity > SEVERITY_NOTE)
            answer.symptoms = symptoms;
        if (answer.is_new)
            fellow_ranks_add(answer.finding, exam);
        if (answer.finding)
            *LIST_ADD(answers) = answer;
    }
    if (!answers.count)
        loss_answer(&answers, exam, known);
    return answers;
}
