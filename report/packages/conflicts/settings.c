/* A failure that an environment variable brought about. A value may stand in a message by chance,
 * so the code that failed must also be shown to read that variable. */
#include "report/packages/conflicts/settings.h"

#include <ctype.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/secrets.h"
#include "report/base/text.h"
#include "report/knowledge/variables.h"
#include "report/packages/conflicts/traceback.h"

enum { LONGEST_LINE = 1000, LINES_BEFORE = 6, LAST_FRAMES = 12 };

/* One exception or message, and the code that led to it. */
struct refusal {
    const struct statement *statement;
    const char *line;     /* the first of its message */
    struct party raiser;  /* unknown for a message that has no frames */
    const char *module;   /* the raiser's top one */
    const char *failing;  /* the raiser's statement */
    text_list nearby;     /* in the packages' frames, the lines up to each one's statement */
    text_list files;      /* the whole text of those frames' files */
    text_list users_text; /* the user's own files among the frames, and the job's arguments */
};

static bool texts_hold(const text_list *texts, const char *part)
{
    EACH (text, *texts)
        if (text_has(*text, part))
            return true;
    return false;
}

static bool texts_spell(const text_list *texts, const char *name)
{
    return texts_hold(texts, text_format("\"%s\"", name)) ||
           texts_hold(texts, text_format("'%s'", name));
}

static bool turns_value_down(const struct refusal *refusal)
{
    static const char *const words[] = {
        "invalid",     "unknown",       "unsupported", "unrecogni",        "not a valid",
        "not valid",   "not supported", "not in the",  "must be",          "one of",
        "not convert", "to parse",      "not parse",   "unable to import", "not found",
        "no such",     "does not exist"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcasestr(refusal->line, words[i]))
            return true;
    return text_equal(refusal->statement->type, "KeyError");
}

/* Later sentences give hints, and those name variables that are not at fault. */
static bool message_names(const struct refusal *refusal, const char *name)
{
    const char *sentence = text_between(text_between(refusal->line, "", ". "), "", "; ");
    const char *at = strchr(name, '_') ? source_find_name(sentence, name) : NULL;
    return at && !text_matches_any("*[Ss]et? *[Ss]etting?",
                                   text_slice(sentence, (size_t)(at - sentence)));
}

/* It stands in quotes, or after a colon as a word of its own. */
static bool line_quotes(const char *line, const char *value)
{
    for (const char *quote = "'\"`"; *quote; quote++)
        if (text_has(line, text_format("%c%s%c", *quote, value, *quote)))
            return true;
    const char *sought = text_format(": %s", value);
    for (const char *at = line; *value && (at = strstr(at, sought)); at++) {
        const char *after = at + strlen(sought);
        if (!*after || (strchr(",.;", *after) && !isalnum((unsigned char)after[1])))
            return true;
    }
    return false;
}

/* The value, or the one of its options that the message quotes; else NULL. */
static const char *part_quoted(const struct refusal *refusal, const char *value)
{
    if (line_quotes(refusal->line, value))
        return value;
    text_list parts = texts_split(strchr(value, '/') ? NULL : value, ",:;= ");
    EACH (part, parts)
        if (!variable_value_is_common(*part) && line_quotes(refusal->line, *part))
            return *part;
    return NULL;
}

static bool value_is_refused(const struct refusal *refusal, const struct assignment *variable,
                             const char *quoted)
{
    const char *name = variable->name;
    if (!turns_value_down(refusal))
        return false;
    if (message_names(refusal, name))
        return quoted || variable->certain;
    if (!quoted || texts_spell(&refusal->nearby, name))
        return quoted;
    bool is_read = texts_spell(&refusal->files, name) ||
                   (refusal->module && variable_is_named_for(name, refusal->module)) ||
                   (variable_is_of_proxy(name) && strcasestr(refusal->line, "proxy"));
    /* The user may have handed the package the same word, or have read the variable for it. */
    bool by_user =
        !variable->file && !variable->in_command &&
        (texts_hold(&refusal->users_text, quoted) || texts_spell(&refusal->users_text, name));
    return is_read && !by_user && !variable_value_is_common(quoted);
}

/* Some of Python's functions do not say which file they missed. */
static bool path_is_missed(const struct refusal *refusal, const struct assignment *variable)
{
    return variable->certain && text_starts(variable->value, "/") &&
           text_equal(refusal->statement->type, "FileNotFoundError") &&
           !strchr(refusal->line, '\'') && texts_spell(&refusal->nearby, variable->name) &&
           !disk_has(variable->value);
}

static bool mode_shows(const struct refusal *refusal, const struct assignment *variable)
{
    const struct python_mode *mode = python_mode_of(variable->name);
    const char *printed =
        text_format("%s: %s", text_or(refusal->statement->type, ""), refusal->line);
    return mode && refusal->failing && variable->certain && variable->value &&
           text_matches_any(mode->values, variable->value) &&
           (text_matches_any(mode->signs, printed) ||
            text_matches_any(mode->signs, refusal->failing));
}

/* A value is saved only if the job has printed it, or it is a path or a mode. */
static void variable_judge(struct setting_fault *fault, const struct refusal *refusal,
                           const struct assignment *variable)
{
    if (variable_is_managed(variable->name) || name_is_of_secret(variable->name))
        return;
    const char *value = variable->value ? text_without_secrets(variable->value) : NULL;
    const char *quoted = value ? part_quoted(refusal, value) : NULL;
    bool missed = path_is_missed(refusal, variable), by_mode = mode_shows(refusal, variable);
    if (!missed && !by_mode && !value_is_refused(refusal, variable, quoted))
        return;
    value = missed || by_mode ? value : quoted;
    /* A proxy is often set under several names, and each would take the place of the last. */
    if (!fault->names.count)
        *fault = (struct setting_fault){.value = value,
                                        .file = variable->file,
                                        .line = variable->line,
                                        .in_command = variable->in_command,
                                        .path_absent = missed,
                                        .by_mode = by_mode};
    if (text_equal(fault->value, value) || !fault->names.count)
        texts_add(&fault->names, variable->name);
}

static void frame_take(struct refusal *refusal, const struct traceback *traceback,
                       const struct owned_frame *frame)
{
    const char *text = frame_file_text(traceback, frame);
    if (frame->party.kind == PARTY_USER)
        texts_add(&refusal->users_text, text);
    if (frame->party.kind != PARTY_PACKAGE)
        return;
    texts_add(&refusal->files, text);
    for (int64_t back = 0; back <= LINES_BEFORE; back++)
        texts_add(&refusal->nearby, source_statement(text, frame->frame->line - back));
}

/* False where the user's own line failed: what that makes of a variable is the user's affair. */
static bool frames_read(struct refusal *refusal, const struct inquiry *inquiry)
{
    struct traceback traceback;
    if (!traceback_read(&traceback, inquiry, refusal->statement, NULL))
        return true;
    const struct owned_frame *raiser = traceback_last_outside(&traceback, &(struct party){0});
    if (!raiser || raiser->party.kind != PARTY_PACKAGE)
        return false;
    refusal->raiser = raiser->party;
    refusal->module = module_top(path_below(raiser->frame->file, text_or(raiser->party.site, "/")));
    refusal->failing = text_or(frame_statement(&traceback, raiser), "");
    EACH (frame, traceback.frames)
        if (raiser - frame < LAST_FRAMES || frame == traceback.frames.items)
            frame_take(refusal, &traceback, frame);
    return true;
}

struct conflict conflict_of_setting(const struct inquiry *inquiry,
                                    const struct statement *statement)
{
    const char *message = text_trim(text_or(statement->message, ""));
    struct refusal refusal = {statement,
                              text_shorten(text_between(message, "", "\n"), LONGEST_LINE),
                              .users_text = texts_joined(inquiry->argv, (text_list){0})};
    struct conflict conflict = {0};
    if (!inquiry->variables.count || statement_is_of_load(statement) ||
        !frames_read(&refusal, inquiry))
        return conflict;
    EACH (variable, inquiry->variables)
        variable_judge(&conflict.setting, &refusal, variable);
    conflict.kind = conflict.setting.names.count ? CONFLICT_SETTING : CONFLICT_NONE;
    conflict.user = refusal.raiser;
    return conflict;
}
