/* Writes in each of the ways that the library listens to. The argument names the way. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define MESSAGE "CUDA out of memory"

static void say(const char *text)
{
    if (write(2, text, strlen(text)) < 0)
        abort();
}

__attribute__((format(printf, 2, 3))) static void with_list(int way, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (way == 0)
        vprintf(format, values);
    else if (way == 1)
        vfprintf(stderr, format, values);
    else
        vdprintf(2, format, values);
    va_end(values);
}

#define LETTERS(name, ...)                                                                         \
    for (const char *at = MESSAGE " " #name "\n"; *at; at++)                                       \
    name(*at, ##__VA_ARGS__)

static void every_function(void)
{
    int count = 0;
    errno = EDOM;
    say(MESSAGE " write\n");
    count += (int)writev(2, (struct iovec[]){{MESSAGE, 18}, {NULL, 0}, {" writev\n", 8}}, 3);
    fwrite(MESSAGE " fwrite\n", 2, 13, stderr);
    fwrite_unlocked(MESSAGE " fwrite_unlocked\n", 1, 35, stdout);
    fputs(MESSAGE " fputs\n", stderr);
    fputs_unlocked(MESSAGE " fputs_unlocked\n", stdout);
    puts(MESSAGE " puts");
    LETTERS(fputc, stdout);
    LETTERS(putc, stderr);
    LETTERS(fputc_unlocked, stderr);
    LETTERS(putc_unlocked, stderr);
    LETTERS(putchar);
    count += printf("%s printf %.1f\n", MESSAGE, 0.5);
    errno = EDOM;
    count += fprintf(stderr, "%s fprintf %m %d%d%d%d%d%d%d\n", MESSAGE, 1, 2, 3, 4, 5, 6, 7);
    count += dprintf(2, "%s dprintf %5000d\n", MESSAGE, 1);
    with_list(0, "%s vprintf\n", MESSAGE);
    with_list(1, "%s vfprintf\n", MESSAGE);
    with_list(2, "%s vdprintf\n", MESSAGE);
    printf("%d, errno %d\n", count, errno);
    errno = ENOENT;
    perror(MESSAGE " perror");
}

static void elsewhere(void)
{
    char *text;
    size_t size;
    FILE *memory = open_memstream(&text, &size), *file = fopen("/dev/null", "w");
    fprintf(memory, "%s\n", MESSAGE);
    fputs(MESSAGE "\n", file);
    dprintf(fileno(file), "%s\n", MESSAGE);
    long written = write(2, MAP_FAILED, 9);
    printf("%ld %d\n", written, errno);
}

/* The pipe takes only the first page, and the message lies beyond it. */
static void short_write(void)
{
    static char text[1 << 17];
    int ends[2];
    if (pipe2(ends, O_NONBLOCK) || dup2(ends[1], 2) < 0)
        abort();
    int room = fcntl(2, F_SETPIPE_SZ, 4096);
    memset(text, '\n', sizeof text);
    stpcpy(text, MESSAGE " taken")[0] = '\n';
    stpcpy(text + room, MESSAGE " refused")[0] = '\n';
    printf("%d\n", write(2, text, sizeof text) == room);
}

static void *count_aloud(void *name)
{
    for (int i = 0; i < 2000; i++) {
        char line[64];
        sprintf(line, "%s %ld %d\n", i % 100 ? "ordinary" : MESSAGE, (long)name, i);
        fputs(line, stdout);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t each[8];
    for (long i = 0; i < 8; i++)
        pthread_create(&each[i], NULL, count_aloud, (void *)i);
    for (int i = 0; i < 8; i++)
        pthread_join(each[i], NULL);
}

static void *chatter(void *unused)
{
    for (;;)
        say("ordinary\n");
    return unused;
}

static void silence(void)
{
    dup2(open("/dev/null", O_WRONLY), 2);
}

static void cancellation(void)
{
    silence();
    for (int i = 0; i < 50; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, chatter, NULL);
        usleep(200);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
    say(MESSAGE "\n");
}

static void forks(void)
{
    pthread_t thread;
    silence();
    pthread_create(&thread, NULL, chatter, NULL);
    for (int i = 0; i < 50; i++) {
        if (fork() == 0) {
            say(MESSAGE "\n");
            _exit(3);
        }
        wait(NULL);
    }
}

static void child_of_vfork(void)
{
    say("error: the parent's\n");
    pid_t child = vfork(); /* NOLINT */
    if (child == 0)
        _exit(127);
    waitpid(child, NULL, 0);
    exit(2);
}

static atomic_int ticks;
static sigjmp_buf landing;
static bool jumps;

static void on_tick(int number)
{
    say("from a handler\n");
    if (++ticks < 200 && jumps)
        siglongjmp(landing, number);
}

static void interrupted(void)
{
    silence();
    signal(SIGALRM, on_tick);
    if (!sigsetjmp(landing, 1))
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    static char lines[1 << 16];
    memset(lines, '\n', sizeof lines - 1);
    while (ticks < 200)
        say(lines);
    signal(SIGALRM, SIG_IGN);
    say(lines);
    say(MESSAGE "\n");
}

static void jumped_out_of(void)
{
    jumps = true;
    interrupted();
}

static void *say_message(void *unused)
{
    say("Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 1\n");
    return unused;
}

static void small_thread(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 16384);
    pthread_create(&thread, &attributes, say_message, NULL);
    pthread_join(thread, NULL);
}

static char *lowest_of_handler;

static void on_small_stack(int number)
{
    lowest_of_handler = __builtin_frame_address(0);
    say_message(&number);
}

/* Prints how much of a handler's stack was used beneath the handler. */
static void handlers_stack(void)
{
    static char stack[1 << 16];
    say("the first call binds the function\n");
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_small_stack, .sa_flags = SA_ONSTACK},
              NULL);
    raise(SIGUSR1);
    const char *used = stack;
    while (!*used)
        used++;
    printf("%td\n", lowest_of_handler - used);
}

static void loader_error(void)
{
    dlopen("libabsent.so", RTLD_NOW);
    fputs_unlocked(MESSAGE "\n", stderr);
    puts(dlerror());
}

int main(int argc, char **argv)
{
#define WAY(name)                                                                                  \
    if (argc > 1 && strcmp(argv[1], #name) == 0)                                                   \
    return name(), 0
    WAY(every_function);
    WAY(elsewhere);
    WAY(short_write);
    WAY(threads);
    WAY(cancellation);
    WAY(forks);
    WAY(child_of_vfork);
    WAY(interrupted);
    WAY(jumped_out_of);
    WAY(small_thread);
    WAY(handlers_stack);
    WAY(loader_error);
    return 99;
}
