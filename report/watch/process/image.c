#include "report/watch/process/image.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/path.h"
#include "report/watch/process/procfs.h"

enum { CACHE_LIFE_NS = 1000000000, MOST_VARIABLES = 4096, LONGEST_VARIABLE = 128 << 10 };

/* The loader needs a moment to bring libpython in, and a program may open it at any time. */
static const int64_t loading_ns = 500000000, longest_search_pause_ns = 5000000000;

static uint64_t vector_value(const struct image *image, uint64_t type)
{
    for (size_t i = 0; i < COUNT(image->vector); i++)
        if (image->vector[i].a_type == type)
            return image->vector[i].a_un.a_val;
    return 0;
}

linked_list image_objects(const struct image *image, struct remote *remote)
{
    return link_map_read(remote, vector_value(image, AT_PHDR), vector_value(image, AT_PHNUM));
}

static bool is_refusal(int error)
{
    return error == EACCES || error == EPERM;
}

static void python_search(struct image *image, int pid, int64_t now)
{
    int64_t age = now - image->first_seen;
    image->next_search = now + (age < longest_search_pause_ns ? age : longest_search_pause_ns);
    bool named_python = text_starts(image->program, "python");
    struct remote remote;
    if (!remote_open(&remote, pid)) {
        image->obstacle = is_refusal(errno) ? procfs_obstacle(pid) : OBSTACLE_NONE;
        image->is_python = image->obstacle && named_python;
        return;
    }
    linked_list objects = image_objects(image, &remote);
    enum interpreter_search result = interpreter_find(&image->interpreter, &remote, &objects);
    remote_close(&remote);
    if (result == INTERPRETER_FOUND)
        image->cache = calloc(1, sizeof *image->cache);
    else if (result == INTERPRETER_UNKNOWN || (named_python && age > loading_ns))
        image->obstacle = OBSTACLE_UNKNOWN_PYTHON;
    image->is_python = image->cache || image->obstacle;
}

void image_release(struct image *image)
{
    free(image->cache);
    image->cache = NULL;
}

static const char *program_name(int pid)
{
    struct procfs_status status;
    const char *name = path_base(procfs_link(pid, "exe"));
    return name ? name : procfs_status(pid, &status) ? status.name : "?";
}

enum image_change image_follow(struct image *image, int pid, int64_t now)
{
    struct image seen = {.first_seen = now};
    struct buffer vector = procfs_read(pid, "auxv");
    struct procfs_status status;
    /* The vector is also empty in the middle of an exec, and where it is refused. */
    if (!vector.length && (!procfs_status(pid, &status) || strchr("ZX", status.state)))
        return IMAGE_GONE;
    /* A process that is ending has given its memory back, and is no new program for that. */
    if (!vector.length && *image->program && text_starts(procfs_read(pid, "statm").bytes, "0 "))
        return IMAGE_SAME;
    memcpy(seen.vector, buffer_text(&vector),
           vector.length < sizeof seen.vector ? vector.length : sizeof seen.vector);
    bool changed = !*image->program || memcmp(seen.vector, image->vector, sizeof seen.vector) != 0;
    if (changed) {
        image_release(image);
        snprintf(seen.program, sizeof seen.program, "%s", program_name(pid));
        *image = seen;
    }
    if (!image->cache && !image->obstacle && now >= image->next_search)
        python_search(image, pid, now);
    return changed ? IMAGE_NEW : IMAGE_SAME;
}

struct stacks image_stacks(struct image *image, int pid, int64_t now)
{
    if (now - image->cache_cleared > CACHE_LIFE_NS) {
        code_cache_clear(image->cache);
        image->cache_cleared = now;
    }
    struct remote remote;
    if (!remote_open(&remote, pid))
        return (struct stacks){.torn = true};
    struct stacks stacks = stacks_read(&remote, &image->interpreter, image->cache);
    remote_close(&remote);
    /* A thread that was too quick to be read may only be polling, so the next reading decides. */
    if (stacks.position || !stacks.torn) {
        image->moved_at =
            stacks.position && stacks.position == image->position ? image->moved_at : now;
        image->position = stacks.position;
    }
    image->latest_at = now;
    return image->latest = stacks;
}

const struct stacks *image_stacks_of(const struct image *image, int64_t now)
{
    return image->cache && image->latest_at == now ? &image->latest : NULL;
}

struct doing image_doing(const struct image *image, int pid, const struct stacks *stacks,
                         size_t leading)
{
    struct doing doing = doing_judge(stacks, leading, pid, NULL);
    struct remote remote;
    if (!doing.compiler || !doing.compiler->only_with || !remote_open(&remote, pid))
        return doing;
    linked_list objects = image_objects(image, &remote);
    bool present = link_map_has(&remote, &objects, doing.compiler->only_with);
    remote_close(&remote);
    return present ? doing : doing_judge(stacks, leading, pid, doing.compiler);
}

text_list image_variables(const struct image *image, int pid)
{
    text_list variables = {0};
    struct remote remote;
    if (!remote_open(&remote, pid))
        return variables;
    linked_list objects = image_objects(image, &remote);
    uint64_t array = 0, entry;
    remote_word(&remote, link_map_symbol(&remote, &objects, "__environ"), &array);
    for (size_t i = 0;
         i < MOST_VARIABLES && remote_word(&remote, array + i * sizeof entry, &entry) && entry;
         i++) {
        const char *variable = remote_text(&remote, entry, LONGEST_VARIABLE);
        if (text_has(variable, "="))
            texts_add(&variables, variable);
    }
    remote_close(&remote);
    return variables;
}
