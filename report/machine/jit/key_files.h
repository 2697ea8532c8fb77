/* Reads the ingredients of a key from the file in which a compiler has left them. */
#ifndef REPORT_MACHINE_JIT_KEY_FILES_H
#define REPORT_MACHINE_JIT_KEY_FILES_H

#include "report/base/list.h"
#include "report/base/map.h"
#include "report/knowledge/compilers.h"

struct key_part {
    const char *name;
    const char *identity; /* what is compared */
    const char *plain;    /* its value, if that can hold nothing private; else NULL */
};

struct cache_key {
    LIST(struct key_part *) parts;
    struct map by_name;
};

/* The key has no parts if the bytes are of another form. Nothing in them is run. */
struct cache_key cache_key_parse(enum key_form form, const char *bytes, size_t size);

#endif
