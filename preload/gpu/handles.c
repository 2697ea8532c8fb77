/* Without a lock, two threads that crowd one place at the same instant can leave an entry with the
 * wrong module. So each value carries some bits of its handle's hash, and counts only with them.
 * The trampolines skip that check: at worst they leave one first launch untimed. */
#include "preload/gpu/handles.h"

#include "preload/base/large.h"
#include "preload/gpu/bypass.h"
#include "preload/gpu/intern.h"

#include <stdatomic.h>
#include <stddef.h>

enum { WAYS = HANDLE_PLACE_BYTES / HANDLE_ENTRY_BYTES, CHECK_SHIFT = 48 };

struct entry {
    _Atomic uintptr_t handle;
    _Atomic uintptr_t value; /* the check, the module's address and HANDLE_USED */
};

_Static_assert(sizeof(struct entry) == HANDLE_ENTRY_BYTES &&
                   offsetof(struct entry, value) == HANDLE_VALUE,
               "see bypass.h");

LARGE _Alignas(HANDLE_PLACE_BYTES) struct entry handle_table[1 << HANDLE_PLACE_BITS][WAYS];

static uint64_t scatter(uintptr_t handle)
{
    return handle * HANDLE_MULTIPLIER;
}

static uintptr_t check_of(uintptr_t handle)
{
    return scatter(handle) << HANDLE_PLACE_BITS >> CHECK_SHIFT << CHECK_SHIFT;
}

static struct entry *place_of(uintptr_t handle)
{
    return handle_table[scatter(handle) >> (64 - HANDLE_PLACE_BITS)];
}

static uintptr_t value_of(uintptr_t handle)
{
    const struct entry *place = place_of(handle);
    for (size_t way = 0; way < WAYS; way++) {
        if (place[way].handle == handle) {
            uintptr_t value = place[way].value ^ check_of(handle);
            return value >> CHECK_SHIFT ? 0 : value;
        }
    }
    return 0;
}

static void store(uintptr_t handle, uintptr_t value)
{
    static atomic_uint evictions;
    if (!handle || value >> CHECK_SHIFT)
        return;
    struct entry *place = place_of(handle);
    size_t way = 0;
    while (way < WAYS && place[way].handle && place[way].handle != handle)
        way++;
    struct entry *entry = &place[way < WAYS ? way : evictions++ % WAYS];
    entry->value = value ^ check_of(handle);
    entry->handle = handle;
}

void handle_mark_used(uintptr_t handle)
{
    store(handle, value_of(handle) | HANDLE_USED);
}

bool handle_is_used(uintptr_t handle)
{
    return value_of(handle) & HANDLE_USED;
}

const struct module *handle_module(uintptr_t handle)
{
    return (const struct module *)(value_of(handle) & ~(uintptr_t)HANDLE_USED);
}

static void set_lasting_module(uintptr_t handle, const struct module *lasting)
{
    if (lasting != handle_module(handle))
        store(handle, (uintptr_t)lasting);
}

void handle_set_module(uintptr_t handle, const struct module *module)
{
    set_lasting_module(handle, intern(module, sizeof *module));
}

void handle_inherit_module(uintptr_t handle, uintptr_t from)
{
    const struct module *lasting = handle_module(from);
    if (lasting)
        set_lasting_module(handle, lasting);
}
