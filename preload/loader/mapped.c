#include "preload/loader/mapped.h"

#include "preload/base/address.h"
#include "preload/loader/link_map.h"
#include "preload/loader/symbols.h"

#include <string.h>
#include <sys/auxv.h>

static void *defined_in(struct link_map *map, const char *name)
{
    struct object object;
    object_from_map(&object, map);
    return object.strings ? symbol_defined(&object, name, NULL) : NULL;
}

static bool is_libc(struct link_map *map)
{
    return defined_in(map, "gnu_get_libc_version");
}

/* That is libc itself, where it was preloaded ahead of this library. */
static struct link_map *first_behind_us(void)
{
    struct link_map *map = link_map_first();
    while (map && map->l_ld != _DYNAMIC && !is_libc(map))
        map = map->l_next;
    return map && map->l_ld == _DYNAMIC ? map->l_next : map;
}

static void *first_definition(struct link_map *map, const char *name)
{
    void *found = NULL;
    for (; map && !found; map = map->l_next)
        found = defined_in(map, name);
    return found;
}

void *mapped_next(const char *name)
{
    return first_definition(first_behind_us(), name);
}

void *mapped_in_libc(const char *name)
{
    struct link_map *map = first_behind_us();
    while (map && !is_libc(map))
        map = map->l_next;
    return first_definition(map, name);
}

void *mapped_next_before_libc(const char *name)
{
    void *found = NULL;
    for (struct link_map *map = first_behind_us(); map && !found && !is_libc(map);
         map = map->l_next)
        found = defined_in(map, name);
    return found;
}

void *mapped_symbol(const char *name)
{
    return first_definition(link_map_first(), name);
}

bool mapped_object_at(const void *address, struct object *object)
{
    struct link_map *nearest = NULL;
    for (struct link_map *map = link_map_first(); map; map = map->l_next)
        if (map->l_addr <= (uintptr_t)address && (!nearest || map->l_addr > nearest->l_addr))
            nearest = map;
    if (!nearest)
        return false;
    *object = (struct object){.map = nearest, .base = nearest->l_addr};
    const ElfW(Ehdr) *header = (const void *)nearest->l_addr;
    if (!nearest->l_prev) {
        object->segments = (const void *)getauxval(AT_PHDR);
        object->segment_count = getauxval(AT_PHNUM);
    } else if (address_is_readable(header) && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0) {
        object->segments = (const void *)((const char *)header + header->e_phoff);
        object->segment_count = header->e_phnum;
    }
    return object_bytes_at(object, address, 0) > 0;
}
