/* One loaded file, and what its headers say, read from memory. */
#ifndef PRELOAD_LOADER_OBJECT_H
#define PRELOAD_LOADER_OBJECT_H

#include "tracer/format/event.h"

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

/* How to call the loader in this file's name: see preload/arch/route.h. */
struct route {
    enum rung rung;
    const void *site;
};

struct object {
    struct object *_Atomic next; /* in the loader's order, the program first */
    struct link_map *map;        /* also serves as a handle for real.libc_dlsym */
    const char *soname;          /* NULL if it has none */
    uintptr_t base;              /* what is added to the file's addresses */
    uintptr_t start, end;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    const ElfW(Dyn) * dynamic;
    const char *strings;
    void *gpu; /* the watcher's own, freed with the object */

    struct object *next_unloaded;
    struct route route;
    uint64_t name_hash;
    bool at_start;                /* it came with the program */
    bool lacks_unwinder;          /* it was searched for one: see stack.c */
    bool recorded;                /* the trace has it, or has no use for it */
    unsigned depth;               /* how many dlopen calls were under way when it was first seen */
    char *stands_for, *wanted_by; /* the request that a redirect loaded it for */
    char path[];                  /* the loader's name for it, made absolute */
};

/* Enough for reading its symbols, without its segments. */
void object_from_map(struct object *object, struct link_map *map);

void object_read_image(struct object *object);
const ElfW(Phdr) * object_segment(const struct object *object, unsigned type);
const ElfW(Dyn) * object_dynamic_entry(const struct object *object, long tag);
const void *object_dynamic_address(const struct object *object, long tag); /* DT_SYMTAB, ... */
const char *object_dynamic_string(const struct object *object, long tag);  /* DT_RUNPATH, ... */

/* How many bytes are mapped from `address` on with all of these PF_ permissions. */
size_t object_bytes_at(const struct object *object, const void *address, unsigned permissions);
const void *object_find_in_init(const struct object *object, const void *code, size_t size);

/* The DT_NEEDED entry of `holder` that `object` answers to, or NULL. */
const char *object_needed_as(const struct object *holder, const struct object *object);

#endif
