/* The file and function of a Python code object. */
#ifndef REPORT_WATCH_PROCESS_CODE_NAMES_H
#define REPORT_WATCH_PROCESS_CODE_NAMES_H

#include "report/knowledge/entry_points.h"
#include "report/watch/process/interpreter.h"

enum { CODE_CACHE_PLACES = 512, CODE_CACHE_BYTES = 48 << 10 };

struct code_names {
    const char *file, *function;
    struct entry_match match;
    uint64_t frame, code; /* in a stack, the addresses of the frame that runs it and of itself */
};

/* Most of a stack is as it was at the last sample. Python may free a code object and use its
 * address again, so the owner clears the cache often. A zeroed one is empty. */
struct code_cache {
    struct cached_code {
        uint64_t address;
        struct code_names names;
    } places[CODE_CACHE_PLACES];
    size_t used;
    char texts[CODE_CACHE_BYTES];
};

void code_cache_clear(struct code_cache *cache);

/* False if there is no code object at that address. The texts last until the cache is cleared or
 * this thread's memory is released. */
bool code_names_read(struct code_names *names, struct remote *remote,
                     const struct interpreter *interpreter, struct code_cache *cache,
                     uint64_t address);

/* The text of a Python string, or NULL if there is none at that address. */
const char *python_string_read(struct remote *remote, const struct interpreter *interpreter,
                               uint64_t string);

#endif
