#include "report/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "report/base/memory.h"
#include "report/base/watchdog.h"

/* A thread takes address space, of which a cluster may allow little, and time to start. */
enum { MOST_THREADS = 4, LEAST_ITEMS_FOR_THREADS = 8 };

struct share {
    size_t count;
    void (*work)(size_t index, void *data);
    void *data;
    atomic_size_t next;
};

static void share_work(struct share *share)
{
    for (size_t index; (index = share->next++) < share->count;)
        share->work(index, share->data);
}

static void *helper_work(void *share)
{
    share_work(share);
    return memory_give_up_all();
}

static int threads_choose(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return cores < MOST_THREADS ? cores : MOST_THREADS;
}

void parallel_run(size_t count, void (*work)(size_t index, void *data), void *data)
{
    struct share share = {count, work, .data = data};
    pthread_t helpers[MOST_THREADS];
    int started = 0;
    int threads = count >= LEAST_ITEMS_FOR_THREADS ? threads_choose() : 1;
    if (threads > 1 && watchdog_threads_begin())
        while (started < threads - 1 &&
               pthread_create(&helpers[started], NULL, helper_work, &share) == 0)
            started++;
    share_work(&share);
    for (void *blocks; started > 0;)
        if (pthread_join(helpers[--started], &blocks) == 0)
            memory_take_over(blocks);
    watchdog_threads_end();
}
