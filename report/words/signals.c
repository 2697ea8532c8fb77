#include "report/words/signals.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "report/base/memory.h"

/* strsignal() would give the words of this machine's C library, and not those of the text's. */
static const struct {
    int number;
    const char *name, *words;
} signals[] = {
    {SIGHUP, "SIGHUP", "Hangup"},
    {SIGINT, "SIGINT", "Interrupt"},
    {SIGQUIT, "SIGQUIT", "Quit"},
    {SIGILL, "SIGILL", "Illegal instruction"},
    {SIGILL, "SIGILL", "Illegal hardware instruction"},
    {SIGTRAP, "SIGTRAP", "Trace/breakpoint trap"},
    {SIGABRT, "SIGABRT", "Aborted"},
    {SIGABRT, "SIGABRT", "Abort"},
    {SIGABRT, "SIGABRT", "IOT instruction"},
    {SIGBUS, "SIGBUS", "Bus error"},
    {SIGFPE, "SIGFPE", "Floating point exception"},
    {SIGFPE, "SIGFPE", "Floating-point exception"},
    {SIGKILL, "SIGKILL", "Killed"},
    {SIGUSR1, "SIGUSR1", "User defined signal 1"},
    {SIGSEGV, "SIGSEGV", "Segmentation fault"},
    {SIGUSR2, "SIGUSR2", "User defined signal 2"},
    {SIGPIPE, "SIGPIPE", "Broken pipe"},
    {SIGALRM, "SIGALRM", "Alarm clock"},
    {SIGTERM, "SIGTERM", "Terminated"},
    {SIGXCPU, "SIGXCPU", "CPU time limit exceeded"},
    {SIGXFSZ, "SIGXFSZ", "File size limit exceeded"},
    {SIGSYS, "SIGSYS", "Bad system call"},
};

static int starts_with_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !isalnum((unsigned char)text[length]);
}

int signal_read(const char *text)
{
    long number = isdigit((unsigned char)*text) ? strtol(text, NULL, 10) : 0;
    for (size_t i = 0; i < COUNT(signals); i++)
        if (number == signals[i].number || starts_with_word(text, signals[i].name) ||
            starts_with_word(text, signals[i].name + strlen("SIG")) ||
            starts_with_word(text, signals[i].words))
            return signals[i].number;
    return 0;
}

const char *signal_name(int signal)
{
    for (size_t i = 0; i < COUNT(signals); i++)
        if (signals[i].number == signal)
            return signals[i].name;
    return NULL;
}
