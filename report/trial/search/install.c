#include "report/trial/search/install.h"

#include "report/base/clock.h"
#include "report/base/units.h"
#include "report/trial/search/harm.h"
#include "report/trial/search/planning.h"
#include "report/trial/search/step_commands.h"

enum { MOST_RESOLUTIONS = 3 };

/* Gives the installer's complaint, or NULL. */
static const char *step_take(struct bench *bench, const struct step *step, const char **absent_tool)
{
    text_list words = step_words(bench, step);
    setting_list variables = step_variables(bench, step);
    if (step->kind == STEP_MAKE_FOLDER)
        texts_add(&bench->sandbox.made, words.items[words.count - 1]);
    struct child child = sandbox_installer(&bench->sandbox, &words, &variables);
    double start = clock_seconds(CLOCK_MONOTONIC);
    bool done = child_run(&child, bench_seconds_left(bench));
    bench->others_seconds += clock_seconds(CLOCK_MONOTONIC) - start;
    if (child.ending.error && step_is_of_packages(step))
        *absent_tool = words.items[0];
    return done ? NULL : sandbox_undo_paths(&bench->sandbox, child_complaint(&child));
}

static const struct offering *offer_listed(const struct bench *bench, const char *name,
                                           const char *version)
{
    const offer_list *offers = map_get(&bench->catalogue.by_name, name);
    return offers && version ? offer_near(offers, version) : NULL;
}

/* Where no index has said, the size of its compiled files stands for that of its wheel. */
static void download_count(struct bench *bench, const struct installed *installed)
{
    const struct package *package = &installed->package;
    const struct offering *offer = offer_listed(bench, package->name, package->version);
    if (!map_add_once(&bench->fetched, text_format("%s %s", package->name, package->version)))
        return;
    bench->bytes += offer ? offer->bytes : 0;
    if (!offer || !offer->bytes)
        EACH (file, installed->compiled)
            bench->bytes += file->size;
}

static const char *download_refusal(const struct bench *bench, const move_list *moves)
{
    int64_t bytes = bench->bytes;
    EACH (move, *moves) {
        const char *version = move_version(move);
        const struct offering *offer = version ? offer_listed(bench, move->name, version) : NULL;
        if (offer && !map_get(&bench->fetched, text_format("%s %s", move->name, version)))
            bytes += offer->bytes;
    }
    return bytes > bench->limits.bytes ? text_format("it would pass the limit of --download, %s",
                                                     units_bytes(bench->limits.bytes))
                                       : NULL;
}

static void compiled_forget(struct bench *bench, const struct installation_result *result)
{
    EACH (path, bench->changed)
        sandbox_forget_compiled(&bench->sandbox, *path);
    bench->changed.count = 0;
    EACH (change, result->changes) {
        const struct installed *installed = stock_installed(result->stock, change->name);
        if (!installed)
            continue;
        download_count(bench, installed);
        EACH (path, installed->folders)
            texts_add(&bench->changed, *path);
        EACH (path, installed->modules)
            texts_add(&bench->changed, *path);
    }
    EACH (path, bench->changed)
        sandbox_forget_compiled(&bench->sandbox, *path);
}

static bool steps_take(struct bench *bench, struct installation_result *result,
                       struct failure *failure)
{
    const char *absent_tool = NULL;
    bool installs = false;
    EACH (step, result->steps) {
        installs |= step_is_of_packages(step);
        if (step_is_of_variable(step))
            step_set_in(step, &result->variables);
        else if (!result->refusal)
            result->refusal = step_take(bench, step, &absent_tool);
    }
    const struct sandbox *sandbox = &bench->sandbox;
    if (installs && !result->refusal) {
        result->stock = stock_read(sandbox_path(sandbox, bench->original.executable),
                                   sandbox_user_base(sandbox));
        result->changes = stock_changes(bench->stock, result->stock);
    }
    compiled_forget(bench, result);
    return !absent_tool ||
           fail(failure,
                "%s, which made this environment, cannot be started; install it or put it on PATH",
                absent_tool);
}

/* pip and `uv pip` overlook the requirements of a package that the command does not name. */
static bool overlooked_add(const struct bench *bench, const struct stock *after, move_list *moves)
{
    size_t before = moves->count;
    pin_list broken = stock_newly_unmet(bench->stock, after);
    EACH (pin, broken)
        if (!moves_touch(moves, pin->requirer) && !package_is_held(pin->requirer) &&
            package_may_move(stock_package(bench->stock, pin->requirer)))
            *LIST_ADD(*moves) = (struct move){pin->requirer, .specifiers = ""};
    return moves->count > before;
}

bool install_moves(struct bench *bench, const move_list *moves, struct installation_result *result,
                   struct failure *failure)
{
    move_list followers = {0};
    planning_follow(bench, moves, &followers);
    move_list all = moves_join(moves, &followers);
    for (int round = 0; round < MOST_RESOLUTIONS; round++) {
        *result = (struct installation_result){
            planning_steps(bench, &all), download_refusal(bench, &all), .stock = bench->stock};
        if (moves->count && !result->steps.count)
            result->refusal = "this environment's installer cannot make that change";
        if (result->refusal)
            return true;
        if (!sandbox_reset(&bench->sandbox, failure) || !steps_take(bench, result, failure))
            return false;
        if (result->refusal || !overlooked_add(bench, result->stock, &all))
            break;
    }
    if (!result->refusal)
        result->refusal = harm_done(bench->stock, result->stock, &all);
    return true;
}
