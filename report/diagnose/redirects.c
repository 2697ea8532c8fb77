#include "report/diagnose/redirects.h"

#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/fixes/repair.h"

static bool is_listed(const struct redirect_summary *summary, const struct redirect *redirect)
{
    EACH (known, summary->used)
        if ((*known)->action == redirect->action &&
            text_equal((*known)->target, redirect->target) &&
            text_equal(path_base((*known)->name), path_base(redirect->name)))
            return true;
    return false;
}

/* --fix records why it left each load to fail, also those that the program did not need. */
static bool declines_mere_try(const struct examination *exam, const struct redirect *redirect)
{
    if (redirect->action != REDIRECT_REFUSED || redirect->needed ||
        !text_equal(redirect->source, "fix"))
        return false;
    EACH (problem, exam->problems)
        if (problem->load->id == redirect->load && explained_has_problem(&exam->explained, problem))
            return false;
    EACH (load, exam->process->loads)
        if (load->id == redirect->load)
            return load->outcome == OUTCOME_FAILED;
    return false;
}

/* No path reaches a library that is opened by its full name, or found by RPATH. */
static bool is_beyond_reach(const struct replacement *replacement)
{
    const struct place *end = replacement->lookup ? lookup_end(replacement->lookup) : NULL;
    return strchr(replacement->name, '/') || (end && end->source == SEARCH_RPATH);
}

/* A folder of links holds just these libraries, so it displaces nothing else on the path. */
static struct fix fix_by_links(const replacement_list *replacements)
{
    static const char folder[] = "~/.local/lib/cuda-links";
    step_list steps = {0};
    *LIST_ADD(steps) = (struct step){STEP_MAKE_FOLDER, .path = folder, .in_home = true};
    text_list beyond = {0};
    EACH (replacement, *replacements)
        if (is_beyond_reach(replacement))
            texts_add_once(&beyond, path_base(replacement->name));
        else
            *LIST_ADD(steps) =
                (struct step){STEP_LINK, .path = path_join(folder, replacement->name),
                              .target = replacement->copy->path, .replaces = true, .in_home = true};
    const char *limit = text_format(
        "The program has its own path to %s built in: to do without the redirect, install "
        "the other release in its place.",
        texts_join_prose(&beyond));
    if (steps.count == 1)
        return (struct fix){.summary = limit};
    *LIST_ADD(steps) = step_prepend("LD_LIBRARY_PATH", texts_split(folder, ":"), NULL);
    steps.items[steps.count - 1].in_home = true;
    return (struct fix){
        text_format("%s%sTo keep %s without cudatrace, run this and put its export in your shell's "
                    "profile:",
                    beyond.count ? limit : "", beyond.count ? " " : "",
                    beyond.count ? "the rest" : "this"),
        .steps = steps,
    };
}

static struct fix permanent_fix(const struct redirect_summary *summary,
                                const struct examination *exam)
{
    replacement_list replacements = {0};
    bool all_known = true;
    EACH (each, summary->used) {
        const struct redirect *redirect = *each;
        if (redirect->action != REDIRECT_REDIRECTED || !redirect->target)
            continue;
        const struct copy *known = facts_copy(exam->facts, redirect->target);
        struct copy *copy = NEW(struct copy);
        *copy = known ? *known : *copy;
        copy->path = redirect->target;
        all_known &= known != NULL;
        const struct lookup *lookup = NULL;
        EACH (held, exam->held)
            lookup = text_equal(held->name, redirect->name) ? held->lookup : lookup;
        replacement_add(&replacements, redirect->name, copy, lookup);
    }

    text_list folders = {0};
    EACH (replacement, replacements) {
        if (!all_known || !repair_path_serves(exam, &replacements, replacement))
            return fix_by_links(&replacements);
        texts_add_once(&folders, path_folder(replacement->copy->path));
    }
    if (!folders.count)
        return (struct fix){0};
    return fix_of_step("To keep this without cudatrace, put this in your shell's profile:",
                       step_prepend("LD_LIBRARY_PATH", folders, NULL));
}

void redirects_add(struct redirect_summary *summary, const struct examination *exam)
{
    size_t before = summary->used.count;
    EACH (redirect, exam->process->redirects)
        if (!is_listed(summary, redirect) && !declines_mere_try(exam, redirect))
            *LIST_ADD(summary->used) = redirect;
    if (summary->used.count > before)
        summary->permanent = permanent_fix(summary, exam);
}
