#include "report/trial/search/planning.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/change.h"
#include "report/packages/metadata.h"

bool package_may_move(const struct package *package)
{
    return package && package->route == ROUTE_INDEX;
}

/* A bound lets the installer's resolver choose, and starts it near the answer. */
static struct move follower_of(struct bench *bench, const struct package *requirer,
                               const struct package *moved, const char *version)
{
    if (pep440_compare(version, moved->version) > 0)
        return (struct move){requirer->name,
                             .specifiers = text_format(">%s", pep440_public(requirer->version))};
    const struct offering *target = offer_near(catalogue_offers(&bench->catalogue, moved), version);
    const struct offering *then =
        target ? offer_on_day(catalogue_offers(&bench->catalogue, requirer), target->time) : NULL;
    bool is_older = then && pep440_compare(then->version, requirer->version) < 0;
    return (struct move){requirer->name,
                         .specifiers = is_older
                                           ? text_format("<=%s", then->version)
                                           : text_format("<%s", pep440_public(requirer->version))};
}

bool planning_follow(struct bench *bench, const move_list *moves, move_list *followers)
{
    EACH (relation, bench->stock->relations) {
        if (!relation->firm || !relation->required || !relation->requirer->metadata)
            continue;
        const struct package *moved = &relation->required->package;
        const struct move *move = moves_find(moves, moved->name);
        const char *version = move ? move_version(move) : NULL,
                   *wanted = relation->need->specifiers;
        const char *name = relation->requirer->package.name;
        if (!version || !package_meets(moved, wanted) || version_satisfies(version, wanted) ||
            moves_touch(moves, name) || moves_find(followers, name) ||
            text_equal(name, bench->stock->python.project))
            continue;
        const struct package *requirer = stock_package(bench->stock, name);
        if (!package_may_move(requirer) || package_is_held(name))
            return false;
        *LIST_ADD(*followers) = follower_of(bench, requirer, moved, version);
    }
    return true;
}

/* The rules' own planner knows each installer, and where each package came from. It is shown the
 * original, whichever run the moves came from. */
static struct examination examination_of_original(const struct bench *bench,
                                                  const struct fault *fault)
{
    struct examination exam = fault->diagnosis->exams.items[0];
    struct facts *facts = NEW(struct facts);
    facts->system = exam.facts->system;
    *LIST_ADD(facts->pythons) = bench->stock->python;
    exam.facts = facts;
    exam.framework = exam.framework ? stock_package(bench->stock, exam.framework->name) : NULL;
    return exam;
}

static void holds_add(const struct bench *bench, const move_list *moves, struct change *change)
{
    EACH (package, bench->stock->python.packages)
        if (package_is_held(package->name) && !moves_touch(moves, package->name))
            EACH (move, *moves)
                if (move->name && (!stock_package(bench->stock, move->name) ||
                                   stock_needs(bench->stock, move->name, package->name)))
                    texts_add_once(&change->hold, package->name);
}

static bool installs_add(const struct bench *bench, const move_list *moves, bool by_conda,
                         step_list *steps)
{
    struct change change = {0};
    EACH (move, *moves) {
        const struct package *package = stock_package(bench->stock, move->name);
        if (!move->name || (package && package->conda_name) != by_conda)
            continue;
        texts_add(
            by_conda ? &change.conda : &change.install,
            text_format("%s%s", by_conda ? package->conda_name : move->name, move->specifiers));
    }
    if (!change.install.count && !change.conda.count)
        return true;
    holds_add(bench, moves, &change);
    struct examination exam = examination_of_original(bench, moves->items[0].fault);
    step_list planned = change_steps(&exam, &change);
    EACH (step, planned) {
        step->cudatrace = exam.facts->system.cudatrace;
        *LIST_ADD(*steps) = *step;
    }
    return planned.count;
}

static void given_add(const move_list *moves, bool of_packages, step_list *steps)
{
    EACH (move, *moves)
        EACH (step, move->steps)
            if (step_is_of_packages(step) == of_packages)
                *LIST_ADD(*steps) = *step;
}

step_list planning_steps(const struct bench *bench, const move_list *moves)
{
    step_list steps = {0};
    given_add(moves, true, &steps);
    if (!installs_add(bench, moves, true, &steps) || !installs_add(bench, moves, false, &steps))
        return (step_list){0};
    given_add(moves, false, &steps);
    return steps;
}
