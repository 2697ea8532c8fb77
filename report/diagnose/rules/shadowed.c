#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/machine/fix_sources.h"
#include "tracer/gpu/catalog.h"

static void contest_say(struct finding *finding, const struct examination *exam, const char *winner,
                        const struct lookup *lookup, const struct copy *meant)
{
    const struct place *end = lookup ? lookup_end(lookup) : NULL;
    const struct copy *copy = facts_copy(exam->facts, winner);
    finding_say(finding, "loaded", "%s%s%s", wording_path(exam->process, winner),
                copy && copy->version ? text_format(" (%s)", copy->version) : "",
                end && end->source != SEARCH_DIRECT
                    ? text_format(", by %s", search_source_names[end->source])
                    : "");
    finding_say(finding, "meant", "%s%s", wording_path(exam->process, meant->path),
                meant->version ? text_format(" (%s)", meant->version) : "");
}

static void cure_advise(struct finding *finding, const struct examination *exam, const char *winner,
                        const replacement_list *replacements)
{
    finding_wants(finding, (struct remedy){REMEDY_UNPRELOAD, .path = winner});
    bool next_in_line = true;
    EACH (replacement, *replacements) {
        const struct place *next = NULL;
        if (replacement->lookup && !replacement->lookup->reused)
            EACH (place, replacement->lookup->places)
                next = !next && place->lost && place->effect != SEARCH_GOES_ON ? place : next;
        const struct copy *copy = next ? facts_copy(exam->facts, next->path) : NULL;
        next_in_line &= copy && text_equal(copy->real, replacement->copy->real);
    }
    if (next_in_line)
        finding_wants(finding, (struct remedy){REMEDY_DROP_FOLDER, .otherwise = true,
                                               .path = path_tidy(path_folder(winner))});
    finding_wants(
        finding, (struct remedy){REMEDY_REPLACE, .otherwise = true, .replacements = *replacements});
}

static const struct copy *definer_of(const struct examination *exam,
                                     const struct missing_symbol *missing)
{
    if (!missing->provider || !missing->definers.count ||
        library_same_stem(missing->provider, "libcuda.so") ||
        (!missing->symbol && !catalog_find(missing->provider)) ||
        text_starts(missing->version, "GLIBC") || text_starts(missing->version, "CXXABI"))
        return NULL;
    return facts_copy(exam->facts, missing->definers.items[0]);
}

static const char *symbol_headline(const struct missing_symbol *missing)
{
    return text_format("the wrong copy of %s was loaded, which lacks what %s needs",
                       wording_product(missing->provider),
                       wording_product(text_or(missing->needer, "the program")));
}

static void symbol_explain(struct finding *finding, const struct examination *exam,
                           const struct missing_symbol *missing, const struct lookup *lookup)
{
    const struct copy *meant = definer_of(exam, missing);
    contest_say(finding, exam, missing->provider, lookup, meant);
    finding_say(finding, "lacks", "%s, which the other copy has",
                text_or(missing->symbol, missing->version));
    replacement_list replacements = {0};
    replacement_add(&replacements, lookup ? lookup->name : missing->provider, meant, lookup);
    cure_advise(finding, exam, missing->provider, &replacements);
    EACH (held, exam->held)
        if (text_equal(path_folder(held->load->path), path_folder(missing->provider)))
            finding_explains_library(finding, held);
}

/* The load succeeded, but the loader ends the program, with 127, at the first call. */
static void lazy_symbol_explain(const struct examination *exam, finding_list *findings,
                                const struct held *held)
{
    struct cost cost = cost_of_lazy_symbol(&exam->fate);
    struct finding *finding = findings_add(findings, cost.fatal ? SEVERITY_ERROR : SEVERITY_WARNING,
                                           BASIS_INFERRED, "%s", symbol_headline(held->missing));
    finding_bears(finding, cost);
    texts_add(&finding->libraries, held->missing->provider);
    symbol_explain(finding, exam, held->missing, held->lookup);
}

/* The copy that the requester carries with it, if one from the user's path won over that. */
static const struct copy *displaced_by(const struct examination *exam, const struct held *held)
{
    const struct place *source = load_source(held->load, held->lookup);
    if (explained_has_library(&exam->explained, held) || !held->copy || !source ||
        catalog_find(held->load->path)->family == FAMILY_DRIVER ||
        source->source != SEARCH_LIBRARY_PATH)
        return NULL;
    EACH (place, held->lookup->places) {
        const struct copy *copy = place->lost && place->source == SEARCH_RUNPATH
                                      ? facts_copy(exam->facts, place->path)
                                      : NULL;
        if (copy && copy->state == ELF_OK && !copy->stub)
            return copies_alike(copy, held->copy) ? NULL : copy;
    }
    return NULL;
}

static void check_displaced(const struct examination *exam, finding_list *findings)
{
    const struct held *first = NULL;
    replacement_list replacements = {0};
    text_list winners = {0}, others = {0};
    struct explained explains = {0};
    bool all_newer = true;
    EACH (held, exam->held) {
        const struct copy *meant = displaced_by(exam, held);
        if (!meant)
            continue;
        replacement_add(&replacements, held->name, meant, held->lookup);
        texts_add(&winners, held->load->path);
        texts_add_once(&others, first ? held->name : NULL);
        all_newer &= meant->version && held->copy->version &&
                     version_compare(held->copy->version, meant->version) > 0;
        first = first ? first : held;
        *LIST_ADD(explains.libraries) = held;
    }
    if (!first)
        return;
    struct finding *finding =
        findings_add(findings, all_newer ? SEVERITY_NOTE : SEVERITY_WARNING, BASIS_INFERRED,
                     "%s on LD_LIBRARY_PATH won over the copy that came with the program",
                     wording_copy(exam, first->load->real));
    finding->libraries = winners;
    finding->explains = explains;
    contest_say(finding, exam, first->load->path, first->lookup, replacements.items[0].copy);
    if (others.count)
        finding_say(finding, "also", "%s", texts_join(&others, ", "));
    finding_say(finding, "",
                all_newer ? "A newer copy usually works."
                          : "It loaded, but may fail or give other results later.");
    cure_advise(finding, exam, first->load->path, &replacements);
}

static bool is_programs_own(const struct examination *exam, const struct copy *copy)
{
    return copy && fix_sources_offer(exam->facts, copy).own;
}

/* The file that lacks a symbol may be the right one, and the file that wants it the stranger: a
 * part of cuDNN from a toolkit, beside the parts that came with the program. Gives the meant part.
 */
static const struct copy *meant_for_needer(const struct examination *exam,
                                           const struct missing_symbol *missing)
{
    const struct copy *provider = facts_copy(exam->facts, missing->provider),
                      *needer = facts_copy(exam->facts, missing->needer);
    if (!catalog_find(missing->needer) || !needer || !is_programs_own(exam, provider) ||
        is_programs_own(exam, needer))
        return NULL;
    return replacement_sibling(exam, provider, path_base(missing->needer));
}

static void stranger_explain(const struct examination *exam, finding_list *findings,
                             const struct problem *problem, const struct copy *meant)
{
    const struct missing_symbol *missing = &problem->missing;
    const struct lookup *lookup = NULL;
    if (problem->retrace)
        EACH (each, problem->retrace->lookups)
            lookup = text_equal(each->found, missing->needer) ? each : lookup;
    const struct place *end = lookup ? lookup_end(lookup) : NULL;
    struct finding *finding =
        findings_explain(findings, exam, JUST(problem),
                         "another %s%s intrudes on the one that came with the program",
                         wording_product(missing->needer),
                         end && end->source == SEARCH_LIBRARY_PATH ? " on LD_LIBRARY_PATH" : "");
    finding->libraries = (text_list){0};
    texts_add(&finding->libraries, missing->needer);
    contest_say(finding, exam, missing->needer, lookup, meant);
    finding_say(finding, "wants", "%s, which only its own release of %s has",
                text_or(missing->symbol, missing->version), path_base(missing->provider));
    replacement_list replacements = {0};
    replacement_add(&replacements, path_base(missing->needer), meant, lookup);
    replacement_complete(finding, exam, &replacements);
    cure_advise(finding, exam, missing->needer, &replacements);
}

static void check_failed(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_SYMBOL);
    EACH (each, open) {
        const struct missing_symbol *missing = &(*each)->missing;
        if (meant_for_needer(exam, missing))
            stranger_explain(exam, findings, *each, meant_for_needer(exam, missing));
        else if (definer_of(exam, missing))
            symbol_explain(
                findings_explain(findings, exam, JUST(*each), "%s", symbol_headline(missing)), exam,
                missing, (*each)->lookup);
    }
}

/* One folder's libraries won together, so the first of them speaks for the rest. */
static void check_lazy(const struct examination *exam, finding_list *findings)
{
    text_list folders = {0};
    EACH (held, exam->held)
        if (!explained_has_library(&exam->explained, held) && held->missing &&
            definer_of(exam, held->missing) &&
            texts_add_once(&folders, path_folder(held->missing->provider)))
            lazy_symbol_explain(exam, findings, held);
}

const struct rule rule_shadowed = {
    .id = "shadowed",
    .layer = LAYER_LIBRARIES,
    .summary = "Another copy of a library won over the one that was meant",
    .explanation = "A wheel carries its CUDA libraries with it and has their folders built in (its "
                   "RUNPATH). But "
                   "the loader looks in LD_LIBRARY_PATH first, and reuses any library of the same "
                   "name that is "
                   "already loaded. A toolkit on that path therefore replaces the wheel's "
                   "libraries with its own. "
                   "If they are older, a load fails with \"undefined symbol\", and the message "
                   "names the library "
                   "that needs the symbol, not the one that lacks it.\n"
                   "Take the toolkit off LD_LIBRARY_PATH: wheels do not need it. If something else "
                   "does, redirect "
                   "just the one library.",
    .checks = {check_failed, check_lazy, check_displaced},
};
