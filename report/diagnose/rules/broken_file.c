#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

/* The file at which the loader stopped, or else one that it had to pass over. A system's 32-bit
 * copy is in its right place, and no fault. */
static const struct place *broken_place(const struct lookup *lookup)
{
    if (lookup_end(lookup))
        return lookup_end(lookup);
    EACH (place, lookup->places)
        if (place->path && place->state != ELF_OK && place->state != ELF_ABSENT &&
            place->state != ELF_UNKNOWN &&
            (place->source < SEARCH_CACHE || place->state != ELF_WRONG_CLASS))
            return place;
    return NULL;
}

/* Off the path, a damaged file is the fault if it is the only one there is. */
static const struct place *broken_file_of(const struct examination *exam,
                                          const struct problem *problem)
{
    if (!problem->lookup || broken_place(problem->lookup) || replacement_best(exam, problem))
        return problem->lookup ? broken_place(problem->lookup) : NULL;
    EACH (copy, exam->facts->copies)
        if (copy->package && copy->state >= ELF_EMPTY && copy->state <= ELF_CUT &&
            text_equal(path_base(copy->path), problem->name)) {
            struct place *place = NEW(struct place);
            *place = (struct place){.path = copy->path, .state = copy->state};
            return place;
        }
    return NULL;
}

static const struct copy *good_copy(const struct examination *exam, const struct problem *problem)
{
    EACH (place, problem->lookup->places)
        if (place->lost && place->effect == SEARCH_TAKES && place->state == ELF_OK &&
            facts_copy(exam->facts, place->path))
            return facts_copy(exam->facts, place->path);
    return replacement_best(exam, problem);
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), broken = {0};
    EACH (problem, open)
        if (broken_file_of(exam, *problem))
            *LIST_ADD(broken) = *problem;
    if (!broken.count)
        return;

    const struct problem *first = broken.items[0];
    const struct place *place = broken_file_of(exam, first);
    struct finding *finding =
        findings_explain(findings, exam, &broken, "the file for %s %s",
                         wording_product(first->name), wording_state(place->state));
    finding->libraries.count = 0;
    replacement_list replacements = {0};
    EACH (problem, broken) {
        const struct place *own = broken_file_of(exam, *problem);
        texts_add_once(&finding->libraries, own->path);
        finding_say(finding, "file", "%s %s", wording_path(exam->process, own->path),
                    wording_state(own->state));
        replacement_add(&replacements, (*problem)->name, good_copy(exam, *problem),
                        (*problem)->lookup);
    }
    finding_say_wanted(finding, exam, first);
    finding_say_search(finding, exam, first->lookup);

    bool replaceable = replacements.count == broken.count;
    if (replaceable) {
        finding_say(finding, "have", "a good copy in %s",
                    wording_path(exam->process, path_folder(replacements.items[0].copy->path)));
        finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
    }
    if (place->state == ELF_UNREADABLE) {
        struct step step = step_run("chmod a+r");
        texts_add(&step.words, place->path);
        finding_advise_step(finding, "Have its owner make it readable:", step);
        return;
    }
    finding_wants(finding, (struct remedy){REMEDY_RESTORE_COPY,
                                           .copy = facts_copy(exam->facts, place->path)});
    finding_advise_otherwise(finding,
                             replaceable && place->effect == SEARCH_FAILS
                                 ? "Delete the broken file."
                                 : "Install that library again, for this machine's processor.");
}

const struct rule rule_broken_file = {
    .id = "broken-file",
    .layer = LAYER_LIBRARIES,
    .summary = "The file is empty, cut short, a dead link, unreadable or for another processor",
    .explanation =
        "The loader found a file of the right name and could not use it. At an empty or damaged "
        "file it stops, even when a good copy comes later; a cut one can crash the program with "
        "SIGBUS. It passes over a dead link, an unreadable file or one for another processor, and "
        "then reports the library as absent. Python likewise stops at a .pyc file that is cut "
        "short, with \"marshal data too short\".\n"
        "Such files come from a full disk, an interrupted download, a copy that lost its links, or "
        "a container image that was built with the GPU attached. Delete the file or install it "
        "again.",
    .checks = {check, check_bad_bytecode},
};
