#include "report/diagnose/rules/caches/bytecode.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/units.h"
#include "report/knowledge/frameworks.h"

/* A root with less than this part of the worst one's time is left out of the cure. */
enum { ROOT_PART = 20, MOST_ROOTS = 8 };

/* What will happen again is the verdict, if it took this long. */
static const double least_recurring_seconds = 1;

struct sighting {
    const struct bytecode_use *use;
    const struct process *process;
    double from, until; /* in seconds since 1970 */
};
typedef LIST(struct sighting) sighting_list;

static bool is_in_container(const struct sighting *sighting)
{
    const struct facts *facts = sighting->process->facts;
    return sighting->use->storage == STORAGE_CONTAINER &&
           (sighting->use->own_mounts || (facts && facts->system.container));
}

static enum bytecode_fault fault_of(const struct sighting *sighting, bool predicted)
{
    const struct bytecode_use *use = sighting->use;
    if (use->stored || (predicted && !use->refusal && !use->turned_off))
        return is_in_container(sighting) ? BYTECODE_LOST : BYTECODE_ONCE;
    return use->refusal ? BYTECODE_UNWRITABLE : BYTECODE_OFF;
}

static sighting_list sightings_find(const struct trace *trace)
{
    sighting_list all = {0};
    const struct process *first = trace->processes.count ? trace->processes.items[0] : NULL;
    if (trace->predicted && first && first->facts)
        EACH (use, first->facts->jit.bytecode)
            *LIST_ADD(all) = (struct sighting){use, .process = first};
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes) {
            double start = (double)(*watch)->start_us / 1e6;
            const struct process *process =
                (*each)->bytecode.count ? trace_process_of(trace, *each) : NULL;
            EACH (use, (*each)->bytecode)
                if (process && use->ns > 0)
                    *LIST_ADD(all) =
                        (struct sighting){use, process, start + units_seconds(use->from),
                                          start + units_seconds(use->until)};
        }
    return all;
}

static int earliest_first(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

/* Ranks import side by side, so of each process only the part counts that no earlier one covers. */
static double wall_seconds(const sighting_list *sightings)
{
    double seconds = 0, covered = 0, covered_by_others = 0;
    const struct process *coverer = NULL;
    EACH (each, *sightings) {
        double length = each->until - each->from;
        double own = each->until - (each->process == coverer ? covered_by_others : covered);
        seconds += units_seconds(each->use->ns) * (own >= length ? 1 : own > 0 ? own / length : 0);
        if (each->until > covered) {
            covered_by_others = each->process == coverer ? covered_by_others : covered;
            covered = each->until;
            coverer = each->process;
        }
    }
    return seconds;
}

/* Python's own options end at the script, and at -c or -m. */
static void options_read(struct bytecode_verdict *verdict)
{
    const text_list *words = &verdict->process->argv;
    verdict->optimize = atoi(text_or(process_variable(verdict->process, "PYTHONOPTIMIZE"), "0"));
    for (size_t i = 1; i < words->count && words->items[i][0] == '-'; i++) {
        const char *word = words->items[i];
        size_t switches = strcspn(word, "cmWX");
        for (size_t j = 1; j < switches && word[1] != '-'; j++) {
            verdict->off_by_option |= word[j] == 'B';
            verdict->optimize += word[j] == 'O';
        }
        if (word[switches] == 'c' || word[switches] == 'm')
            break;
        i += word[switches] && !word[switches + 1];
    }
}

static struct bytecode_verdict verdict_of(const sighting_list *all, enum bytecode_fault fault,
                                          bool predicted)
{
    sighting_list own = {0};
    EACH (each, *all)
        if (fault_of(each, predicted) == fault)
            *LIST_ADD(own) = *each;
    const struct sighting *worst = own.items;
    if (!worst)
        return (struct bytecode_verdict){0};
    EACH (each, own)
        worst = each->use->ns > worst->use->ns ? each : worst;
    struct bytecode_verdict verdict = {fault, wall_seconds(&own), .worst = worst->use,
                                       .process = worst->process,
                                       .in_container = is_in_container(worst)};
    texts_add(&verdict.roots, worst->use->root);
    EACH (each, own) {
        if (each->use->ns >= worst->use->ns / ROOT_PART && verdict.roots.count < MOST_ROOTS)
            texts_add_once(&verdict.roots, each->use->root);
        texts_add_once(&verdict.packages, each->use->package);
    }
    options_read(&verdict);
    return verdict;
}

/* Where Python can write, a package has none simply because it is not used. Only a framework that
 * has none shows that the environment is new. */
static bool is_only_unused(const struct bytecode_verdict *verdict)
{
    EACH (name, verdict->packages)
        if (framework_of_package(*name))
            return false;
    return verdict->fault == BYTECODE_ONCE && verdict->packages.count;
}

struct bytecode_verdict bytecode_verdict_make(const struct trace *trace)
{
    sighting_list all = sightings_find(trace);
    LIST_SORT(all, earliest_first);
    struct bytecode_verdict worst = {0};
    for (enum bytecode_fault fault = BYTECODE_LOST; fault < BYTECODE_FAULT_COUNT; fault++) {
        struct bytecode_verdict verdict = verdict_of(&all, fault, trace->predicted);
        worst = verdict.seconds > worst.seconds ? verdict : worst;
    }
    if (worst.seconds < least_recurring_seconds)
        worst = verdict_of(&all, BYTECODE_ONCE, trace->predicted);
    return is_only_unused(&worst) ? (struct bytecode_verdict){0} : worst;
}
