#include <inttypes.h>

#include "report/base/units.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/wording/caches.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/compilers.h"
#include "report/render/finding.h"
#include "report/render/jit.h"

enum { INDENT = 2, MOST_UNFINISHED = 3 };

static const char *const outcome_words[] = {
    [MODULE_UNKNOWN] = "unknown",       [MODULE_NATIVE] = "native",
    [MODULE_DEFERRED] = "not used yet", [MODULE_CACHED] = "probably from the cache",
    [MODULE_COMPILED] = "compiled",     [MODULE_UNSUPPORTED] = "for other GPUs",
    [MODULE_FAILED] = "refused",
};

static const char *modules_words(const struct jit_time *time)
{
    text_list parts = {0};
    for (size_t outcome = 0; outcome < MODULE_OUTCOME_COUNT; outcome++)
        if (time->modules.counts[outcome])
            texts_add(&parts, text_format("%" PRId64 " %s", time->modules.counts[outcome],
                                          outcome_words[outcome]));
    return text_format("%s, loaded in %s", texts_join(&parts, ", "),
                       units_duration(time->module_loads.seconds));
}

/* A compiler that Python drives comes before its tools, whose time is part of its own. */
static const char *compiles_words(const struct jit_time *time)
{
    if (!time->by_compiler.count)
        return "none seen";
    text_list parts = {0};
    size_t driving = 0;
    for (int drives = 1; drives >= 0; drives--)
        EACH (share, time->by_compiler) {
            const struct compiler *compiler = compiler_find((*share)->compiler);
            if ((compiler && compiler->entries) != drives)
                continue;
            driving += (size_t)drives;
            texts_add(&parts, text_format("%s by %s%s", units_duration((*share)->seconds),
                                          text_or(compiler_title((*share)->compiler), "the driver"),
                                          (*share)->warm ? " from its cache" : ""));
        }
    const char *total = driving && parts.count > 1
                            ? text_format("%s in all: ", units_duration(time->all.seconds))
                            : "";
    return text_format("%s%s (%s)", total, texts_join(&parts, ", "),
                       text_count((size_t)time->all.compiles, "compile"));
}

static const char *cache_words(const struct cache_outlook *cache)
{
    if (cache->settings.cache_off)
        return "off";
    const char *size = "";
    if (cache->bytes_before >= 0 && cache->bytes_after >= 0 &&
        cache->bytes_before != cache->bytes_after)
        size = text_format(", went from %s to %s", units_bytes((uint64_t)cache->bytes_before),
                           units_bytes((uint64_t)cache->bytes_after));
    else if (cache->bytes_before >= 0)
        size = text_format(", %s %s", cache->bytes_after < 0 ? "held" : "stayed at",
                           units_bytes((uint64_t)cache->bytes_before));
    return text_format("%s%s; limit %s",
                       cache->settings.cache_path
                           ? wording_path(cache->process, cache->settings.cache_path)
                           : "place unknown",
                       size, cache_outlook_limit(cache));
}

static void rows_add_cache(text_list *rows, const struct diagnosis *diagnosis)
{
    static const char *const next_run[] = {
        [ANSWER_UNKNOWN] = "unknown whether the driver will compile again",
        [ANSWER_NO] = "should take the driver's work from the cache",
        [ANSWER_YES] = "the driver will compile again",
    };
    texts_add(rows, text_format("cache" TEXT_CELL "%s", cache_words(diagnosis->cache)));
    if (diagnosis->jit->heaviest)
        texts_add(rows,
                  text_format("next run" TEXT_CELL "%s", next_run[diagnosis->cache->stalls_again]));
}

static void rows_add_calls(text_list *rows, const struct jit_time *time, bool told)
{
    size_t shown = 0;
    EACH (call, time->unfinished)
        if (!(told && call->method) && shown++ < MOST_UNFINISHED)
            texts_add(rows, text_format("inside" TEXT_CELL "%s, unfinished after %s",
                                        wording_jit_call(call), units_duration(call->seconds)));
    if (time->longest_wait.call)
        texts_add(rows, text_format("waited" TEXT_CELL
                                    "%s in %s, with an idle thread: on a lock, a disk or the GPU",
                                    units_duration(time->longest_wait.seconds),
                                    wording_jit_call(&time->longest_wait)));
}

static void modules_print(struct terminal *terminal, const struct diagnosis *diagnosis)
{
    text_list rows = {0};
    EACH (each, diagnosis->jit->modules.groups) {
        const struct module_group *group = *each;
        texts_add(&rows, text_format("%s" TEXT_CELL "%" PRId64 " %s in %s, holding %s",
                                     wording_code_owner(group->process, group->owner), group->count,
                                     outcome_words[group->outcome], units_duration(group->seconds),
                                     group->images));
    }
    terminal_table(terminal, INDENT, &rows);
}

text_list jit_rows(const struct diagnosis *diagnosis, bool told)
{
    const struct jit_time *time = diagnosis->jit;
    text_list rows = {0};
    if (time->modules.total)
        texts_add(&rows, text_format("modules" TEXT_CELL "%s", modules_words(time)));
    if (time->modules.total || time->by_compiler.count)
        texts_add(&rows, text_format("JIT time" TEXT_CELL "%s%s%s", compiles_words(time),
                                     told || !time->by_compiler.count ? "" : ", ",
                                     told ? "" : wording_timing_methods(time)));
    if (diagnosis->cache)
        rows_add_cache(&rows, diagnosis);
    EACH (verdict, diagnosis->caches)
        if (!told && verdict->seconds > 0 && !verdict->warm)
            texts_add(&rows,
                      text_format("cache" TEXT_CELL "%s",
                                  text_replace(wording_cache_row(verdict), TEXT_CELL, ": ")));
    rows_add_calls(&rows, time, told);
    return rows;
}

void jit_print(struct terminal *terminal, const struct diagnosis *diagnosis, bool verbose)
{
    const struct jit_time *time = diagnosis->jit;
    bool told = false;
    EACH (finding, diagnosis->findings)
        told |= text_equal((*finding)->rule->id, "jit-stall");

    text_list rows = jit_rows(diagnosis, told);
    if (!rows.count)
        return;
    terminal_end_line(terminal);
    terminal_table(terminal, INDENT, &rows);
    if (time->by_client.count && !told) {
        evidence_list table = wording_jit_table(time, "");
        terminal_end_line(terminal);
        evidence_print_table(terminal, INDENT, &table);
    }
    if (verbose && time->modules.total) {
        terminal_end_line(terminal);
        modules_print(terminal, diagnosis);
    }
}
