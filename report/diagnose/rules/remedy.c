#include "report/diagnose/rules/remedy.h"

void finding_wants(struct finding *finding, struct remedy remedy)
{
    struct remedy *kept = NEW(struct remedy);
    *kept = remedy;
    /* The rule's list may be on its stack. */
    kept->problems = (problem_selection){0};
    EACH (problem, remedy.problems)
        *LIST_ADD(kept->problems) = *problem;
    *LIST_ADD(finding->remedies) = kept;
}

void finding_advise(struct finding *finding, const char *words)
{
    finding_wants(finding, (struct remedy){.fix = {.summary = words}});
}

void finding_advise_otherwise(struct finding *finding, const char *words)
{
    finding_wants(finding, (struct remedy){.otherwise = true, .fix = {.summary = words}});
}

void finding_advise_step(struct finding *finding, const char *summary, struct step step)
{
    finding_wants(finding, (struct remedy){.fix = fix_of_step(summary, step)});
}

void finding_saves(struct finding *finding, double seconds)
{
    if (finding->remedies.count)
        finding->remedies.items[finding->remedies.count - 1]->saves = seconds;
}
