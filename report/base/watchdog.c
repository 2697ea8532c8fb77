#include "report/base/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/path.h"
#include "report/base/text.h"

enum {
    TICK_MS = 250,
    PATH_PATIENCE_MS = 2000,
    PROBE_PATIENCE_MS = 8000,
    MOST_ATTEMPTS = 6,
    MOST_CPU_SECONDS = 60
};

struct progress {
    atomic_ulong steps;
    bool one_thread_only, in_threads;
    char subject[PATH_MAX];
};

/* Set in the child only. */
static struct progress *announced;
static const text_list *off_limits;

bool watchdog_admit(const char *subject)
{
    if (!announced)
        return true;
    EACH (skipped, *off_limits)
        if (path_within(subject, *skipped))
            return false;
    if (!announced->in_threads)
        memccpy(announced->subject, subject, '\0', sizeof announced->subject);
    announced->steps++;
    return true;
}

bool watchdog_threads_begin(void)
{
    return announced && (announced->in_threads = !announced->one_thread_only);
}

void watchdog_threads_end(void)
{
    if (announced)
        announced->in_threads = false;
}

/* A stuck child must not hold the caller's pipes open, and a probed library must not print. */
static void detach_streams(void)
{
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; nowhere >= 0 && stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
}

/* In milliseconds, and no longer growing once the child has had its due. */
static unsigned long work_done(pid_t child)
{
    clockid_t clock;
    double used = clock_getcpuclockid(child, &clock) == 0 ? clock_seconds(clock) : 0;
    return used < MOST_CPU_SECONDS ? (unsigned long)(used * 1000) : 0;
}

/* Reads to the end. False if the child stopped making progress first. On a loaded machine a busy
 * child can be slow to announce anything, so its CPU time is progress too. */
static bool collect(int pipe, pid_t child, struct progress *progress, struct buffer *output)
{
    unsigned long before = 0;
    for (int idle_ms = 0;;) {
        if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, TICK_MS) > 0) {
            char chunk[16384];
            ssize_t length = read(pipe, chunk, sizeof chunk);
            if (length == 0 || (length < 0 && errno != EINTR))
                return true;
            buffer_add_bytes(output, chunk, length > 0 ? (size_t)length : 0);
            continue;
        }
        unsigned long now = progress->steps + work_done(child);
        idle_ms = now == before ? idle_ms + TICK_MS : 0;
        before = now;
        if (idle_ms >= (progress->subject[0] == '/' ? PATH_PATIENCE_MS : PROBE_PATIENCE_MS))
            return false;
    }
}

static json_t *attempt(json_t *(*work)(void *), void *data, struct progress *progress,
                       const text_list *skipped)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t child = fork();
    if (child == 0) {
        int answer = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        announced = progress;
        off_limits = skipped;
        close(ends[1]);
        detach_streams();
        json_t *result = work(data);
        watchdog_admit("");
        const char *text = text_or(json_dumps(result, JSON_COMPACT), "");
        dprintf(answer, "%s", text);
        close(answer); /* the answer is read while our mappings are taken down */
        _exit(0);
    }
    close(ends[1]);
    struct buffer output = {0};
    bool ended = child > 0 && collect(ends[0], child, progress, &output);
    close(ends[0]);
    json_t *result = ended ? json_loads(buffer_text(&output), 0, NULL) : NULL;
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, ended ? 0 : WNOHANG);
    }
    memory_free(output.bytes);
    return result;
}

/* One dead mount stalls many paths. From the second stall below a folder on, give up the folder. */
static const char *subject_widen(const char *subject, const text_list *skipped)
{
    if (subject[0] != '/')
        return subject;
    for (const char *folder = subject; !text_equal(folder, "/"); folder = path_folder(folder))
        EACH (earlier, *skipped)
            if (path_within(*earlier, folder))
                return folder;
    return subject;
}

json_t *watchdog_run(json_t *(*work)(void *data), void *data, text_list *skipped)
{
    json_t *result = NULL;
    bool one_thread_only = false;
    for (int i = 0; i < MOST_ATTEMPTS + one_thread_only && !result; i++) {
        struct progress *progress =
            mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (progress == MAP_FAILED)
            return NULL;
        progress->one_thread_only = one_thread_only;
        result = attempt(work, data, progress, skipped);
        bool in_threads = progress->in_threads;
        const char *subject = text_slice(progress->subject, strnlen(progress->subject, PATH_MAX));
        munmap(progress, sizeof *progress);
        one_thread_only |= in_threads;
        if (!result && !in_threads &&
            !(*subject && texts_add_once(skipped, subject_widen(subject, skipped))))
            return NULL;
    }
    return result;
}
