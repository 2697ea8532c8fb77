/* The lines with which a statement starts, whoever writes them and whatever they are about. */
#ifndef REPORT_WORDS_FORMS_H
#define REPORT_WORDS_FORMS_H

#include "report/words/line.h"

enum form_kind {
    FORM_HEADER,     /* of a traceback; %m is what stands before it */
    FORM_TEST,       /* pytest's heading of a failure */
    FORM_FRAME,      /* a frame of a traceback whose header may be lost */
    FORM_TEST_FRAME, /* the same, as pytest writes it */
    FORM_CAUSE,      /* the two sentences that join a chain */
    FORM_CONTEXT,
    FORM_IGNORED, /* the traceback that follows did not end the program */
    FORM_WARNING,
    FORM_DUMP,      /* faulthandler's */
    FORM_TERMINATE, /* C++'s */
    FORM_PANIC,     /* Rust's */
    FORM_SIGNAL,    /* a process tells of its own */
    FORM_DEATH,     /* it tells of another's */
    FORM_LAST,      /* a message that a program does not outlive */
    FORM_LAUNCHER,  /* a message of what runs the program, which is no part of the program's own */
    FORM_BREAK,     /* no statement, but the end of one: a prompt, or a fence in Markdown */
    FORM_EXCEPTION, /* the last line of a traceback, alone */
    FORM_ERROR,     /* a message that may be a part of a longer one, as a compiler's is */
};

struct form {
    enum form_kind kind;
    const char *shape; /* see shape.h; its longest literal has five letters or more */
};

/* Of several that fit a line, the earlier counts. */
extern const struct form forms[];
extern const size_t form_count;

/* Whether the line's body has that form. If so, it is noted in the line. */
bool form_try(const struct form *form, struct text_line *line);

/* Reads "pkg.SomeError: message". Only with `any_name` may the type be other than Python's custom
 * has it, which suits a line that follows a traceback's frames. */
bool exception_line_read(const char *text, bool any_name, struct parts *parts);

#endif
