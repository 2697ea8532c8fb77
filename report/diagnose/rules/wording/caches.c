#include "report/diagnose/rules/wording/caches.h"

#include "report/diagnose/rules/wording/wording.h"

const char *wording_cache_fault(const struct cache_verdict *verdict)
{
    static const char *const storages[] = {
        [STORAGE_LASTING] = "may not last",
        [STORAGE_MEMORY] = "is in memory, and is lost at a restart",
        [STORAGE_CONTAINER] = "is inside the container, and is lost with it",
        [STORAGE_TEMPORARY] = "is in a temporary folder that gets emptied",
    };
    static const char *const faults[] = {
        [CACHE_UNFILLED] = "kept nothing of this run",
        [CACHE_ABSENT] = "is off by default",
        [CACHE_OFF] = "is turned off",
        [CACHE_UNWRITABLE] = "cannot be written",
    };
    return verdict->fault == CACHE_NOT_KEPT ? storages[verdict->use.storage]
                                            : faults[verdict->fault];
}

const char *wording_cache_row(const struct cache_verdict *verdict)
{
    const struct cache_use *use = &verdict->use;
    const char *place = use->path      ? wording_path(verdict->process, use->path)
                        : use->in_code ? "set up by the program"
                                       : "none";
    const char *fault = wording_cache_fault(verdict);
    const char *outlook = fault                                ? text_format(", which %s", fault)
                          : verdict->stalls_again == ANSWER_NO ? ", which should spare the next run"
                                                               : "";
    if (verdict->fault == CACHE_ABSENT)
        outlook = ", by default";
    return text_format("%s" TEXT_CELL "%s%s", compiler_title(use->compiler), place, outlook);
}
