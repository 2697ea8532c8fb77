/* A message or a failed call is a question, and a fact answers it. A test holds one of the topic's
 * causes against the facts. Where there are none, as for a stranger's log, most prove nothing. */
#ifndef REPORT_DIAGNOSE_RULES_CAUSES_INQUIRY_H
#define REPORT_DIAGNOSE_RULES_CAUSES_INQUIRY_H

#include "report/diagnose/rules/remedy.h"
#include "report/knowledge/failures/message_parts.h"
#include "report/knowledge/failures/topics.h"

struct inquiry {
    const struct examination *exam;
    const struct process *process; /* the one that failed */
    const struct topic *topic;
    const char *message;     /* "" for a call */
    const char *path;        /* the whole path of the file or folder that it is about, or NULL */
    const struct call *call; /* the failed one, or for a message the last of its process; or NULL */

    /* Both are empty without facts. */
    const struct system *system;
    const struct host_state *state;

    struct limits limits; /* those of the state, but for what the process recorded of its own */
};

struct inquiry inquiry_start(const struct examination *exam, const struct process *process,
                             const struct topic *topic, const char *message);

enum proof { PROOF_NONE, PROOF_FOR, PROOF_AGAINST };

/* It writes its evidence to the draft, and any remedy that is more exact than the cause's own. One
 * that proves nothing may still give a headline that is more exact than the topic's. */
typedef enum proof cause_test(const struct inquiry *inquiry, struct finding *draft);

/* Each gives the proof for a test to return. The first sets the headline, and the second says what
 * was found to be in order. */
enum proof proved(struct finding *draft, const char *format, ...) PRINTF(2);
enum proof ruled_out(struct finding *draft, const char *format, ...) PRINTF(2);

/* Whether the process's variables are on record, so that one which is absent was not set. */
bool inquiry_knows_variables(const struct inquiry *inquiry);

/* The latest value that is on record, or NULL. */
const char *inquiry_variable(const struct inquiry *inquiry, const char *name);
int inquiry_number(const struct inquiry *inquiry, const char *name, int fallback);

/* "python train.py (pid 4121)" */
const char *wording_occupant(const struct occupant *occupant);

/* The tests of each file, by their cause. */
typedef cause_test *const cause_tests[CAUSE_COUNT];
extern cause_tests build_tests, driver_tests, file_tests, gpu_memory_tests, gpu_tests, host_tests,
    library_tests, rank_tests, program_tests, tool_tests, weights_tests;

#endif
