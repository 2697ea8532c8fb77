/* The statement that one speaker is in the middle of, and the limits on what it holds. */
#ifndef REPORT_WORDS_DRAFT_H
#define REPORT_WORDS_DRAFT_H

#include "report/base/text.h"
#include "report/words/line.h"
#include "report/words/statement.h"

enum {
    MOST_CHAINED = 16,  /* of a longer chain, the first and the last are kept */
    MOST_FRAMES = 128,  /* of more, the outermost and the innermost */
    LONGEST_NAME = 512, /* in bytes: of a type, a file, a function or a line of code */
    LONGEST_MESSAGE = 8192,
    LONGEST_MESSAGE_LINE = 4096,
    MOST_MESSAGE_LINES = 200,
};

enum stage {
    STAGE_IDLE,
    STAGE_AWAITED, /* a traceback or an exception has been announced */
    STAGE_FRAMES,
    STAGE_MESSAGE,
    STAGE_MEMBERS, /* the members of an exception group after the first, which are passed over */
    STAGE_WHAT,    /* C++ has named the type, and its message may follow */
    STAGE_DUMP,    /* faulthandler's threads */
};

enum layout { LAYOUT_PYTHON, LAYOUT_IPYTHON, LAYOUT_RICH, LAYOUT_PYTEST };

struct draft {
    enum stage stage;
    struct statement *chain[MOST_CHAINED]; /* the innermost first */
    size_t count, at;                      /* `at` is the one that is being read */
    size_t size;                           /* the bytes that have been added */
    struct buffer message;                 /* of the one that is being read */
    size_t message_lines;

    /* The line that opened the present traceback or message. */
    size_t indent;
    enum level level;
    uint64_t loggers, origin;
    const char *lead; /* what stood before the header, in case it stands before each line */

    enum layout layout;
    bool headed, passing;
    bool nested, raised_from; /* how the next exception will join the chain */
    bool wants_source;        /* the last line was a frame */
    bool in_thread;           /* the frames of a dump are those of the thread that counts */
    size_t strays, blanks;    /* lines since the last that belonged */
    struct buffer wrapped;    /* the start of a frame that rich broke over lines */
};

struct statement *draft_current(const struct draft *draft);

/* Starts the next statement of the chain: inside the present one if `nested`, or else after it. */
struct statement *draft_add(struct draft *draft, enum statement_kind kind,
                            const struct text_line *line);

void draft_note_opening(struct draft *draft, const struct text_line *line);
void draft_add_frame(struct draft *draft, const struct parts *parts);
void draft_add_source(struct draft *draft, const char *source);
void draft_drop_frames(struct draft *draft);
void draft_start_message(struct draft *draft, struct span text, const struct text_line *line);
void draft_extend_message(struct draft *draft, const struct text_line *line);

/* Goes back out to the outermost exception, whose message held the others. */
void draft_leave_nest(struct draft *draft);

/* Gives the statement, or NULL if there is none, and leaves the draft idle. */
struct statement *draft_finish(struct draft *draft);

#endif
