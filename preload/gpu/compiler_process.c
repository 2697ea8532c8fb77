#include "preload/gpu/compiler_process.h"

#include "preload/gpu/call_events.h"
#include "preload/record/process.h"
#include "preload/record/trace.h"
#include "tracer/gpu/catalog.h"

#include <string.h>
#include <sys/resource.h>

static int64_t id;

/* Triton has a ptxas-blackwell. */
static const char *compiler_of(const char *program)
{
    static const char *const compilers[] = {"ptxas", "nvcc"};
    const char *name = library_base_name(program);
    size_t length = (size_t)(strchrnul(name, '-') - name);
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
        if (strlen(compilers[i]) == length && strncmp(name, compilers[i], length) == 0)
            return compilers[i];
    return NULL;
}

static bool only_asks(char *const *arguments)
{
    static const char *const questions[] = {
        "--version", "-V",      "--help",          "-h",
        "--dryrun",  "-dryrun", "--list-gpu-arch", "--list-gpu-code"};
    if (!arguments || !arguments[0])
        return false;
    for (char *const *argument = arguments + 1; *argument; argument++)
        for (size_t i = 0; i < sizeof questions / sizeof *questions; i++)
            if (strcmp(*argument, questions[i]) == 0)
                return true;
    return !arguments[1];
}

void compiler_process_begin(void)
{
    const char *compiler = compiler_of(process_invocation());
    if (!compiler || only_asks(process_arguments()))
        return;
    struct call_facts facts = {compiler, process_program(), compiler, .kind = CALL_COMPILER};
    id = trace_next_id();
    event_write_call(&facts, id, 0, trace_now());
}

static int64_t cpu_time(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000000 +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

void compiler_process_end(int status)
{
    if (!id)
        return;
    int64_t cpu = cpu_time(RUSAGE_SELF) + cpu_time(RUSAGE_CHILDREN);
    event_write_call_end(
        id, &(struct call_ending){
                .time = trace_now(), .cpu = cpu, .has_result = true, .result = status});
}

void compiler_process_after_fork(void)
{
    id = 0;
}
