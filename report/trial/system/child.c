#include "report/trial/system/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trial/system/interruption.h"

enum { EXIT_CANNOT_RUN = 126, PAUSE_MS = 10, LONGEST_COMPLAINT = 300 };
static const double patience_seconds = 10, hurried_seconds = 1;

static const char *answer_file(const struct child *child)
{
    return path_join(child->workspace->folder, "answer");
}

const char *child_variable(const struct child *child, const char *name)
{
    const char *value = getenv(name);
    EACH (setting, child->variables)
        value = text_equal(setting->name, name) ? setting->value : value;
    return value;
}

static bool stream_open(int stream, const char *path, int flags)
{
    return dup2(open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR), stream) == stream;
}

static bool streams_open(const struct child *child)
{
    struct stat input;
    bool keeps = child->reads_input && fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
    int afresh = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
    return stream_open(STDIN_FILENO, keeps ? disk_path_of(STDIN_FILENO) : "/dev/null", O_RDONLY) &&
           stream_open(STDERR_FILENO, child->log, afresh) &&
           stream_open(STDOUT_FILENO, child->answers ? answer_file(child) : child->log, afresh);
}

static _Noreturn void child_exec(const struct child *child, int parent)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    EACH (setting, child->variables)
        if (setting->value)
            setenv(setting->name, setting->value, 1);
        else
            unsetenv(setting->name);
    setenv(BROOD_VARIABLE, child->workspace->brood.mark, 1);
    text_list words = {0};
    EACH (word, child->words)
        texts_add(&words, *word);
    texts_add(&words, NULL);
    bool ready = streams_open(child) && (!child->guard || guard_enter(parent));
    if (ready && child->work && close(parent) == 0)
        _exit(!child->work(child->data));
    if (ready)
        execvp(words.items[0], (char *const *)words.items);
    int error = errno;
    _exit(write(parent, &error, sizeof error) > 0 ? EXIT_LOADER : EXIT_CANNOT_RUN);
}

void child_start(struct child *child)
{
    child->log = path_join(child->workspace->folder, "output");
    child->calls = -1;
    child->ending = (struct ending){0};
    int ends[2], error = 0;
    child->pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (child->pid < 0) {
        child->ending = (struct ending){true, EXIT_CANNOT_RUN, .error = strerror(errno)};
        return;
    }
    close(ends[child->pid != 0]);
    if (child->pid == 0)
        child_exec(child, ends[1]);
    workspace_note_session(child->workspace, child->pid);
    if (child->guard)
        child->calls = guard_receive(ends[0]);
    if (read(ends[0], &error, sizeof error) > 0)
        child->ending.error = error ? strerror(error) : "its output cannot be kept";
    close(ends[0]);
}

/* Once its last process has gone, the guard's descriptor never blocks again. */
static void guard_serve(const struct child *child)
{
    struct pollfd waiting = {child->calls, .events = POLLIN};
    if (poll(&waiting, 1, PAUSE_MS) <= 0)
        return;
    if (waiting.revents & POLLIN)
        guard_answer(child->guard, child->calls);
    else
        poll(NULL, 0, 1);
}

static bool has_ended(struct child *child)
{
    int status = 0;
    if (!child->ending.known && waitpid(child->pid, &status, WNOHANG) != 0)
        child->ending = (struct ending){true, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                                        WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                                        .error = child->ending.error};
    return child->ending.known;
}

bool child_wait(struct child *child, double seconds)
{
    double end = clock_seconds(CLOCK_MONOTONIC) + seconds;
    while (!has_ended(child) && !interruption() && clock_seconds(CLOCK_MONOTONIC) < end)
        guard_serve(child);
    return child->ending.known;
}

/* Its processes may need to write as they end, so the guard goes on answering. */
static void brood_await(struct child *child, double seconds)
{
    double now = clock_seconds(CLOCK_MONOTONIC), end = now + seconds, next_look = now;
    while ((now = clock_seconds(CLOCK_MONOTONIC)) < end) {
        if (has_ended(child) && now >= next_look) {
            if (!brood_signal(&child->workspace->brood, 0))
                return;
            next_look = now + hurried_seconds / 10;
        }
        guard_serve(child);
    }
}

void child_finish(struct child *child)
{
    const struct brood *brood = &child->workspace->brood;
    double patience = interruption() ? hurried_seconds : patience_seconds;
    if (!has_ended(child) && kill(-child->pid, SIGINT) == 0)
        brood_await(child, patience / 2);
    if (brood_signal(brood, SIGTERM)) {
        brood_await(child, patience);
        brood_kill(brood);
    }
    brood_await(child, has_ended(child) ? 0 : patience);
    close(child->calls);
    workspace_note_session(child->workspace, 0);
}

bool child_run(struct child *child, double seconds)
{
    child_start(child);
    bool ended = child_wait(child, seconds);
    child_finish(child);
    if (!ended)
        child->ending.error = interruption() ? "it was interrupted" : "it ran out of time";
    return ended && !ending_failed(&child->ending);
}

json_t *child_answer(struct child *child, double seconds)
{
    child->answers = true;
    return child_run(child, seconds) ? json_load_file(answer_file(child), 0, NULL) : NULL;
}

const char *child_complaint(const struct child *child)
{
    static const char *const openings[] = {"ERROR: ", "error: ", "Error: ", "× ", "Because "};
    if (child->ending.error)
        return text_format("%s: %s", path_base(child->words.items[0]), child->ending.error);
    const char *output = text_or(disk_read(child->log), ""), *start = NULL;
    for (size_t i = 0; !start && i < COUNT(openings); i++)
        start = strstr(output, openings[i]);
    size_t length = strlen(output);
    if (!start)
        start = output + (length > LONGEST_COMPLAINT ? length - LONGEST_COMPLAINT : 0);
    text_list words =
        texts_split(text_slice(start, strnlen(start, LONGEST_COMPLAINT + 1)), " \n\r");
    return words.count ? text_shorten(texts_join(&words, " "), LONGEST_COMPLAINT)
                       : ending_describe(&child->ending, false);
}
