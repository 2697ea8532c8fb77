/* One thing that a program said of its own failure. */
#ifndef REPORT_WORDS_STATEMENT_H
#define REPORT_WORDS_STATEMENT_H

#include <stdint.h>

#include "report/base/list.h"
#include "tracer/words/messages.h"

struct code_frame {
    const char *file, *function;
    int64_t line;       /* 0 if it is not known */
    const char *source; /* the line of code, where the text shows it */
};
typedef LIST(struct code_frame) frame_list; /* the outermost first */

enum statement_kind {
    STATEMENT_EXCEPTION, /* Python's, C++'s or Rust's */
    STATEMENT_MESSAGE,
    STATEMENT_SIGNAL, /* the text tells of a death by signal, as faulthandler and shells do */
};

struct statement {
    enum statement_kind kind;
    const char *type;    /* "ImportError", "c10::Error", "SIGSEGV"; NULL for a message */
    const char *message; /* without any launcher's prefix; it may have several lines */
    frame_list frames;
    int signal;
    /* A shell or a launcher tells of the signal, so it was another process that died. */
    bool of_another;
    int other_pid, other_rank; /* of that one, or -1 */

    const struct statement *inner; /* the exception that came before it in a chain, or NULL */
    bool raised_from;              /* `inner` is its declared cause, and not only its context */

    const struct message *known; /* the most telling row that `message` matches, or NULL */
    const char *known_text;      /* the line of `message` that matches it */
    /* The text itself shows that the program went on: it is a warning, or an exception that Python
     * ignored or that ended only a thread. */
    bool passing;
    /* A program does not outlive such words: they are those of a signal, of C++'s terminate(), of a
     * failed assertion or of the loader. Python's tracebacks do not show this. */
    bool last;
    bool logged;   /* a logger wrote it, so an exception was caught, if only to be raised again */
    bool formal;   /* it has the form of a compiler's or a shell's error, whatever its words */
    bool unmarked; /* nothing in it reads as a failure: see `struct said` */

    int64_t time;        /* as the reader was told it */
    int64_t line;        /* of the text, from 1: where `message` starts */
    int64_t first_line;  /* where the text of its whole chain starts */
    int64_t lines_after; /* in a log, the lines of ordinary output that follow it */
};
typedef LIST(const struct statement *) statement_list;

void statements_sort(statement_list *statements); /* by time, and then by line */

/* Replaces each of the texts in it and in its chain. */
void statement_rewrite(const struct statement *statement,
                       const char *(*rewrite)(const char *text, void *data), void *data);

/* The bytes that it holds, with its chain. */
size_t statement_size(const struct statement *statement);

/* Frees it with its chain, for a reader of long logs, which cannot keep them all. */
void statement_free(const struct statement *statement);
void code_frame_free(const struct code_frame *frame);

#endif
