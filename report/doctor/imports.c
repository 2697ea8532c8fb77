#include "report/doctor/imports.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/gather/gather.h"
#include "report/packages/audit/gpu_stack.h"
#include "report/redact/redact.h"
#include "report/trace/launch.h"
#include "report/trace/read/read.h"
#include "report/trace/runs.h"

/* Each holds a framework in memory, which can take a gigabyte. */
enum { MOST_AT_ONCE = 4 };

struct slot {
    size_t check;
    struct launch launch; /* its pid is 0 while the slot is free */
};

struct importer {
    const struct job *python;
    const package_check_list *checks;
    const struct import_setup *setup;
    const char *folder;
    struct import_result *results;
    struct slot slots[MOST_AT_ONCE];
    size_t most_running, running, done, total;
    unsigned broken; /* the set of frameworks whose import failed */
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t stopped_by;

static void stop_note(int number)
{
    stopped_by = number;
}

/* The handler breaks off a wait. A signal that is ignored, as under nohup, stays so. */
static void stops_handle(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT(stop_signals); i++)
        if (signal(stop_signals[i], SIG_IGN) != SIG_IGN)
            sigaction(stop_signals[i], &(struct sigaction){.sa_handler = handler}, NULL);
}

static void child_prepare(const struct importer *importer, const struct launch *launch)
{
    const char *old = text_or(getenv("LD_PRELOAD"), ""), *own = importer->setup->library;
    if (!text_has(old, "libcudatrace.so"))
        setenv("LD_PRELOAD", *old ? text_format("%s:%s", old, own) : own, 1);
    const char *path = settings_get(&importer->python->variables, "LD_LIBRARY_PATH");
    if (path)
        setenv("LD_LIBRARY_PATH", path, 1);
    launch_export(launch);
}

/* The alarm outlives the exec. What Python writes is heard by the library, and goes nowhere. */
static _Noreturn void child_become(char *const *argv)
{
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
    setsid(); /* so that what it starts can be ended with it, and none of it asks at the terminal */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGALRM, SIG_DFL);
    alarm(IMPORT_PATIENCE_SECONDS);
    execv(argv[0], argv);
    _exit(EXIT_LOADER);
}

/* An import can end Python with status 0, so the line after it leaves a mark: a folder. */
static const char *mark_path(const struct importer *importer, size_t check)
{
    return text_format("%s/%zu.done", importer->folder, check);
}

static char *code_with_mark(const char *code, const char *mark)
{
    const char *bytes = "";
    for (const char *at = mark; *at; at++)
        bytes = text_format("%s\\x%02x", bytes, (unsigned char)*at);
    return text_format("%s\nimport os; os.makedirs(b'%s', exist_ok=True)", code, bytes);
}

static bool import_start(struct importer *importer, size_t check, struct failure *failure)
{
    struct slot *slot = importer->slots;
    while (slot->launch.pid)
        slot++;
    slot->check = check;
    setenv("CUDATRACE_DIR", text_format("%s/%zu", importer->folder, check), 1);
    if (!launch_prepare(&slot->launch, failure))
        return false;
    const text_list *modules = &importer->checks->items[check].modules;
    char *const argv[] = {(char *)importer->python->argv0, (char *)"-c",
                          text_format("import %s", texts_join(modules, ", ")), NULL};
    pid_t child = fork();
    if (child < 0)
        return fail_errno(failure, "start", argv[0]);
    if (child == 0) {
        child_prepare(importer, &slot->launch);
        char *marked = code_with_mark(argv[2], mark_path(importer, check));
        child_become((char *const[]){argv[0], argv[1], marked, NULL});
    }
    launch_record_start(&slot->launch, child, argv, importer->python->exe, environ);
    importer->running++;
    return true;
}

static bool has_traceback(const struct trace *trace)
{
    EACH (process, trace->processes)
        EACH (statement, (*process)->statements)
            if ((*statement)->frames.count && !text_ends((*statement)->type, "Warning"))
                return true;
    return false;
}

/* A survey costs as much as `doctor` itself, so an import that went well gets none. */
static struct import_result result_read(const struct launch *launch, const struct ending *ending,
                                        bool failed)
{
    if (ending->signal == SIGALRM)
        return (struct import_result){.end = IMPORT_HUNG};
    struct import_result result = {failed ? IMPORT_FAILED : IMPORT_WORKED, NEW(struct trace)};
    text_list files = launch_files(launch);
    if (trace_read(result.trace, &files, NULL, &(struct failure){0}) &&
        (result.end == IMPORT_FAILED || has_traceback(result.trace)))
        trace_gather(result.trace, &(text_list){0});
    else
        result.trace = NULL;
    return result;
}

static void import_end(struct importer *importer, struct slot *slot, int status)
{
    const struct ending ending = {true, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                                  .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    if (ending.signal)
        kill(-slot->launch.pid, SIGKILL);
    launch_record_end(&slot->launch, &ending);
    close(slot->launch.file);
    bool marked = rmdir(mark_path(importer, slot->check)) == 0;
    bool failed = !marked || ending_failed(&ending);
    if (!stopped_by)
        importer->results[slot->check] = result_read(&slot->launch, &ending, failed);
    if (failed)
        importer->broken |= framework_set_of(importer->checks->items[slot->check].package.name);
    slot->launch.pid = 0;
    importer->running--;
    importer->setup->progress(++importer->done, importer->total);
}

static void imports_await(struct importer *importer, size_t most_left)
{
    while (importer->running > most_left) {
        for (size_t i = 0; stopped_by && i < MOST_AT_ONCE; i++)
            if (importer->slots[i].launch.pid)
                kill(importer->slots[i].launch.pid, SIGKILL);
        int status;
        pid_t child = wait(&status);
        if (child < 0 && errno != EINTR)
            return;
        for (size_t i = 0; i < MOST_AT_ONCE; i++)
            if (importer->slots[i].launch.pid == child)
                import_end(importer, &importer->slots[i], status);
    }
}

static bool wave_run(struct importer *importer, bool of_frameworks, struct failure *failure)
{
    bool started = true;
    for (size_t i = 0; started && i < importer->checks->count; i++) {
        const struct package_check *check = &importer->checks->items[i];
        if (!check->modules.count || !!framework_set_of(check->package.name) != of_frameworks)
            continue;
        if (!of_frameworks && (check->builds_on & importer->broken)) {
            importer->results[i].end = IMPORT_NO_FRAMEWORK;
            importer->setup->progress(++importer->done, importer->total);
            continue;
        }
        imports_await(importer, importer->most_running - 1);
        started = !stopped_by && import_start(importer, i, failure);
    }
    imports_await(importer, 0);
    return started;
}

static size_t processors_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

struct import_result *imports_run(const struct job *python, const package_check_list *checks,
                                  const struct import_setup *setup, struct failure *failure)
{
    const char *temporary = text_or(getenv("TMPDIR"), "");
    char *folder = text_format("%s/cudatrace-imports-XXXXXX", *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) {
        fail_errno(failure, "make a folder for the traces (TMPDIR chooses another):", folder);
        return NULL;
    }
    LIST(struct import_result) results = {0};
    struct importer importer = {python, checks, setup, .folder = folder};
    EACH (check, *checks) {
        (void)LIST_ADD(results);
        importer.total += check->modules.count > 0;
    }
    (void)LIST_ADD(results);
    importer.results = results.items;
    importer.most_running = processors_count() < MOST_AT_ONCE ? processors_count() : MOST_AT_ONCE;
    signal(SIGCHLD, SIG_DFL);
    stops_handle(stop_note);
    setup->progress(0, importer.total);
    bool ran = wave_run(&importer, true, failure) && wave_run(&importer, false, failure);

    for (size_t i = 0; ran && setup->redact && i < checks->count; i++)
        ran = !results.items[i].trace || trace_redact(results.items[i].trace, failure);
    text_list runs = disk_glob(folder, "*");
    EACH (run, runs)
        run_remove(*run, &(struct failure){0});
    rmdir(folder);
    stops_handle(SIG_DFL);
    if (stopped_by)
        raise(stopped_by);
    return ran ? results.items : NULL;
}
