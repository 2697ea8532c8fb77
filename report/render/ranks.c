#include "report/render/ranks.h"

#include "report/base/path.h"
#include "report/base/units.h"

enum { INDENT = 2, MOST_GROUPS = 8, MOST_DIFFERENCES = 3 };

static text_list differences_of(const struct rank_group *group)
{
    text_list differences = {0};
    EACH (pick, group->unusual)
        texts_add_once(&differences, pick_describe(*pick));
    return differences;
}

static const char *group_row(const struct rank_group *group)
{
    text_list parts = differences_of(group);
    if (parts.count > MOST_DIFFERENCES + 1) {
        parts.items[MOST_DIFFERENCES] = text_format("%zu more", parts.count - MOST_DIFFERENCES);
        parts.count = MOST_DIFFERENCES + 1;
    }
    texts_add_once(&parts, group->lateness);
    texts_add_once(&parts, group->gpu);
    texts_add(&parts, group->outcome);
    return text_format("%s" TEXT_CELL "%s", ranks_describe(&group->ranks),
                       texts_join(&parts, ", "));
}

static void slowest_print(struct terminal *terminal, const struct rank_summary *summary)
{
    const struct rank *rank = summary->slowest;
    const struct start_cost *cost = &rank->start;
    /* Loads are only a part of a start, and the finding has named the rank that was really late. */
    if (!cost->function || summary->lateness.count)
        return;
    terminal_move_to(terminal, INDENT);
    terminal_wrap(terminal, STYLE_PLAIN, INDENT,
                  text_format("Slowest start: rank %d on %s, with %s of loading and compiling "
                              "(the median is %s). Its longest step was %s%s%s: %s%s.",
                              rank->number, rank->host, units_duration(units_seconds(cost->ns)),
                              units_duration(units_seconds(summary->median_start_ns)),
                              cost->function, cost->file ? " for " : "",
                              text_or(path_base(cost->file), ""),
                              units_duration(units_seconds(cost->longest_ns)),
                              cost->unfinished ? ", unfinished" : ""));
}

void ranks_print(struct terminal *terminal, const struct rank_summary *summary)
{
    if (!summary->ranks.count)
        return;
    /* Of many groups, the largest shows what is usual and the smallest what is not. */
    text_list rows = {0};
    size_t count = summary->groups.count, left_out = count > MOST_GROUPS ? count - MOST_GROUPS : 0;
    for (size_t i = 0; i < count; i += i ? 1 : 1 + left_out)
        texts_add(&rows, group_row(summary->groups.items[i]));
    if (left_out)
        texts_add(&rows, text_format("and %zu more groups, which --format json lists", left_out));

    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0,
                  text_format("%zu ranks on %s%s:", summary->ranks.count,
                              text_count(ranks_hosts(&summary->ranks).count, "host"),
                              count == 1 && !summary->standstill ? ", all alike" : ""));
    terminal_table(terminal, INDENT, &rows);
    slowest_print(terminal, summary);
}

static json_t *group_json(const struct rank_group *group)
{
    json_t *numbers = json_array();
    EACH (rank, group->ranks)
        json_array_append_new(numbers, json_integer((*rank)->number));
    text_list hosts = ranks_hosts(&group->ranks), differences = differences_of(group);
    return json_pack("{so so so so so ss}", "lateness", json_text(group->lateness), "ranks",
                     numbers, "hosts", json_texts(&hosts), "differences", json_texts(&differences),
                     "gpu", json_text(group->gpu), "outcome", group->outcome);
}

json_t *ranks_json(const struct rank_summary *summary)
{
    if (!summary->ranks.count)
        return json_null();
    json_t *groups = json_array();
    EACH (group, summary->groups)
        json_array_append_new(groups, group_json(*group));
    const struct rank *rank = summary->slowest;
    json_t *slowest = json_pack(
        "{si so sf sf so so sf}", "rank", rank->number, "host", json_text(rank->host), "seconds",
        units_seconds(rank->start.ns), "median_seconds", units_seconds(summary->median_start_ns),
        "step", json_text(rank->start.function), "step_file", json_text(rank->start.file),
        "step_seconds", units_seconds(rank->start.longest_ns));
    return json_pack("{sI so so}", "count", (json_int_t)summary->ranks.count, "groups", groups,
                     "slowest_start", slowest);
}
