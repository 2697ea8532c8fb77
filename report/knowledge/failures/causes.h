/* What may lie behind a message or a failed call. report/diagnose/rules/causes/ has the tests that
 * confirm one from the facts, or rule it out. */
#ifndef REPORT_KNOWLEDGE_FAILURES_CAUSES_H
#define REPORT_KNOWLEDGE_FAILURES_CAUSES_H

#include <stdbool.h>

enum cause_id {
    CAUSE_NONE,
#define CAUSE(id, ...) CAUSE_##id,
#include "report/knowledge/failures/causes.def"
#undef CAUSE
    CAUSE_COUNT
};

/* The facts that cost time to gather, and are gathered only where a cause asks for them. */
enum question {
    ASK_GPUS = 1 << 0,
    ASK_PORT = 1 << 1,
    ASK_FOLDER = 1 << 2,
    ASK_WEIGHTS = 1 << 3,
    ASK_COMPILERS = 1 << 4,
    ASK_SCRIPT = 1 << 5,
};

struct cause {
    const char *statement; /* a clause that can stand alone */
    const char *cure;      /* whole sentences; before a command or settings, it ends with a colon */
    const char *command;   /* words joined by spaces, which are the same on every machine */
    const char *settings;  /* NAME=VALUE or NAME, to unset it, joined by spaces */
    unsigned asks;
    bool blameless; /* it is no fault of the job or its machine, and so gets only a note */
};

const struct cause *cause_at(enum cause_id id);

#endif
