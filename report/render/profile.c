#include "report/render/profile.h"

#include <math.h>
#include <string.h>

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/wording/watch.h"
#include "report/render/finding.h"

enum { INDENT = 2, MOST_LINES_PER_ACTIVITY = 4, LINE_PART = 40, SLIVER_PART = 200 };

/* More lines are shown while the rest would be over a tenth of the whole. */
enum { MOST_LINES_FOR_A_LARGE_REST = 10, REST_PART = 10, LONGEST_SUBJECT = 34 };

typedef LIST(struct profile_row) row_list;

static const char *state_words(enum thread_state state)
{
    static const char *const words[] = {
        [THREAD_UNKNOWN] = "",
        [THREAD_PROCESS] = "awaits a process",
        [THREAD_WAITING] = "waiting",
        [THREAD_SLEEPING] = "sleeping",
        [THREAD_SOCKET] = "awaits a socket",
        [THREAD_DISK] = "awaits a disk",
        [THREAD_COMPUTING] = "computing",
    };
    return words[state];
}

/* Each phase has a state that goes without saying. */
static const char *remark_of(const struct profile *profile, const struct profile_row *row)
{
    enum thread_state state = profile_row_state(row);
    if (row->activity == ACTIVITY_COMPILE && !profile->attached)
        return text_format("%sfrom %s", row->warm ? "cached, " : "", units_duration(row->first_at));
    if (row->awaited)
        return text_format("%s %s", row->awaited, state_words(state));
    bool is_news = row->activity == ACTIVITY_OTHER ||
                   (row->activity == ACTIVITY_IMPORT && state != THREAD_COMPUTING) ||
                   (row->activity == ACTIVITY_READ && state != THREAD_DISK);
    return is_news ? state_words(state) : "";
}

static const char *subject_of(const struct profile_row *row)
{
    const char *subject = wording_profile_subject(row);
    if (strlen(subject) <= LONGEST_SUBJECT || row->activity > ACTIVITY_NETWORK)
        return subject;
    return text_shorten(row->activity == ACTIVITY_READ ? path_base(subject) : subject,
                        LONGEST_SUBJECT);
}

static void row_add(profile_line_list *lines, const struct profile *profile,
                    const struct profile_row *row, double least)
{
    struct profile_line line = {row->activity, subject_of(row), remark_of(profile, row),
                                row->seconds};
    bool compiles = row->activity == ACTIVITY_COMPILE;
    double early = row->seconds - row->late_seconds;
    double late = !compiles || row->late_seconds < fmin(least, early) ? 0
                  : early < fmin(least, row->late_seconds)            ? row->seconds
                                                                      : row->late_seconds;
    line.seconds -= late;
    if (line.seconds > 0)
        *LIST_ADD(*lines) = line;
    if (late > 0)
        *LIST_ADD(*lines) =
            (struct profile_line){row->activity, line.what,
                                  text_format("late: from %s", units_duration(row->late_at)), late};
}

/* What many small rows have in common: the package or script of functions, or the folder of files.
 */
static const char *group_of(const struct profile_row *row)
{
    if (row->activity == ACTIVITY_READ && text_starts(row->what, "/"))
        return path_folder(row->what);
    bool is_function = (!row->activity || row->awaited) && row->owner;
    return is_function ? text_between(row->what, "", ": ") : NULL;
}

static int compare_seconds(const void *a, const void *b)
{
    const struct profile_row *x = a, *y = b;
    return (x->seconds < y->seconds) - (x->seconds > y->seconds);
}

/* The rows of one activity, the longest first, with those under `least` joined by their group. */
static row_list rows_join(const struct profile *profile, enum activity activity, double least)
{
    struct group {
        size_t place, count;
    };
    row_list rows = {0};
    struct map groups = {0};
    EACH (each, profile->rows) {
        const struct profile_row *row = *each;
        if (row->activity != activity)
            continue;
        const char *name = row->seconds < least ? group_of(row) : NULL;
        struct group *group = name ? map_get(&groups, name) : NULL;
        if (!group || !rows.items) {
            if (name)
                *(struct group *)(map_put(&groups, name)->value = NEW(struct group)) =
                    (struct group){rows.count, 1};
            *LIST_ADD(rows) = *row;
            continue;
        }
        struct profile_row *joined = &rows.items[group->place];
        joined->seconds += row->seconds;
        for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
            joined->state_seconds[state] += row->state_seconds[state];
        joined->what = activity == ACTIVITY_READ
                           ? text_format("%zu files in %s", ++group->count, path_base(name))
                           : text_format("%s: %zu functions", name, ++group->count);
    }
    LIST_SORT(rows, compare_seconds);
    return rows;
}

static void activity_add(profile_line_list *lines, const struct profile *profile,
                         enum activity activity)
{
    double least = profile->seconds / LINE_PART, rest = profile_activity_seconds(profile, activity);
    row_list rows = rows_join(profile, activity, least);
    size_t shown = 0;
    for (; shown < rows.count; shown++) {
        const struct profile_row *row = &rows.items[shown];
        bool fits = (row->seconds >= least && shown < MOST_LINES_PER_ACTIVITY) ||
                    (rest > profile->seconds / REST_PART && shown < MOST_LINES_FOR_A_LARGE_REST);
        if (shown && !fits && shown + 1 < rows.count)
            break;
        if (!shown || row->seconds >= profile->seconds / SLIVER_PART)
            row_add(lines, profile, row, least);
        rest -= row->seconds;
    }
    if (shown < rows.count && rest >= profile->seconds / SLIVER_PART)
        *LIST_ADD(*lines) =
            (struct profile_line){activity, text_format("%zu more", rows.count - shown), "", rest};
}

profile_line_list profile_lines(const struct profile *profile, bool always)
{
    profile_line_list lines = {0};
    if (!profile)
        return lines;
    /* The seconds of an `attach` say nothing of how slow the job is. */
    double telling = profile->seconds -
                     (profile->attached ? profile_activity_seconds(profile, ACTIVITY_OTHER) : 0);
    if (telling < PROFILE_SLOW_SECONDS && !always)
        return lines;
    for (int activity = ACTIVITY_COMPILE; activity >= ACTIVITY_OTHER; activity--)
        if (always || profile_activity_seconds(profile, activity) >= profile->seconds / SLIVER_PART)
            activity_add(&lines, profile, (enum activity)activity);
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

static json_t *states_json(const struct profile_row *row)
{
    json_t *states = json_object();
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        if (row->state_seconds[state] > 0)
            json_object_set_new(states, thread_state_names[state],
                                json_real(row->state_seconds[state]));
    return states;
}

static json_t *row_json(const struct profile_row *row)
{
    enum thread_state state = profile_row_state(row);
    return json_pack("{ss so sf so sf so so so so}", "activity", activity_names[row->activity],
                     "what", json_text(row->what), "seconds", row->seconds, "first_at",
                     row->activity || row->what ? json_real(row->first_at) : json_null(),
                     "late_seconds", row->late_seconds, "state",
                     json_text(state ? thread_state_names[state] : NULL), "states",
                     states_json(row), "caller",
                     json_text(row->caller ? python_function_title(row->caller) : NULL),
                     "waited_for", json_text(row->awaited));
}

json_t *profile_json(const struct profile *profile)
{
    if (!profile)
        return json_null();
    json_t *array = json_array();
    EACH (row, profile->rows)
        json_array_append_new(array, row_json(*row));
    return array;
}
