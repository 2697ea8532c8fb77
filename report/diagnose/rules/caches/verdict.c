#include "report/diagnose/rules/caches/verdict.h"

#include "report/base/text.h"
#include "report/knowledge/ingredients.h"

const char *const cache_fault_names[] = {NULL,     "not-kept", "unfilled",
                                         "absent", "off",      "unwritable"};

/* A file server's clock is not quite ours. */
enum { CLOCK_SLACK_US = 2000000 };

typedef LIST(struct cache_sighting) candidate_list;

static const struct watched_cache *last_seen(const struct watched *watched, const char *compiler)
{
    const struct watched_cache *last = NULL;
    EACH (seen, watched->caches)
        last = text_equal(seen->use.compiler, compiler) ? seen : last;
    return last;
}

static bool ran_in(const struct watched *watched, const char *compiler)
{
    EACH (span, watched->spans)
        if (text_equal(span->compiler, compiler))
            return true;
    return false;
}

/* The watcher had the process's own view, and one that compiled knew best. */
static candidate_list candidates_find(const struct trace *trace, const char *compiler)
{
    candidate_list ran = {0}, imported = {0}, traced = {0};
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes) {
            const struct watched_cache *seen = last_seen(*each, compiler);
            candidate_list *list = seen && ran_in(*each, compiler) ? &ran : &imported;
            if (seen)
                *LIST_ADD(*list) = (struct cache_sighting){&seen->use, NULL, *each, seen->at};
        }
    if (ran.count)
        return ran;
    const struct facts *last = NULL;
    EACH (each, trace->processes) {
        if (!(*each)->facts || (*each)->facts == last)
            continue;
        last = (*each)->facts;
        EACH (use, last->jit.uses)
            if (text_equal(use->compiler, compiler))
                *LIST_ADD(traced) = (struct cache_sighting){use, .process = *each};
    }
    return imported.count ? imported : traced;
}

static void server_switches_add(const struct trace *trace, const struct compiler *compiler,
                                struct cache_use *use)
{
    for (const struct compiler *server = compilers; server < compiler; server++) {
        candidate_list candidates = text_equal(server->cache.off_for, compiler->name)
                                        ? candidates_find(trace, server->name)
                                        : (candidate_list){0};
        if (candidates.count && !use->off_by.count)
            use->off_by = candidates.items[0].use->off_by;
    }
}

static enum cache_fault fault_of(const struct cache_use *use)
{
    return use->refusal                  ? CACHE_UNWRITABLE
           : use->off_by.count           ? CACHE_OFF
           : !use->path && !use->in_code ? CACHE_ABSENT
           : use->storage                ? CACHE_NOT_KEPT
                                         : CACHE_SOUND;
}

static const struct cache_folder *folder_of(const struct cache_verdict *verdict)
{
    const struct facts *facts = verdict->process->facts;
    return facts && verdict->use.looked && !verdict->use.own_mounts
               ? jit_facts_cache(&facts->jit, verdict->use.path)
               : NULL;
}

/* Whether anything was stored in it since the job began. */
static enum answer was_filled(const struct trace *trace, const struct cache_verdict *verdict)
{
    const struct cache_folder *folder = folder_of(verdict);
    if (!folder)
        return ANSWER_UNKNOWN;
    if (folder->changed >= trace->processes.items[0]->start_us - CLOCK_SLACK_US)
        return ANSWER_YES;
    return folder->partial ? ANSWER_UNKNOWN : ANSWER_NO;
}

/* A compiler with a full cache still traces the program and reads the cache. Where the watcher
 * could tell that work from the rest, only the rest can be avoided. */
static double avoidable_share(const struct trace *trace, const char *compiler, bool warm)
{
    double all = 0, anew = 0;
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes)
            EACH (span, (*each)->spans)
                if (span->activity == ACTIVITY_COMPILE && text_equal(span->compiler, compiler)) {
                    all += (double)span->ns;
                    anew += (double)span->anew_ns;
                }
    return anew > 0 && anew < all ? anew / all : !warm;
}

/* A server's key names the folder of its guest's cache, so a change there explains both. */
static const struct cache_miss *miss_of(const struct cache_verdict *verdict)
{
    const struct facts *facts = verdict->process->facts;
    const struct cache_miss *own = NULL;
    if (!facts || verdict->avoidable <= 0 || verdict->fault > CACHE_NOT_KEPT)
        return NULL;
    EACH (miss, facts->jit.misses) {
        const struct compiler *server = compiler_find(miss->compiler);
        if (server && text_equal(server->cache.off_for, verdict->compiler->name))
            return miss;
        if (!own && text_equal(miss->compiler, verdict->compiler->name))
            own = miss;
    }
    return own;
}

static enum answer answer_of(bool known, bool yes)
{
    return !known ? ANSWER_UNKNOWN : yes ? ANSWER_YES : ANSWER_NO;
}

static void conclude(struct cache_verdict *verdict, const struct trace *trace)
{
    const struct cache_use *use = &verdict->use;
    const struct ending *ending = trace_ending(trace);
    bool finished = ending->known && !ending_failed(ending);
    bool none = use->off_by.count || (!use->path && !use->in_code);
    bool unfilled = finished && !verdict->warm && verdict->seconds > 0 &&
                    was_filled(trace, verdict) == ANSWER_NO;
    if (verdict->fault <= CACHE_NOT_KEPT && unfilled && verdict->compiler->cache.left_out &&
        !use->keeps_all)
        verdict->fault = CACHE_UNFILLED;

    verdict->on = answer_of(none || use->path, !none);
    verdict->writable = answer_of(use->looked, !use->refusal);
    verdict->kept = answer_of(use->looked, !use->storage);
    if (none || (use->refusal && (verdict->cost.fatal || !verdict->warm)))
        verdict->stalls_again = ANSWER_YES;
    else if (verdict->kept == ANSWER_YES && !unfilled && (finished || verdict->warm))
        verdict->stalls_again = ANSWER_NO;
}

static struct cache_verdict verdict_make(const struct trace *trace,
                                         const struct job_outcome *outcome,
                                         const struct jit_time *time,
                                         const struct compiler *compiler)
{
    struct cache_verdict verdict = {.compiler = compiler};
    candidate_list candidates = candidates_find(trace, compiler->name);
    const struct cache_sighting *worst = candidates.items;
    EACH (candidate, candidates)
        worst = fault_of(candidate->use) > fault_of(worst->use) ? candidate : worst;
    if (!worst)
        return verdict;
    EACH (share, time->by_compiler)
        if (text_equal((*share)->compiler, compiler->name)) {
            verdict.seconds = (*share)->seconds;
            verdict.warm = (*share)->warm;
        }
    verdict.avoidable = verdict.seconds * avoidable_share(trace, compiler->name, verdict.warm);
    verdict.process = worst->watched ? trace_process_of(trace, worst->watched) : worst->process;
    verdict.use = *worst->use;
    server_switches_add(trace, compiler, &verdict.use);
    verdict.fault = fault_of(&verdict.use);
    verdict.cost = cost_of_cache(trace, outcome, compiler, worst, verdict.seconds > 0);
    conclude(&verdict, trace);
    verdict.miss = miss_of(&verdict);
    verdict.can_be_copied = folder_of(&verdict) && folder_of(&verdict)->has_entries;
    return verdict;
}

static int compare_verdicts(const void *left, const void *right)
{
    const struct cache_verdict *a = left, *b = right;
    int x = a->cost.fatal ? 2 : a->cost.guessed, y = b->cost.fatal ? 2 : b->cost.guessed;
    return x != y ? y - x : (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

cache_verdict_list cache_verdicts_make(const struct trace *trace, const struct job_outcome *outcome,
                                       const struct jit_time *time)
{
    cache_verdict_list verdicts = {0};
    for (size_t i = 0; i < compiler_count && !trace->predicted; i++) {
        struct cache_verdict verdict = verdict_make(trace, outcome, time, &compilers[i]);
        if (verdict.seconds > 0 || verdict.cost.fatal || verdict.cost.guessed ||
            (verdict.process && !trace->watches.count))
            *LIST_ADD(verdicts) = verdict;
    }
    LIST_SORT(verdicts, compare_verdicts);
    return verdicts;
}

const struct cache_verdict *cache_verdict_find(const cache_verdict_list *verdicts,
                                               const char *compiler)
{
    EACH (verdict, *verdicts)
        if (text_equal(verdict->compiler->name, compiler))
            return verdict;
    return NULL;
}

bool cache_miss_has_cure(const struct cache_miss *miss)
{
    return miss && (miss->changed.count != 1 ||
                    ingredient_kind_of(miss->changed.items[0].name) != INGREDIENT_GRAPH);
}
