/* Crashes, or seems about to, in the way that its argument names. The faults are in a library. */
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void touch(void *address), call(void (*function)(void)), trap(void), smash(void), give_up(void);

static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

/* Without this flag of the kernel's, that member holds whatever was on the stack. */
enum { HAS_RESTORER = 0x04000000 };

static void show(void)
{
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction now;
        sigaction(signals[i], NULL, &now);
        printf("%d %#x %d %d, ",
               now.sa_handler == SIG_DFL   ? 0
               : now.sa_handler == SIG_IGN ? 1
                                           : 2,
               now.sa_flags, sigismember(&now.sa_mask, SIGUSR1),
               now.sa_flags & HAS_RESTORER && now.sa_restorer != NULL);
    }
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("%d\n", stack.ss_flags);
}

static void looks(void)
{
    struct sigaction action = {.sa_handler = SIG_DFL, .sa_flags = SA_NODEFER};
    show();
    sigaddset(&action.sa_mask, SIGUSR1);
    struct sigaction before;
    sigaction(SIGILL, &action, &before);
    printf("%d %d ", before.sa_handler == SIG_DFL, signal(SIGFPE, SIG_IGN) == SIG_DFL);
    printf("%d %d\n", signal(SIGBUS, SIG_DFL) == SIG_DFL, sysv_signal(SIGABRT, exit) == SIG_DFL);
    show();
}

static void segv(void)
{
    touch(NULL);
}

static void bus(void)
{
    touch(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0));
}

static void bad_call(void)
{
    call((void (*)(void))16);
}

static void assertion(void)
{
    assert(getpid() == 0);
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

/* With a second thread malloc takes its lock, and finds the damage while it holds it. */
static void heap(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    char *volatile block = malloc(5000), *volatile fence = malloc(5000);
    free(block);
    free(block); /* NOLINT */
    free(fence);
}

static struct sigaction earlier;

static void raise_again(int number)
{
    sigaction(number, &earlier, NULL);
    raise(number);
}

/* As faulthandler does. */
static void handle_and_raise(void)
{
    static char stack[1 << 15];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = raise_again, .sa_flags = SA_NODEFER | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &earlier);
}

static void raised_again(void)
{
    handle_and_raise();
    touch(NULL);
}

static void bad_call_raised_again(void)
{
    handle_and_raise();
    bad_call();
}

static void overflow(void)
{
    call(overflow);
}

static void overflow_raised_again(void)
{
    handle_and_raise();
    overflow();
}

static void unprotect(int number, siginfo_t *details, void *context)
{
    printf("%d %d %d\n", number, details->si_code, context != NULL);
    mprotect(details->si_addr, 1, PROT_WRITE);
}

/* As a virtual machine does. */
static void recovers(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO},
              NULL);
    touch(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static void *crash_at_once(void *barrier)
{
    pthread_barrier_wait(barrier);
    touch(NULL);
    return NULL;
}

static void many_threads(void)
{
    pthread_barrier_t barrier;
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 8);
    for (int i = 0; i < 8; i++)
        pthread_create(&thread, NULL, crash_at_once, &barrier);
    pause();
}

/* The child waits until its parent is out of fork, during which nothing can be recorded. */
static void sent_by_another(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        abort();
    pid_t child = fork();
    close(ends[1]);
    if (child == 0)
        _exit(read(ends[0], &(char){0}, 1) != 0 || kill(getppid(), SIGSEGV) != 0);
    sleep(60);
}

static void in_constructor(void)
{
    dlopen("./libeager.so", RTLD_NOW);
}

int main(int argc, char **argv)
{
#define WAY(name)                                                                                  \
    if (argc > 1 && strcmp(argv[1], #name) == 0)                                                   \
    return name(), 0
    WAY(looks);
    WAY(segv);
    WAY(bus);
    WAY(trap);
    WAY(give_up);
    WAY(smash);
    WAY(bad_call);
    WAY(assertion);
    WAY(heap);
    WAY(raised_again);
    WAY(bad_call_raised_again);
    WAY(overflow);
    WAY(overflow_raised_again);
    WAY(recovers);
    WAY(many_threads);
    WAY(sent_by_another);
    WAY(in_constructor);
    return 99;
}
