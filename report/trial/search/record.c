#include "report/trial/search/record.h"

#include "report/trial/system/interruption.h"

const char *search_limit_reached(const struct search *search)
{
    const struct bench *bench = search->bench;
    return interruption()                                 ? "it was interrupted"
           : search->trials.count >= bench->limits.trials ? "the limit of --trials was reached"
           : bench_seconds_left(bench) < 0                ? "the limit of --minutes was reached"
           : bench->bytes > bench->limits.bytes           ? "the limit of --download was reached"
                                                          : NULL;
}

struct trial *search_try(struct search *search, struct trial planned)
{
    const char *key = moves_key(&planned.moves);
    struct trial *trial = map_get(&search->tried, key);
    if (trial || (search->stopped = text_or(search->stopped, search_limit_reached(search))))
        return trial;
    trial = NEW(struct trial);
    *trial = planned;
    trial->number = search->trials.count + 1;
    search->before_trial(trial, search->data);
    struct failure failure = {"it was interrupted"};
    if (!trial_make(search->bench, trial, &failure) || interruption()) {
        search->stopped = failure.message;
        return NULL;
    }
    *LIST_ADD(search->trials) = map_put(&search->tried, key)->value = trial;
    search->after_trial(trial, search->data);
    return trial;
}
