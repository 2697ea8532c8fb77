#include "preload/record/process.h"

#include "preload/base/environment.h"
#include "tracer/base/pages.h"
#include "tracer/gpu/catalog.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static atomic_int pid; /* 0 until the library is set up */
static void (*start_afresh)(int parent);
static atomic_bool sandboxed;
static char **arguments;

void process_start(void (*in_new_child)(int parent))
{
    start_afresh = in_new_child;
    pid = getpid();
}

int process_known_pid(void)
{
    return pid;
}

void process_become_child(void)
{
    int saved = errno;
    start_afresh(atomic_exchange(&pid, getpid()));
    errno = saved;
}

int process_identify(void)
{
    if (pid && !sandboxed && pid != getpid())
        process_become_child();
    return pid;
}

bool process_is_own(void)
{
    return pid && !sandboxed && pid == getpid();
}

void process_enter_sandbox(void)
{
    sandboxed = true;
}

bool process_is_sandboxed(void)
{
    return sandboxed;
}

const char *process_invocation(void)
{
    /* With no base, the loader itself was run, and the program is its argument. */
    const char *name =
        getauxval(AT_BASE) ? (const char *)getauxval(AT_EXECFN) : program_invocation_name;
    return name ? name : "";
}

bool process_is_our_command(void)
{
    return strcmp(library_base_name(process_invocation()), "cudatrace") == 0;
}

const char *process_program(void)
{
    static char *_Atomic program;
    char *room = program ? NULL : pages_take(PATH_MAX);
    if (room && ((getauxval(AT_BASE) && realpath("/proc/self/exe", room)) ||
                 realpath(process_invocation(), room)))
        program = room;
    else
        pages_free(room);
    return program ? program : "";
}

char *const *process_arguments(void)
{
    if (!arguments)
        arguments = strings_from_file("/proc/self/cmdline");
    return arguments;
}

void process_set_arguments(char **given)
{
    arguments = given;
}
