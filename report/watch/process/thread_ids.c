/* Python before 3.11 keeps only a thread's pthread_t, which is the address of glibc's record of the
 * thread. Each release keeps it in another place, which is learnt from the main thread: the number
 * of that one is the process's. */
#include "report/watch/process/thread_ids.h"

/* Where glibc's record has the number. Debuggers read it there too. */
#ifdef __aarch64__
enum { NUMBER_OFFSET = 208 };
#else
enum { NUMBER_OFFSET = 720 };
#endif

enum { FARTHEST_HANDLE = 320 };

static int number_read(struct remote *remote, uint64_t place)
{
    uint64_t handle;
    int32_t number;
    return remote_word(remote, place, &handle) &&
                   remote_read(remote, handle + NUMBER_OFFSET, &number, sizeof number) && number > 0
               ? number
               : 0;
}

int thread_id_find(struct member *member, const python_stack *main, const python_stack *stack)
{
    struct remote remote;
    if (!remote_open(&remote, member->pid))
        return 0;
    for (unsigned offset = 8; !member->handle_offset && offset < FARTHEST_HANDLE; offset += 8)
        if (number_read(&remote, main->thread + offset) == member->pid)
            member->handle_offset = offset;
    int number =
        member->handle_offset ? number_read(&remote, stack->thread + member->handle_offset) : 0;
    remote_close(&remote);
    return number;
}
