#include "report/trial/system/interruption.h"

#include <signal.h>

#include "report/base/memory.h"

static volatile sig_atomic_t caught;

static void note(int number)
{
    caught = number;
}

/* A signal that we were told to ignore, as under nohup, stays ignored. */
void interruptions_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (signal(numbers[i], note) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

int interruption(void)
{
    return caught;
}
