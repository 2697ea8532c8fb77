#include "report/diagnose/symptoms/successes.h"

#include <string.h>

#include "report/base/text.h"
#include "tracer/gpu/catalog.h"

static void successes_add(struct successes *all, const struct process *image)
{
    EACH (load, image->loads) {
        if (load->outcome != OUTCOME_LOADED || !load->path)
            continue;
        struct map_entry *entry = map_put(&all->by_stem, try_stem(load->path));
        success_list *list = entry->value = entry->value ? entry->value : NEW(success_list);
        int64_t start = image == all->process                      ? load->start
                        : image->start_us < all->process->start_us ? -1
                                                                   : INT64_MAX;
        *LIST_ADD(*list) = (struct success){load, start};
        if (!load->needed && image == all->process)
            map_put(&all->variants, try_family(load->path))->value = (void *)load;
    }
}

struct successes successes_find(const struct process *process)
{
    struct successes all = {.process = process};
    successes_add(&all, process);
    for (const struct process *image = process->parent; image; image = image->parent)
        successes_add(&all, image);
    /* A program may mend its path and start itself again. */
    for (const struct process *image = process->successor; image; image = image->successor)
        successes_add(&all, image);
    return all;
}

success_list successes_of(const struct successes *all, const char *name)
{
    const success_list *list = map_get(&all->by_stem, try_stem(name));
    return list ? *list : (success_list){0};
}

bool load_succeeded_later(const struct successes *all, const struct load *failed,
                          const struct ending *ending)
{
    bool exists = try_file(all->process, failed);
    /* Many packages have a _C.so, and one does not stand for another. */
    bool this_file_only =
        exists && strchr(failed->requested, '/') && !catalog_find(failed->requested);
    success_list successes = successes_of(all, failed->requested);
    EACH (success, successes) {
        const char *name = text_or(success->load->requested, success->load->path);
        bool same = this_file_only ? text_equal(name, failed->requested) ||
                                         text_equal(success->load->path, failed->requested)
                                   : library_same_release(failed->requested, name);
        if (same && (success->start > failed->start || (!exists && !ending_failed(ending))))
            return true;
    }
    return false;
}
