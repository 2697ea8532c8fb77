/* backtrace() would load libgcc_s, and so decide which copy the program gets. The compiler's
 * unwinder is linked in instead, and is given private stand-ins for what it wants of a new glibc.
 */
#include "preload/loader/stack.h"

#include "preload/loader/mapped.h"
#include "preload/loader/objects.h"
#include "preload/loader/symbols.h"

#include <dlfcn.h>
#include <string.h>
#include <unwind.h>

enum { FRAMES_MAX = 128 };

struct walk {
    bool (*visit)(const void *address, void *data);
    void *data;
    int frames;
};

static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    bool go_on = walk->visit((const void *)_Unwind_GetIP(context), walk->data);
    return go_on && ++walk->frames < FRAMES_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void stack_walk(bool (*visit)(const void *address, void *data), void *data)
{
    _Unwind_Backtrace(step, &(struct walk){visit, data, 0});
}

static _Unwind_Reason_Code seek_handler(struct _Unwind_Context *context, void *data)
{
    const void *address = (const void *)_Unwind_GetIP(context);
    bool *found = data;
    /* Generated code gives its tables to the program's unwinder, and not to ours. */
    *found = address && (!object_at(address) || _Unwind_GetLanguageSpecificData(context));
    return *found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static bool any_unwinder;

/* A file that a lost thread was unloading may be gone, and so none can be searched. */
void stack_after_fork(bool interrupted)
{
    any_unwinder |= interrupted;
}

/* A file that can catch an exception calls an unwinder, or has its own, which asks glibc for the
 * loaded files. */
static bool has_unwinder(const struct object *object)
{
    static const char *const marks[] = {"_Unwind_", "_dl_find_object", "dl_iterate_phdr"};
    const ElfW(Dyn) *size = object_dynamic_entry(object, DT_STRSZ);
    if (!size || object == object_at(has_unwinder) ||
        symbol_defined(object, "gnu_get_libc_version", NULL))
        return false;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (memmem(object->strings, size->d_un.d_val, marks[i], strlen(marks[i])))
            return true;
    return false;
}

bool stack_may_handle_exception(void)
{
    /* The walk costs as much as a small dlopen, and a program in C can be spared it. */
    for (struct object *object = objects_first(); object && !any_unwinder; object = object->next) {
        any_unwinder = !object->lacks_unwinder && has_unwinder(object);
        object->lacks_unwinder = !any_unwinder;
    }
    bool found = false;
    if (any_unwinder)
        _Unwind_Backtrace(seek_handler, &found);
    return found;
}

static __thread bool reads_link_map;

void stack_read_link_map_from_now_on(void)
{
    reads_link_map = true;
}

#if __GLIBC_PREREQ(2, 35)
int unwinder_find_object(void *address, struct dl_find_object *found) __asm__("_dl_find_object");

int unwinder_find_object(void *address, struct dl_find_object *found)
{
    struct object mapped;
    const struct object *object = !reads_link_map                      ? object_at(address)
                                  : mapped_object_at(address, &mapped) ? &mapped
                                                                       : NULL;
    const ElfW(Phdr) *frames = object ? object_segment(object, PT_GNU_EH_FRAME) : NULL;
    if (!frames)
        return -1;
    *found = (struct dl_find_object){.dlfo_eh_frame = (void *)(object->base + frames->p_vaddr)};
    return 0;
}
#endif

/* The unwinder looks for this function to learn whether there are threads, and never calls it. */
void unwinder_has_threads(void) __asm__("__pthread_key_create");
int unwinder_once(int *done, void (*run)(void)) __asm__("pthread_once");

void unwinder_has_threads(void)
{
}

/* What it runs fills a table with constants, so two threads may well do that at once. */
int unwinder_once(int *done, void (*run)(void))
{
    if (!__atomic_load_n(done, __ATOMIC_ACQUIRE))
        run();
    __atomic_store_n(done, 1, __ATOMIC_RELEASE);
    return 0;
}
