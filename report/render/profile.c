#include "report/render/profile.h"

#include <math.h>

#include "report/base/units.h"
#include "report/diagnose/rules/wording/watch.h"
#include "report/render/finding.h"

enum { INDENT = 2, MOST_LINES_PER_ACTIVITY = 4, LINE_PART = 40, SLIVER_PART = 200 };

static const double least_worth_a_table = 3;

static void row_add(profile_line_list *lines, const struct profile *profile,
                    const struct profile_row *row, double least)
{
    struct profile_line line = {row->activity, wording_profile_subject(row), "", row->seconds};
    bool compiles = row->activity == ACTIVITY_COMPILE;
    double early = row->seconds - row->late_seconds;
    double late = !compiles || row->late_seconds < fmin(least, early) ? 0
                  : early < fmin(least, row->late_seconds)            ? row->seconds
                                                                      : row->late_seconds;
    line.seconds -= late;
    if (compiles && !profile->attached)
        line.remark =
            text_format("%sfrom %s", row->warm ? "cached, " : "", units_duration(row->first_at));
    if (line.seconds > 0)
        *LIST_ADD(*lines) = line;
    if (late > 0)
        *LIST_ADD(*lines) =
            (struct profile_line){row->activity, line.what,
                                  text_format("late: from %s", units_duration(row->late_at)), late};
}

static void activity_add(profile_line_list *lines, const struct profile *profile,
                         enum activity activity, double least)
{
    size_t shown = 0, folded = 0;
    const struct profile_row *last = NULL;
    double rest = 0;
    EACH (each, profile->rows) {
        if ((*each)->activity != activity)
            continue;
        if (((*each)->seconds >= least && shown < MOST_LINES_PER_ACTIVITY) || !shown) {
            row_add(lines, profile, *each, least);
            shown++;
            continue;
        }
        last = *each;
        rest += last->seconds;
        folded++;
    }
    if (folded == 1)
        row_add(lines, profile, last, least);
    else if (folded)
        *LIST_ADD(*lines) =
            (struct profile_line){activity, text_format("%zu more", folded), "", rest};
}

profile_line_list profile_lines(const struct profile *profile, bool always)
{
    profile_line_list lines = {0};
    double named =
        profile ? profile->seconds - profile_activity_seconds(profile, ACTIVITY_OTHER) : 0;
    if (!profile || (named < least_worth_a_table && !always))
        return lines;
    for (int activity = ACTIVITY_COMPILE; activity >= ACTIVITY_OTHER; activity--)
        if (always || profile_activity_seconds(profile, activity) >= named / SLIVER_PART)
            activity_add(&lines, profile, (enum activity)activity, named / LINE_PART);
    return lines;
}

const char *profile_title(const struct profile *profile)
{
    return text_format("where the %s%s went", units_duration(profile->seconds),
                       profile->attached ? " watched" : "");
}

void profile_print(struct terminal *terminal, const struct profile *profile, bool verbose)
{
    profile_line_list lines = profile_lines(profile, verbose);
    if (!lines.count)
        return;
    double longest = 0;
    EACH (line, lines)
        longest = fmax(longest, line->seconds);
    evidence_list rows = {0};
    EACH (line, lines)
        *LIST_ADD(rows) =
            (struct evidence){"",
                              text_format("%s" TEXT_CELL "%s" TEXT_CELL "%s" TEXT_CELL "%8s",
                                          activity_names[line->activity], line->what, line->remark,
                                          units_duration(line->seconds)),
                              line->seconds / longest};
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0, text_format("%s:", profile_title(profile)));
    evidence_print_table(terminal, INDENT, &rows);
}

json_t *profile_json(const struct profile *profile)
{
    if (!profile)
        return json_null();
    json_t *array = json_array();
    EACH (each, profile->rows) {
        const struct profile_row *row = *each;
        json_array_append_new(
            array, json_pack("{ss so sf so sf}", "activity", activity_names[row->activity], "what",
                             json_text(row->what), "seconds", row->seconds, "first_at",
                             row->activity ? json_real(row->first_at) : json_null(), "late_seconds",
                             row->late_seconds));
    }
    return array;
}
