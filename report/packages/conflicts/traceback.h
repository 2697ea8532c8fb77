/* One exception, with an owner for each frame. */
#ifndef REPORT_PACKAGES_CONFLICTS_TRACEBACK_H
#define REPORT_PACKAGES_CONFLICTS_TRACEBACK_H

#include "report/packages/conflicts/complaint.h"
#include "report/packages/conflicts/inquiry.h"
#include "report/packages/conflicts/source.h"

struct owned_frame {
    const struct code_frame *frame;
    struct party party;
};

struct traceback {
    const struct inquiry *inquiry;
    const struct statement *statement;
    struct complaint complaint;
    /* The outermost first, from the program's start, and without the frames of Python's importer.
     * Never empty. */
    LIST(struct owned_frame) frames;
};

/* `outer` is the exception that this one led to, or NULL. False if it has no frames. */
bool traceback_read(struct traceback *traceback, const struct inquiry *inquiry,
                    const struct statement *statement, const struct traceback *outer);

bool traceback_is_of_type(const struct traceback *traceback, const char *types);

/* Whether the message is the loader's, which speaks of versions and has packages' names in it. */
bool statement_is_of_load(const struct statement *statement);

const struct owned_frame *traceback_last(const struct traceback *traceback);

/* The frame that asked for a name: the last, but for those that only look names up. */
const struct owned_frame *traceback_asker(const struct traceback *traceback);

/* The last frame that is neither Python's nor that party's, or NULL. */
const struct owned_frame *traceback_last_outside(const struct traceback *traceback,
                                                 const struct party *party);

/* Whether a package was being imported, so that no argument of the user's had a part in it. */
bool traceback_is_in_import(const struct traceback *traceback);

bool frame_is_import(const struct owned_frame *frame);

/* The frame's file, and the statement that it was at. NULL where they cannot be had. */
const char *frame_file_text(const struct traceback *traceback, const struct owned_frame *frame);
const char *frame_statement(const struct traceback *traceback, const struct owned_frame *frame);

/* A conflict in which that frame's owner is the user. */
struct conflict conflict_at(enum conflict_kind kind, const struct owned_frame *frame,
                            struct party provider, const char *name);

#endif
