#include "tracer/words/signs.h"

#include <string.h>

/* A list is one string, each item ending with a zero byte, so that it needs no relocation. */
#define EACH_ITEM(list) for (const char *item = (list); *item; item = strchr(item, '\0') + 1)

static const struct {
    enum opening opening;
    char key[44];
    char start[24]; /* where the line has this before the key, the report's own words begin there */
} openings[] = {
    {OPENS_GROUP, "Exception Group Traceback (most recent", "  + Exception"},
    {OPENS_TRACEBACK, "Traceback (most recent call last)", "╭"},
    {OPENS_LINK, "During handling of the above exception", ""},
    {OPENS_LINK, "The above exception was the direct cause", ""},
    {OPENS_DUMP, "Fatal Python error: ", ""},
    {OPENS_TERMINATE, "terminate called ", ""},
    {OPENS_TERMINATE, "terminating due to uncaught exception", "libc++abi"},
    {OPENS_PANIC, " panicked at ", "thread '"},
    {OPENS_SYNTAX, "SyntaxError", ""},
    {OPENS_SYNTAX, "IndentationError", ""},
    {OPENS_SYNTAX, "inconsistent use of tabs", "TabError"},
};

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool starts_with_any(const char *text, const char *list)
{
    EACH_ITEM (list)
        if (starts(text, item))
            return true;
    return false;
}

static const char *find_any(const char *text, const char *list)
{
    EACH_ITEM (list) {
        const char *found = strstr(text, item);
        if (found)
            return found + strlen(item);
    }
    return NULL;
}

void signs_add_openings(struct sieve *sieve)
{
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        sieve_add(sieve, openings[i].key);
}

enum opening sign_opening(const char *line, size_t *prefix)
{
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        const char *key = strstr(line, openings[i].key);
        if (!key)
            continue;
        const char *start = *openings[i].start ? strstr(line, openings[i].start) : NULL;
        /* IPython puts the exception's type first, and no colon last. */
        if (!start && openings[i].opening == OPENS_TRACEBACK && !strchr(key, ':'))
            start = line;
        *prefix = (size_t)((start && start < key ? start : key) - line);
        return openings[i].opening;
    }
    return OPENS_NOTHING;
}

bool sign_leads_in(const char *line)
{
    const char *end = strchr(line, '\0');
    return find_any(line, "Exception ignored \0Exception in thread \0Error in atexit\0"
                          "Error in sys.excepthook\0Original exception was:\0"
                          "Error processing line \0--- Logging error ---\0"
                          "Exception in callback \0exception was never retrieved\0") ||
           (strstr(line, "Process ") && end - line > 2 && end[-2] == ':');
}

bool sign_is_blank(const char *body)
{
    return !body[strspn(body, " \t\n")];
}

/* A class's name has letters of both cases, or else a module: socket.gaierror. */
bool sign_is_exception(const char *body)
{
    bool upper = false, lower = false, dotted = false;
    const char *at = body;
    for (; *at && *at != ':' && *at != '\n'; at++) {
        bool is_upper = *at >= 'A' && *at <= 'Z', is_lower = *at >= 'a' && *at <= 'z';
        if (!is_upper && !is_lower && !(*at & 0x80) && !strchr("0123456789_.<>", *at))
            return false;
        upper |= is_upper;
        lower |= is_lower;
        dotted |= *at == '.' && at > body && at[1] >= 'A';
    }
    return (upper && lower) || (dotted && (upper || lower));
}

bool sign_names_frame(const char *body)
{
    return starts_with_any(body + strspn(body, " >"), "File \0Cell In\0<ipython-\0│\0") ||
           (*body == '/' && strstr(body, " in "));
}

bool sign_is_among_frames(const char *body)
{
    return sign_is_blank(body) || sign_names_frame(body) ||
           starts_with_any(body, "   \0  [Previous line \0  ...\0\t\0->\0-->\0--->\0---->\0╰\0");
}

/* rich and loguru can show the values of a frame's variables. */
bool sign_shows_variables(const char *body)
{
    const char *text = body + strspn(body, " ");
    return starts_with_any(body, "│ ╭\0│ │\0│ ╰\0") ||
           (text > body && starts_with_any(text, "│\0└\0"));
}

bool sign_is_of_dump(const char *body)
{
    return sign_is_blank(body) || (sign_is_exception(body) && strstr(body, "Error: ")) ||
           starts_with_any(body, "  File \0  <\0  ...\0  Garbage-collecting\0  Binary file \0"
                                 "<Cannot show \0Thread 0x\0Current thread\0Stack (most recent\0"
                                 "Extension modules: \0Python runtime state: \0");
}

bool sign_has_log_level(const char *text)
{
    return find_any(text, "ERROR\0CRITICAL\0FATAL\0WARNING\0");
}

bool sign_is_routine(const char *line)
{
    return *line == ' ' || find_any(line, "INFO\0DEBUG\0");
}

/* Abseil and glog give the level in one letter: "F0131 12:00:00.0 7 a.cc:9] ", or in TensorFlow's
 * own form "12:00:00.0: F a.cc:9] ". */
static bool is_logged_as_fatal(const char *line)
{
    bool dated = *line == 'F' && strspn(line + 1, "0123456789") >= strlen("0131");
    return (dated || strstr(line, ": F ")) && strstr(line, "] ");
}

/* Standard output holds a job's results, among them "error: 0.03", so more is asked of it. */
bool sign_looks_like_error(const char *line, int descriptor)
{
    const char *rest = find_any(line, "error: \0Error: \0error   : \0error[\0error #\0ERROR\0"
                                      "Exception: \0FATAL\0fatal: \0fatal   : \0FAILED: \0"
                                      "undefined reference to \0");
    if (strstr(line, "] [E] ")) /* TensorRT's level */
        return true;
    if (descriptor == 1)
        return rest && !strchr("0123456789-.", rest[strspn(rest, " ")]);
    return rest || is_logged_as_fatal(line) ||
           find_any(line, "fatal\0Fatal\0failed\0Failed\0cannot \0Cannot \0No such file\0"
                          "not found\0Permission denied\0Assertion\0Killed\0"
                          "Segmentation fault\0Aborted\0Bus error\0Illegal instruction\0");
}
