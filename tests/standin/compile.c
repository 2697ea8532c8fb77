/* Compiles PTX with NVIDIA's nvJitLink, in the calling thread as the driver does. It is loaded into
 * a namespace of its own, so that it neither shows in a trace nor satisfies the program's loads. */
#include "tests/standin/standin.h"

#include <dlfcn.h>
#include <limits.h>
#include <locale.h>
#include <nvJitLink.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

static void *backend;

#define BACKEND_CALL(name) ((__typeof__(name) *)dlsym(backend, #name))

/* The namespace has its own libc, whose thread keys share their slots with the program's, so it
 * is given the upper half of them. The program's libc frees each block of slots when a thread ends,
 * and must therefore be the one to allocate it. */
enum { FIRST_KEY = 512, BLOCK_KEYS = 32, BLOCKS = (PTHREAD_KEYS_MAX - FIRST_KEY) / BLOCK_KEYS };
static pthread_key_t block_keys[BLOCKS];

static void block_keys_create(void)
{
    pthread_key_t spare[PTHREAD_KEYS_MAX], key;
    size_t spares = 0;
    for (size_t block = 0; block < BLOCKS && !pthread_key_create(&key, NULL);)
        if (key >= FIRST_KEY + block * BLOCK_KEYS)
            block_keys[block++] = key;
        else
            spare[spares++] = key;
    while (spares)
        pthread_key_delete(spare[--spares]);
}

static void blocks_allocate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static __thread bool allocated;
    pthread_once(&once, block_keys_create);
    for (size_t block = 0; !allocated && block < BLOCKS; block++) {
        pthread_setspecific(block_keys[block], block_keys);
        pthread_setspecific(block_keys[block], NULL);
    }
    allocated = true;
}

static void backend_open(void)
{
    void *libc = dlmopen(LM_ID_NEWLM, "libc.so.6", RTLD_NOW);
    Lmid_t space;
    if (!libc || dlinfo(libc, RTLD_DI_LMID, &space))
        return;
    backend = dlmopen(space, "libpthread.so.0", RTLD_NOW);
    for (pthread_key_t key = 0; backend && key < FIRST_KEY;)
        BACKEND_CALL(pthread_key_create)(&key, NULL);
    backend = dlmopen(space, BACKEND, RTLD_NOW);
}

/* Of CPU time, as a compile takes no less on a crowded machine. */
static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void stall(void)
{
    long idle = setting("STANDIN_IDLE_MS", 0);
    nanosleep(&(struct timespec){idle / 1000, idle % 1000 * 1000000}, NULL);
    double end = milliseconds() + (double)setting("STANDIN_BUSY_MS", 0);
    while (milliseconds() < end)
        continue;
}

static bool link_cubin(nvJitLinkHandle link, struct job *job)
{
    nvJitLinkInputType type =
        *job->source.data == 0x50 ? NVJITLINK_INPUT_FATBIN : NVJITLINK_INPUT_PTX;
    if (BACKEND_CALL(nvJitLinkAddData)(link, type, job->source.data, job->source.size, "module") ||
        BACKEND_CALL(nvJitLinkComplete)(link) ||
        BACKEND_CALL(nvJitLinkGetLinkedCubinSize)(link, &job->cubin.size))
        return false;
    job->cubin.data = malloc(job->cubin.size);
    return !BACKEND_CALL(nvJitLinkGetLinkedCubin)(link, job->cubin.data);
}

CUresult job_compile(struct job *job)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    blocks_allocate();
    pthread_once(&once, backend_open);
    if (!backend)
        return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    /* That libc did not start this thread, and so has not set up its character tables. */
    BACKEND_CALL(uselocale)(LC_GLOBAL_LOCALE);
    stall();

    char arch[32];
    snprintf(arch, sizeof arch, "-arch=sm_%d", job->sm);
    nvJitLinkHandle link;
    if (BACKEND_CALL(nvJitLinkCreate)(&link, 2, (const char *[]){arch, "-no-cache"}))
        return CUDA_ERROR_INVALID_PTX;
    bool compiled = link_cubin(link, job);
    BACKEND_CALL(nvJitLinkDestroy)(&link);
    return compiled ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}
