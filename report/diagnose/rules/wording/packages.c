#include "report/diagnose/rules/wording/packages.h"

#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"

enum { MOST_REQUIRERS_NAMED = 3, LONGEST_SYMBOL = 200 };

const char *wording_package_name(const struct package *package)
{
    const struct framework *framework = framework_of_package(package->name);
    return framework ? framework->title : package->name;
}

static const char *symbol_shown(const char *symbol)
{
    const char *text = symbol_demangle(symbol);
    return strlen(text) > LONGEST_SYMBOL ? text_format("%.*s...", LONGEST_SYMBOL, text) : text;
}

static void symbol_say(struct finding *finding, const struct examination *exam,
                       const struct missing_symbol *missing)
{
    const struct nearest_symbol *nearest = &missing->nearest;
    const char *file = wording_file(exam->facts, text_or(nearest->file, missing->provider));
    finding_say(finding, "lacks", "%s", symbol_shown(text_or(missing->symbol, missing->version)));
    if (nearest->likeness == LIKE_BUT_ABI)
        finding_say(finding, "", "It was compiled with _GLIBCXX_USE_CXX11_ABI=%d, and %s with %d.",
                    symbol_has_cxx11_abi(missing->symbol), file,
                    !symbol_has_cxx11_abi(missing->symbol));
    else if (nearest->symbol)
        finding_say(finding, "nearest", "%s, in %s", symbol_shown(nearest->symbol), file);
}

void finding_say_failure(struct finding *finding, const struct examination *exam,
                         const struct problem *problem)
{
    /* Where the file that was asked for is itself the one lacking, its asker did not fail. */
    if (problem->kind == PROBLEM_SYMBOL || problem->load->needed ||
        !text_equal(problem->name, problem->load->requested) ||
        !file_is_go_between(problem->requester))
        finding_say(finding, "failed", "%s", wording_path(exam->process, problem->requester));
    if (problem->kind == PROBLEM_SYMBOL)
        symbol_say(finding, exam, &problem->missing);
    else
        finding_say(finding, "lacks", "%s", wording_path(exam->process, problem->name));
    finding_say_tries(finding, problem);
}

void finding_say_requirers(struct finding *finding, const struct package *package)
{
    text_list names = {0};
    EACH (requirer, package->required_by)
        if (!requirer->extra && names.count < MOST_REQUIRERS_NAMED)
            texts_add(&names, text_format("%s %s", requirer->name, requirer->version));
    if (names.count)
        finding_say(finding, "", "%s is required by %s.", package->name, texts_join_prose(&names));
}

void finding_weigh_swallowed(struct finding *finding, const struct examination *exam,
                             const struct package *package)
{
    if (finding->severity < SEVERITY_ERROR)
        finding->severity = exam->predicted ? SEVERITY_ERROR : SEVERITY_WARNING;
    if (finding->cost.fatal || exam->predicted)
        return;
    struct cost cost = cost_of_hidden_loads(&exam->fate, &exam->problems, package);
    finding_say(finding, "", "The program went on without it%s.",
                cost.fatal ? " and failed later, probably for this reason" : "");
    if (cost.fatal) {
        finding->severity = SEVERITY_ERROR;
        finding->basis = BASIS_INFERRED;
        finding_bears(finding, cost);
    }
}
