/* The program that a process runs until its next exec, and how to look into it. */
#ifndef REPORT_WATCH_PROCESS_IMAGE_H
#define REPORT_WATCH_PROCESS_IMAGE_H

#include <elf.h>

#include "report/watch/process/doing.h"

/* Start with a zeroed one. */
struct image {
    /* What the kernel told the program about its own layout. An exec changes it. */
    Elf64_auxv_t vector[64];
    char program[NAME_MAX + 1];

    bool is_python;
    enum obstacle obstacle;
    struct interpreter interpreter;
    struct code_cache *cache; /* set where its stacks can be read */
    int64_t cache_cleared;
    struct stacks latest; /* see image_stacks_of() */
    int64_t latest_at;
    int64_t first_seen, next_search;
    uint64_t position; /* of its last stacks, */
    int64_t moved_at;  /* and when that last changed */
};

enum image_change { IMAGE_SAME, IMAGE_NEW, IMAGE_GONE };

/* Times are nanoseconds on any one clock. */
enum image_change image_follow(struct image *image, int pid, int64_t now);
void image_release(struct image *image);

linked_list image_objects(const struct image *image, struct remote *remote);

/* For an image with a `cache`. The stacks are `torn` where the process cannot be read. */
struct stacks image_stacks(struct image *image, int pid, int64_t now);
struct doing image_doing(const struct image *image, int pid, const struct stacks *stacks,
                         size_t leading);

/* Those that were read at this very moment, or NULL. They last as long as the round does. */
const struct stacks *image_stacks_of(const struct image *image, int64_t now);

/* The process's variables as they are now, each as NAME=VALUE; /proc has those of its start alone.
 * Empty if they cannot be read. */
text_list image_variables(const struct image *image, int pid);

#endif
