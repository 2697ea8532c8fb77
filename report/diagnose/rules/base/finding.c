#include "report/diagnose/rules/base/finding.h"

const char *const severity_names[] = {"note", "warning", "error", NULL};
const char *const basis_names[] = {"measured", "inferred", "predicted", NULL};

struct finding *findings_add(finding_list *findings, enum severity severity, enum basis basis,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){severity, basis, .headline = text_vformat(format, arguments)};
    va_end(arguments);
    return *LIST_ADD(*findings) = finding;
}

void finding_bears(struct finding *finding, struct cost cost)
{
    if (cost.fatal && (!finding->cost.fatal || !cost.guessed))
        finding->cost = cost;
}

void finding_explains_symptom(struct finding *finding, const struct symptom *symptom)
{
    *LIST_ADD(finding->explains.symptoms) = symptom;
    finding_bears(finding, symptom->cost);
    if (symptom->cost.fatal)
        finding->severity = SEVERITY_ERROR;
}

bool explained_has_symptom(const struct explained *explained, const struct symptom *symptom)
{
    EACH (each, explained->symptoms)
        if (*each == symptom)
            return true;
    return false;
}

void finding_explains_library(struct finding *finding, const struct held *held)
{
    *LIST_ADD(finding->explains.libraries) = held;
}

bool explained_has_library(const struct explained *explained, const struct held *held)
{
    EACH (each, explained->libraries)
        if (*each == held)
            return true;
    return false;
}

bool explained_has_problem(const struct explained *explained, const struct problem *problem)
{
    EACH (each, explained->problems)
        if (*each == problem)
            return true;
    return false;
}

void finding_say(struct finding *finding, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *LIST_ADD(finding->evidence) =
        (struct evidence){label, .text = text_vformat(format, arguments)};
    va_end(arguments);
}
