#include "report/words/lexicon.h"

#include <string.h>

#include "report/words/finder.h"
#include "report/words/forms.h"

/* The keys are those of the messages, then those of the forms, then these. A logger's level makes a
 * statement of any line, and glog gives the level as one letter, beside a file of C++. */
static const char *const level_keys[] = {
    "ERROR", "CRITICAL", "FATAL", ".cpp:", ".cc:1", ".cc:2", ".cc:3",
    ".cc:4", ".cc:5",    ".cc:6", ".cc:7", ".cc:8", ".cc:9", "] [E] ",
};

struct lexicon {
    struct finder *finder;
    const index_list *found;
};

struct lexicon *lexicon_new(void)
{
    span_list keys = {0};
    for (size_t i = 0; i < message_count; i++) {
        struct span fragment = span_of(messages[i].fragment), also = span_of(messages[i].also);
        *LIST_ADD(keys) = also.length > fragment.length ? also : fragment;
    }
    for (size_t i = 0; i < form_count; i++)
        *LIST_ADD(keys) = shape_longest_literal(forms[i].shape);
    for (size_t i = 0; i < COUNT(level_keys); i++)
        *LIST_ADD(keys) = span_of(level_keys[i]);
    struct lexicon *lexicon = NEW(struct lexicon);
    lexicon->finder = finder_new(&keys);
    return lexicon;
}

static bool row_matches(const struct message *row, struct span text)
{
    return memmem(text.start, text.length, row->fragment, strlen(row->fragment)) &&
           (!row->also || memmem(text.start, text.length, row->also, strlen(row->also)));
}

static enum promise promise_of(size_t key, struct span text)
{
    if (key < message_count)
        return messages[key].role != ROLE_NOISE && row_matches(&messages[key], text)
                   ? PROMISE_ERROR
                   : PROMISE_NOTHING;
    if (key >= message_count + form_count)
        return PROMISE_DETAIL;
    enum form_kind kind = forms[key - message_count].kind;
    return kind == FORM_HEADER || kind == FORM_FRAME || kind == FORM_WARNING ? PROMISE_DETAIL
                                                                             : PROMISE_ERROR;
}

enum promise lexicon_scan(struct lexicon *lexicon, const char *text, size_t length)
{
    lexicon->found = finder_search(lexicon->finder, text, length);
    enum promise most = PROMISE_NOTHING;
    EACH (key, *lexicon->found) {
        enum promise promise = promise_of(*key, (struct span){text, length});
        most = promise > most ? promise : most;
    }
    return most;
}

static int role_worth(const struct message *message)
{
    static const int worth[] = {
        [ROLE_NOISE] = 1, [ROLE_WRAPPER] = 2, [ROLE_CASCADE] = 3, [ROLE_CAUSE] = 4};
    return message ? worth[message->role] : 0;
}

bool message_tells_more(const struct message *a, const struct message *b)
{
    return role_worth(a) != role_worth(b) ? role_worth(a) > role_worth(b) : a && a < b;
}

/* Noise often quotes the words of a cause, so within one line it outweighs them. */
static void row_try(const struct message *row, struct text_line *line)
{
    bool is_noise = line->known && line->known->role == ROLE_NOISE;
    if (!is_noise && (row->role == ROLE_NOISE || message_tells_more(row, line->known)) &&
        row_matches(row, span_of(line->whole)))
        line->known = row;
}

/* The first key found that is `from` or later; SIZE_MAX if there is none. */
static size_t key_next(const index_list *found, size_t from)
{
    size_t next = SIZE_MAX;
    EACH (key, *found)
        if (*key >= from && *key < next)
            next = *key;
    return next;
}

void lexicon_classify(const struct lexicon *lexicon, struct text_line *line)
{
    EACH (key, *lexicon->found)
        if (*key < message_count)
            row_try(&messages[*key], line);
    line->form = NULL;
    size_t key = key_next(lexicon->found, message_count);
    while (key < message_count + form_count && !form_try(&forms[key - message_count], line))
        key = key_next(lexicon->found, key + 1);
}
