#include "report/diagnose/rules/analysis/sources.h"

#include <math.h>

#include "report/base/map.h"
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"

static const double least_loss = 2, least_share = 0.1, least_single_loss = 8;

/* No sum overflows, whatever a damaged trace says. */
static int64_t sum_of(int64_t sum, int64_t more)
{
    return more > 0 && more < INT64_MAX - sum ? sum + more : sum;
}

static void record_add(struct watched_source *sum, const struct watched_source *record)
{
    sum->connects = record->connects && (sum->connects || !sum->what);
    sum->may_idle = record->may_idle && (sum->may_idle || !sum->what);
    sum->what = record->what;
    sum->ns = sum_of(sum->ns, record->ns);
    sum->counted_ns = sum_of(sum->counted_ns, record->counted_ns);
    sum->bytes = sum_of(sum->bytes, record->bytes);
    sum->size = record->size > sum->size ? record->size : sum->size;
    sum->mapped |= record->mapped;
    sum->is_hub |= record->is_hub;
    sum->hub_copy = record->hub_copy > sum->hub_copy ? record->hub_copy : sum->hub_copy;
    sum->silent_ns = record->silent_ns > sum->silent_ns ? record->silent_ns : sum->silent_ns;
    sum->storage = record->storage ? record->storage : sum->storage;
    sum->spare_bytes = sum->spare ? sum->spare_bytes : record->spare_bytes;
    sum->spare = text_or(sum->spare, record->spare);
    sum->file_system = text_or(sum->file_system, record->file_system);
    sum->mount = text_or(sum->mount, record->mount);
    sum->saved_to = text_or(sum->saved_to, record->saved_to);
    sum->hub_cache = text_or(sum->hub_cache, record->hub_cache);
}

static void watched_add(const struct map *uses, const struct watched *watched)
{
    struct source_use *use;
    EACH (record, watched->sources)
        if ((use = map_get(uses, record->what)))
            record_add(&use->seen, record);
}

bool exam_judges_profile(const struct examination *exam)
{
    return exam->profile && exam->cohort == exam->cohorts->items;
}

source_use_list source_uses(const struct examination *exam, enum activity activity)
{
    source_use_list uses = {0};
    if (!exam_judges_profile(exam))
        return uses;
    EACH (row, exam->profile->rows)
        if ((*row)->activity == activity && (*row)->what)
            LIST_ADD(uses)->row = *row;
    struct map by_what = {0};
    EACH (use, uses)
        map_put(&by_what, use->row->what)->value = use;
    EACH (watch, exam->trace->watches)
        EACH (watched, (*watch)->processes)
            watched_add(&by_what, *watched);
    return uses;
}

bool profile_loss_matters(const struct profile *profile, double seconds, double longest_piece)
{
    return seconds >= fmax(least_loss, profile->seconds * least_share) ||
           longest_piece >= least_single_loss;
}

enum severity severity_of_loss(double seconds)
{
    return seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE;
}

const char *wording_rate(double bytes_per_second)
{
    return text_format("%s/s", units_bytes((uint64_t)fmin(bytes_per_second, 1e15)));
}
