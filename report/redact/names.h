/* Which names a redacted trace may show, and the stand-ins for all others. One name always gets the
 * same stand-in, so that whatever was equal or unequal before still is. */
#ifndef REPORT_REDACT_NAMES_H
#define REPORT_REDACT_NAMES_H

#include "report/base/list.h"
#include "report/redact/aliases.h"

/* What is known of a trace before it is rewritten. Add everything before anything is hidden. */
struct privacy {
    struct aliases aliases;
    struct map public_names; /* in lower case */
    struct map own_names;    /* the user's scripts, functions, strings and arguments */
    struct map stand_ins, addresses;
    struct map folders;   /* see paths.c */
    bool argument_raises; /* code that was given as an argument has a raise statement */
    struct map own_lines; /* messages that the user's own code wrote */
};

/* Knows the words of the format, of the table of messages, and of any machine. */
struct privacy *privacy_new(void);

void name_publish(struct privacy *privacy, const char *name);

/* An `argument` is sought in every message. Other names are often plain words, such as "train", and
 * those count only in quotes. */
void name_own(struct privacy *privacy, const char *name, bool argument);

bool name_is_public(const struct privacy *privacy, const char *name);
bool name_is_own(const struct privacy *privacy, const char *name, bool quoted);

/* "name7", or "name7_cuda": see vocabulary_subject(). */
const char *name_stand_in(struct privacy *privacy, const char *name);

/* The name itself if it is public, or made of public words and not the user's; else its stand-in.
 */
const char *name_hide(struct privacy *privacy, const char *name);

#endif
