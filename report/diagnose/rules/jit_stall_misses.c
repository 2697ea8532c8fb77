/* Why a cache that held earlier work missed. */
#include "report/base/units.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/caches.h"
#include "report/knowledge/ingredients.h"

static const char *values_of(const struct ingredient *each)
{
    if (!each->before || !each->after || text_equal(each->before, each->after))
        return "";
    return text_format(": was %s, is %s", each->before, each->after);
}

static const char *advice_for(const struct cache_miss *miss)
{
    if (!miss->changed.count)
        return text_format("Keep the shapes, the settings%s and the releases the same from run to "
                           "run. 'cudatrace diff' compares this trace with an earlier one.",
                           miss->function ? ", the cache's path" : "");
    return "If that change was not meant, take it back, and keep it the same from run to run. If "
           "it was, the cache now has this work too.";
}

void finding_say_miss(struct finding *finding, const struct cache_verdict *verdict)
{
    const struct cache_miss *miss = verdict->miss;
    const char *title = compiler_title(miss->compiler);
    if (miss->function)
        finding_say(finding, "missed",
                    "The cache of %s had %s, but under another key. Its files do not say which "
                    "part differs.",
                    title, miss->function);
    else if (!miss->changed.count)
        finding_say(finding, "missed",
                    "The cache of %s held earlier work, perhaps of another program. Its entries do "
                    "not say what their keys are made of.",
                    title);
    else
        finding_say(finding, "missed", "The cache of %s held earlier work, but its key changed.",
                    title);
    EACH (each, miss->changed)
        finding_say(finding, "changed", "%s%s", ingredient_title(each->name), values_of(each));
    if (miss->more > 0)
        finding_say(finding, "changed", "and %lld more", (long long)miss->more);
    if (!cache_miss_has_cure(miss))
        return;
    finding_advise(finding, advice_for(miss));
    finding_saves(finding, miss->function || miss->changed.count ? verdict->avoidable : 0);
}

/* A compiler counts as warm while little of its time is new work. A miss is then still news. */
void check_small_misses(const struct examination *exam, finding_list *findings)
{
    static const double least_seconds = 0.5;
    EACH (verdict, exam->caches) {
        if (!verdict->warm || !cache_miss_has_cure(verdict->miss) ||
            verdict->avoidable < least_seconds || !exam_holds(exam, verdict->process))
            continue;
        struct finding *finding = findings_add(
            findings, SEVERITY_NOTE, BASIS_MEASURED,
            "%s went into compiling what the cache of %s did not have",
            units_duration(verdict->avoidable), compiler_title(verdict->compiler->name));
        finding->whole_job = true;
        finding->key = verdict->compiler->name;
        finding_say(finding, "cache", "%s", wording_cache_row(verdict));
        finding_say_miss(finding, verdict);
    }
}
