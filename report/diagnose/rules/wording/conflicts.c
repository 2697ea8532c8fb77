#include "report/diagnose/rules/wording/conflicts.h"

#include <time.h>

#include "report/diagnose/rules/wording/wording.h"

enum { MOST_NAMED = 4 };

const char *wording_party(const struct party *party)
{
    if (party->kind == PARTY_PYTHON && !party->version)
        return "this Python";
    return party->version ? text_format("%s %s", party->name, party->version) : party->name;
}

void finding_say_use(struct finding *finding, const struct examination *exam,
                     const struct conflict *conflict)
{
    if (conflict->hidden)
        finding_say(finding, "hidden", "%s", conflict->hidden);
    /* The report has already shown where the job ended. */
    const struct code_frame *end = exam->outcome->root ? symptom_frame(exam->outcome->root) : NULL;
    if (end && end->line == conflict->line && text_equal(end->file, conflict->file))
        return;
    if (conflict->file && conflict->line)
        finding_say(finding, "used in", "%s:%lld", wording_path(exam->process, conflict->file),
                    (long long)conflict->line);
    else if (conflict->file)
        finding_say(finding, "file", "%s", wording_path(exam->process, conflict->file));
    if (conflict->hidden)
        finding_say(finding, "",
                    "A lazy import swallowed that error, so the traceback names the wrong package. "
                    "cudatrace made the import again to see it.");
}

static text_list foremost(const text_list *names, const text_list *first)
{
    text_list chosen = {0};
    EACH (name, *first)
        if (texts_have(names, *name))
            texts_add_once(&chosen, *name);
    EACH (name, *names)
        if (chosen.count < MOST_NAMED)
            texts_add_once(&chosen, *name);
    return chosen;
}

static void changes_say(struct finding *finding, const struct conflict_facts *facts,
                        const text_list *first)
{
    char day[sizeof "2000-01-01"] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){facts->last_good}, &parts))
        strftime(day, sizeof day, "%F", &parts);
    finding_say(finding, "", "This command last succeeded on %s. %s", day,
                facts->changes.count ? "Since then:" : "No package has changed since.");
    text_list names = {0};
    EACH (change, facts->changes)
        texts_add(&names, change->name);
    text_list shown = foremost(&names, first);
    EACH (name, shown) {
        const struct package_change *change = package_change_of(facts, *name);
        finding_say(finding, "changed", "%s" TEXT_CELL "%s", *name,
                    !change->before  ? text_format("%s was added", text_or(change->after, "it"))
                    : !change->after ? text_format("%s was removed", change->before)
                                     : text_format("from %s to %s", change->before, change->after));
    }
    if (names.count > shown.count)
        finding_say(finding, "changed", "and %zu more", names.count - shown.count);
}

void finding_say_history(struct finding *finding, const struct conflict_facts *facts,
                         const text_list *first)
{
    text_list shown = foremost(&facts->installed_last, first);
    size_t more = facts->installed_last.count - shown.count;
    if (more)
        texts_add(&shown, text_format("%zu more", more));
    if (facts->last_good)
        changes_say(finding, facts, first);
    else if (shown.count)
        finding_say(finding, "", "The last installation brought %s.", texts_join_prose(&shown));
}
