/* What went wrong in a process, other than a load: what it said, a call that failed, and how it
 * died. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_SYMPTOM_H
#define REPORT_DIAGNOSE_SYMPTOMS_SYMPTOM_H

#include "report/diagnose/symptoms/cost.h"
#include "report/trace/trace.h"

enum symptom_kind {
    SYMPTOM_EXCEPTION,
    SYMPTOM_SIGNAL,
    SYMPTOM_MESSAGE,
    SYMPTOM_EXIT, /* with an error, whatever it said before */
    SYMPTOM_CALL, /* of a GPU library */
};
extern const char *const symptom_kind_names[];

enum effect {
    EFFECT_SURVIVED, /* the job got past it */
    EFFECT_FOLLOWED, /* it ended a process after the root had */
    EFFECT_LED,      /* it came before the root, in its process, and is a part of that failure */
    EFFECT_ROOT,
};

struct symptom {
    enum symptom_kind kind;
    const struct process *process;
    int64_t time_us; /* since 1970 */

    /* Of a chain of exceptions, `said` is the last and `statement` the one that tells most. The
     * members below are that one's. Both are NULL where nothing was said. */
    const struct statement *said, *statement;
    const char *type, *message;
    frame_list frames;
    const struct message *known;

    int signal;
    const char *library; /* in which it crashed */
    const struct call *call;

    /* The owner of that library, or else of the innermost frame outside Python's own library. */
    const struct package *package;

    /* outcome/ fills these in. */
    enum effect effect;
    struct cost cost;
};
typedef LIST(struct symptom *) symptom_list;

/* In their order. Noise is left out. */
symptom_list symptoms_find(const struct process *process);

int symptoms_compare_times(const void *a, const void *b); /* for sorting a list of them */

/* Sets what a crash adds to the words that the process said just before it. */
void symptom_add_crash(struct symptom *symptom, const struct symptom *crash);

/* Its type and the start of its message, for use in a sentence. */
const char *symptom_quote(const struct symptom *symptom);

enum message_role symptom_role(const struct symptom *symptom);

/* Whether the file is Python's own, and neither a package's nor the user's. */
bool frame_is_pythons(const struct code_frame *frame);

/* The innermost frame that is not, or NULL. */
const struct code_frame *symptom_frame(const struct symptom *symptom);

/* Whether the frame is in a file of the user's, and not of an installed package. */
bool frame_is_users(const struct process *process, const struct code_frame *frame);

#endif
