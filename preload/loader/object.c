#include "preload/loader/object.h"

#include "tracer/gpu/catalog.h"

#include <string.h>

enum { INIT_BYTES_MAX = 64 };

const ElfW(Phdr) * object_segment(const struct object *object, unsigned type)
{
    for (size_t i = 0; i < object->segment_count; i++)
        if (object->segments[i].p_type == type)
            return &object->segments[i];
    return NULL;
}

size_t object_bytes_at(const struct object *object, const void *address, unsigned permissions)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        uintptr_t offset = (uintptr_t)address - object->base - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_memsz &&
            (segment->p_flags & permissions) == permissions)
            return segment->p_memsz - offset;
    }
    return 0;
}

const ElfW(Dyn) * object_dynamic_entry(const struct object *object, long tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

const void *object_dynamic_address(const struct object *object, long tag)
{
    const ElfW(Dyn) *entry = object_dynamic_entry(object, tag);
    if (!entry)
        return NULL;
    /* glibc relocates some entries in place, and only where the section is writable. */
    uintptr_t address = entry->d_un.d_ptr;
    bool relocated = address >= object->start && address < object->end;
    return (const void *)(relocated ? address : object->base + address);
}

const char *object_dynamic_string(const struct object *object, long tag)
{
    const ElfW(Dyn) *entry = object_dynamic_entry(object, tag);
    return entry && object->strings ? object->strings + entry->d_un.d_val : NULL;
}

void object_from_map(struct object *object, struct link_map *map)
{
    *object = (struct object){.map = map,
                              .base = map->l_addr,
                              .start = map->l_addr,
                              .end = UINTPTR_MAX,
                              .dynamic = map->l_ld};
    object->strings = object_dynamic_address(object, DT_STRTAB);
}

void object_read_image(struct object *object)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type != PT_LOAD)
            continue;
        uintptr_t start = object->base + segment->p_vaddr;
        if (!object->end || start < object->start)
            object->start = start;
        if (start + segment->p_memsz > object->end)
            object->end = start + segment->p_memsz;
    }
    object->dynamic = object->end ? object->map->l_ld : NULL;
    object->strings = object_dynamic_address(object, DT_STRTAB);
    object->soname = object_dynamic_string(object, DT_SONAME);
}

const void *object_find_in_init(const struct object *object, const void *code, size_t size)
{
    const void *init = object_dynamic_address(object, DT_INIT);
    size_t available = init ? object_bytes_at(object, init, PF_R | PF_X) : 0;
    if (!available)
        return NULL;
    return memmem(init, available < INIT_BYTES_MAX ? available : INIT_BYTES_MAX, code, size);
}

const char *object_needed_as(const struct object *holder, const struct object *object)
{
    const char *file_name = library_base_name(object->path);
    for (const ElfW(Dyn) *entry = holder->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED)
            continue;
        const char *name = holder->strings + entry->d_un.d_val;
        if (strcmp(library_base_name(name), file_name) == 0 ||
            (object->soname && strcmp(name, object->soname) == 0))
            return name;
    }
    return NULL;
}
