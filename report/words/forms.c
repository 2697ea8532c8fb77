#include "report/words/forms.h"

#include <ctype.h>
#include <string.h>

#include "report/base/memory.h"
#include "report/words/signals.h"

const struct form forms[] = {
    {FORM_HEADER, "%mTraceback (most recent call last)"},
    {FORM_TEST, "_____%* ___"},
    {FORM_FRAME, "File \"%f\", line %n"},
    {FORM_TEST_FRAME, "%w:%n: in %w%$"},
    {FORM_CAUSE, "%*The above exception was the direct cause of the following exception"},
    {FORM_CONTEXT, "%*During handling of the above exception, another exception occurred"},
    {FORM_IGNORED, "Exception ignored "},
    {FORM_IGNORED, "Exception in thread "},
    {FORM_IGNORED, "Exception in callback "},
    {FORM_IGNORED, "Error in atexit._run_exitfuncs"},
    {FORM_IGNORED, "Error processing line %d of "},
    {FORM_IGNORED, "--- Logging error ---"},
    {FORM_IGNORED, "%* exception was never retrieved"},
    {FORM_WARNING, "%f:%n: %FWarning:%_%m"},

    {FORM_EXCEPTION, "%*Error"},
    {FORM_EXCEPTION, "%*Exception"},
    {FORM_EXCEPTION, "%*RemoteTraceback"},
    {FORM_EXCEPTION, "KeyboardInterrupt"},

    {FORM_DUMP, "%*Fatal Python error: %s"},
    {FORM_TERMINATE, "%*terminate called after throwing an instance of '%F'"},
    {FORM_TERMINATE, "%* uncaught exception of type %F: %m"},
    {FORM_PANIC, "thread '%* panicked at '%m', %f:%n:%d%$"},
    {FORM_PANIC, "thread '%* panicked at %f:%n:%d:%$"},

    /* absl and Ray, Open MPI, UCX and Go */
    {FORM_SIGNAL, "*** %s received "},
    {FORM_SIGNAL, "[%w] Signal: %s"},
    {FORM_SIGNAL, "%*] Caught signal %s"},
    {FORM_SIGNAL, "%s: segmentation violation%$"},
    {FORM_SIGNAL, "%s: illegal instruction%$"},

    /* bash, zsh and fish, then the launchers */
    {FORM_DEATH, "%*: line %d: %_%p %s"},
    {FORM_DEATH, "[%d]%_%p %s (core dumped)"},
    {FORM_DEATH, "%s (core dumped)"},
    {FORM_DEATH, "Killed%$"},
    {FORM_DEATH, "Aborted%$"},
    {FORM_DEATH, "Terminated%$"},
    {FORM_DEATH, "Bus error%$"},
    {FORM_DEATH, "Segmentation fault%$"},
    {FORM_DEATH, "Illegal instruction%$"},
    {FORM_DEATH, "Floating point exception%$"},
    {FORM_DEATH, "fish: %* terminated by signal %s"},
    {FORM_DEATH, "%w *** [%*] %s"}, /* make */
    {FORM_DEATH, "Command terminated by signal %s"},
    {FORM_DEATH, "%*failed (exitcode: -%s) local_rank: %r (pid: %p)"},
    {FORM_DEATH, "%*] exits with return code = -%s"},
    {FORM_DEATH, "srun: error: %w task %r: %s"},
    {FORM_DEATH, "srun: error: %w tasks %w %s"},
    {FORM_DEATH, "%* noticed that process rank %r with PID %* exited on signal %s"},

    {FORM_LAST, "%*: error while loading shared libraries: "},
    {FORM_LAST, "%*: symbol lookup error: "},
    {FORM_LAST, "%*: relocation error: "},
    {FORM_LAST, "%w %w version `%*' not found (required by "},
    {FORM_LAST, "Inconsistency detected by ld.so: "},
    {FORM_LAST, "%w %f:%n: %F: Assertion `%*' failed."},
    {FORM_LAST, "%*Fatal Python error: "},
    {FORM_LAST, "Fatal glibc error: "},
    {FORM_LAST, "terminate called "},
    {FORM_LAST, "*** %* ***: terminated"},
    {FORM_LAST, "double free or corruption"},
    {FORM_LAST, "free(): "},
    {FORM_LAST, "malloc(): "},
    {FORM_LAST, "munmap_chunk(): "},
    {FORM_LAST, "corrupted size vs. prev_size"},
    {FORM_LAST, "LLVM ERROR: "},
    {FORM_LAST, "panic: "},

    {FORM_LAUNCHER, "srun: error: "},
    {FORM_LAUNCHER, "slurmstepd%* error: "},
    {FORM_LAUNCHER, "%*: command not found%$"},
    {FORM_LAUNCHER, "%w %d: %w not found%$"},
    {FORM_LAUNCHER, "%w can't open file '"},
    {FORM_LAUNCHER, "%*: Error response from daemon: "},
    {FORM_BREAK, "srun: "},

    /* gcc and clang, nvcc and its tools, the linkers, rustc, CMake, and programs at large */
    {FORM_ERROR, "%f:%n:%d: error: "},
    {FORM_ERROR, "%f:%n:%d: fatal error: "},
    {FORM_ERROR, "%f(%n): error"},
    {FORM_ERROR, "%f(%n): catastrophic error"},
    {FORM_ERROR, "%w error: "},
    {FORM_ERROR, "%w error loading "},
    {FORM_ERROR, "%w fatal error: "},
    {FORM_ERROR, "%w internal compiler error: "},
    {FORM_ERROR, "%w fatal %_: "},
    {FORM_ERROR, "%w error %_: "},
    {FORM_ERROR, "ptxas %*; error %_: "},
    {FORM_ERROR, "ptxas %*; fatal %_: "},
    {FORM_ERROR, "%*ld: cannot find "},
    {FORM_ERROR, "%*: undefined reference to "},
    {FORM_ERROR, "%*: multiple definition of "},
    {FORM_ERROR, "%w No module named "},
    {FORM_ERROR, "error[E%d]: "},
    {FORM_ERROR, "CMake Error"},
    {FORM_ERROR, "error: "},
    {FORM_ERROR, "Error: "},
    {FORM_ERROR, "fatal: "},
    {FORM_ERROR, "fatal error: "},
};
const size_t form_count = COUNT(forms);

static bool span_ends(struct span span, const char *end)
{
    size_t length = strlen(end);
    return span.length >= length && memcmp(span.start + span.length - length, end, length) == 0;
}

static bool is_customary(struct span type)
{
    const char *dot = memrchr(type.start, '.', type.length);
    const char *name = dot ? dot + 1 : type.start;
    /* A bare "Error:" is how any program may start a message. */
    return (dot || type.length > strlen("Error")) && isupper((unsigned char)name[*name == '_']) &&
           (span_ends(type, "Error") || span_ends(type, "Exception") ||
            span_ends(type, "RemoteTraceback") || span_ends(type, "KeyboardInterrupt"));
}

static const char *type_skip(const char *text)
{
    if (!isalpha((unsigned char)*text) && *text != '_')
        return text;
    for (;; text++)
        if (strncmp(text, ".<locals>", strlen(".<locals>")) == 0)
            text += strlen(".<locals>") - 1;
        else if (!isalnum((unsigned char)*text) && *text != '_' && !(*text == '.' && text[1]))
            return text;
}

bool exception_line_read(const char *text, bool any_name, struct parts *parts)
{
    const char *end = type_skip(text);
    struct span type = {text, (size_t)(end - text)};
    if (!type.length || !(any_name || is_customary(type)))
        return false;
    /* Ray adds the type that it wraps: "RayTaskError(ValueError)". */
    if (*end == '(' && is_customary(type) && *type_skip(end + 1) == ')')
        end = type_skip(end + 1) + 1;
    if (*end && (*end != ':' || (end[1] && end[1] != ' ')))
        return false;
    *parts = (struct parts){.type = type, .message = span_of(end + strspn(end, ": "))};
    return true;
}

bool form_try(const struct form *form, struct text_line *line)
{
    struct parts *parts = &line->parts;
    if (!shape_match(form->shape, line->body, parts))
        return false;
    if (form->kind == FORM_EXCEPTION && !exception_line_read(line->body, false, parts))
        return false;
    if (parts->signal.start && !signal_read(parts->signal.start))
        return false;
    line->form = form;
    return true;
}
