#include "report/diagnose/fixes/vouched.h"

#include <string.h>

#include "report/knowledge/known_packages.h"
#include "report/packages/metadata.h"

static bool requirement_is_vouched(const char *line)
{
    struct requirement requirement = metadata_requirement(line);
    return package_is_known(requirement.name) && !requirement.url && !requirement.marker &&
           !strchr(line, '/');
}

static bool step_is_vouched(const struct step *step)
{
    EACH (requirement, step->packages)
        if (!requirement_is_vouched(*requirement))
            return false;
    EACH (requirement, step->held)
        if (!requirement_is_vouched(*requirement))
            return false;
    return !step->path && !step->target && step->kind != STEP_PREPEND;
}

void fixes_keep_vouched(struct finding *finding)
{
    EACH (fix, finding->fixes) {
        bool vouched = true;
        EACH (step, fix->steps)
            vouched &= step_is_vouched(step);
        if (vouched)
            continue;
        size_t length = strlen(fix->summary) - text_ends(fix->summary, ":");
        *fix = (struct fix){
            .summary = text_format("%.*s. No command is given, since only the log names what it "
                                   "would change.",
                                   (int)length, fix->summary)};
    }
}
