#include "report/diagnose/fixes/repair.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/analysis/links.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/system_libraries.h"
#include "tracer/gpu/catalog.h"

enum { DEEPEST_DEPENDENCY = 4 };

static const char *joined_with_old(const struct examination *exam, const char *name,
                                   const text_list *entries)
{
    const char *old = process_variable(exam->process, name), *added = texts_join(entries, ":");
    return old && *old ? text_format("%s:%s", added, old) : added;
}

/* Whether a copy in a folder at the head of the path would win over one that the program has, or
 * over one of its own wheels that it has not come to yet. */
static bool would_displace(const struct examination *exam, const struct copy *copy)
{
    EACH (held, exam->held)
        if (text_equal(held->name, path_base(copy->path)) &&
            !text_equal(held->load->real, copy->real))
            return true;
    EACH (python, exam->facts->pythons)
        EACH (own, exam->facts->copies)
            if (texts_have(&python->sites, own->installation) &&
                !text_equal(own->real, copy->real) &&
                text_equal(path_base(own->path), path_base(copy->path)))
                return true;
    return false;
}

bool repair_path_serves(const struct examination *exam, const replacement_list *replacements,
                        const struct replacement *replacement)
{
    const char *folder = path_folder(replacement->copy->path);
    const struct place *end = replacement->lookup ? lookup_end(replacement->lookup) : NULL;
    if (exam_overridden_path(exam) ||
        !text_equal(replacement->name, path_base(replacement->copy->path)) ||
        strpbrk(folder, ":;$") ||
        (replacement->copy->among_others && catalog_find(replacement->name)) ||
        (replacement->lookup && replacement->lookup->reused) ||
        (end && end->source < SEARCH_LIBRARY_PATH))
        return false;
    EACH (copy, exam->facts->copies)
        if (text_equal(path_folder(copy->path), folder) &&
            !replacement_has(replacements, copy->path) && would_displace(exam, copy))
            return false;
    return replacement->copy->origin != ORIGIN_CONDA || catalog_find(replacement->name) ||
           system_library_find(replacement->name);
}

void repair_by_replacement(struct finding *finding, const struct examination *exam,
                           const replacement_list *replacements)
{
    text_list folders = {0};
    EACH (replacement, *replacements) {
        if (!repair_path_serves(exam, replacements, replacement)) {
            repair_by_redirect(finding, exam, replacements);
            return;
        }
        texts_add_once(&folders, path_folder(replacement->copy->path));
    }
    /* conda's FFmpeg needs conda's C++ library too, so a redirect of it alone would fail. */
    bool with_others = replacements->items[0].copy->origin == ORIGIN_CONDA &&
                       !catalog_find(replacements->items[0].name);
    fix_add_step(finding,
                 text_format("Put %s first on the library path%s:",
                             folders.count > 1 ? "those folders" : "that folder",
                             with_others
                                 ? ". Programs in this shell then take conda's other libraries too"
                                 : ""),
                 exam_step_prepend(exam, "LD_LIBRARY_PATH", folders));
}

void repair_by_redirect(struct finding *finding, const struct examination *exam,
                        const replacement_list *replacements)
{
    if (exam_overridden_path(exam))
        finding_say(
            finding, "",
            "The job sets LD_LIBRARY_PATH itself, so a lasting cure belongs where it does that.");
    text_list redirects = {0}, folders = {0};
    struct step step = exam_step_run_job(exam, "cudatrace run");
    EACH (replacement, *replacements) {
        const char *redirect =
            text_format("%s=%s", path_base(replacement->name), replacement->copy->path);
        texts_add(&redirects, quote_list_entry(redirect));
        texts_add(&step.words, "--redirect");
        texts_add(&step.words, redirect);
        /* cuDNN and others open their parts only when they are first used. */
        const char *folder = path_folder(replacement->copy->path);
        if (replacement->lookup && !lookup_end(replacement->lookup) &&
            text_equal(replacement->name, path_base(replacement->copy->path)) &&
            texts_add_once(&folders, quote_list_entry(folder))) {
            texts_add(&step.words, "--path");
            texts_add(&step.words, folder);
        }
    }
    texts_add(&step.words, "--");
    /* Start-up dependencies can be redirected only for the program that `run` itself starts. */
    const struct program *program = &exam->facts->program;
    if (program->start.program && !text_equal(program->start.program, program->path)) {
        fix_add_step(finding,
                     text_format("Where the job starts %s, put this in front of it:",
                                 path_base(program->start.program)),
                     (struct step){STEP_RUN, .words = step.words});
        return;
    }
    *LIST_ADD(step.same_as) = (struct setting){
        "CUDATRACE_REDIRECT", joined_with_old(exam, "CUDATRACE_REDIRECT", &redirects)};
    if (folders.count)
        *LIST_ADD(step.same_as) =
            (struct setting){"CUDATRACE_PATH", joined_with_old(exam, "CUDATRACE_PATH", &folders)};
    fix_add_step(finding,
                 text_format("Run with just %s redirected:",
                             replacements->count > 1 ? "these libraries" : "this library"),
                 step);
}

void repair_by_linking(struct finding *finding, const replacement_list *replacements)
{
    step_list links = {0};
    EACH (replacement, *replacements) {
        const struct copy *copy = replacement->copy;
        if (!replacement->lookup || !lookup_searches(replacement->lookup, copy))
            return;
        *LIST_ADD(links) = (struct step){
            STEP_LINK,
            .path = path_join(path_folder(copy->path), path_base(replacement->name)),
            .target = copy->path,
            .needs_root = copy->origin == ORIGIN_SYSTEM,
        };
    }
    fix_add(finding, "Add the missing name, which is safe within one release:")->steps = links;
}

static bool depends_on_folder(const struct lookup *lookup, const char *folder)
{
    bool from_there = lookup->found && text_equal(path_tidy(path_folder(lookup->found)), folder);
    EACH (place, lookup->places)
        if (place->lost && place->effect != SEARCH_GOES_ON && !text_equal(place->folder, folder))
            return from_there && place->effect == SEARCH_FAILS;
    return from_there;
}

static bool folder_is_needed(const struct examination *exam, const char *folder)
{
    EACH (load, exam->process->loads)
        if (load->path && !catalog_find(load->path) &&
            text_equal(path_tidy(path_folder(load->path)), folder))
            return true;
    EACH (held, exam->held)
        if (held->lookup && !(held->copy && held->copy->stub) &&
            depends_on_folder(held->lookup, folder))
            return true;
    EACH (problem, exam->problems)
        if (problem->retrace)
            EACH (lookup, problem->retrace->lookups)
                if (depends_on_folder(lookup, folder))
                    return true;
    return false;
}

bool repair_by_dropping(struct finding *finding, const struct examination *exam, const char *folder)
{
    text_list entries = texts_split(process_variable(exam->process, "LD_LIBRARY_PATH"), ":;"),
              kept = {0};
    EACH (entry, entries)
        if (!text_equal(path_tidy(path_join(exam->process->environment->cwd, *entry)), folder))
            texts_add(&kept, *entry);
    if (kept.count == entries.count || exam_overridden_path(exam) || folder_is_needed(exam, folder))
        return false;
    fix_add_step(finding,
                 text_format("Take %s off the library path:", wording_path(exam->process, folder)),
                 step_set("LD_LIBRARY_PATH", kept.count ? texts_join(&kept, ":") : NULL));
    return true;
}

static text_list preloads_of(const struct examination *exam)
{
    text_list all = texts_split(process_variable(exam->process, "LD_PRELOAD"), ": "), users = {0};
    EACH (entry, all)
        if (!text_starts(path_base(*entry), "libcudatrace.so"))
            texts_add(&users, *entry);
    return users;
}

/* On its own, a library no longer finds what it found through its importer's RPATH. */
static void inherited_add(text_list *preloads, const struct retrace *retrace, const char *path,
                          int depth)
{
    EACH (lookup, retrace->lookups) {
        const struct place *end = lookup_end(lookup);
        if (!end || !lookup->found || end->source != SEARCH_RPATH || depth == DEEPEST_DEPENDENCY ||
            !text_equal(path_tidy(text_or(lookup->requester, "")), path_tidy(path)) ||
            text_equal(end->owner, lookup->requester))
            continue;
        inherited_add(preloads, retrace, lookup->found, depth + 1);
        texts_add_once(preloads, strchr(lookup->found, ' ') ? path_base(lookup->found)
                                                            : path_tidy(lookup->found));
    }
}

void repair_by_preload(struct finding *finding, const struct examination *exam, const char *summary,
                       const char *path, const struct retrace *retrace)
{
    /* LD_PRELOAD cannot hold a space, but a bare name is looked for on a path that can. */
    bool by_name = strchr(path, ' ');
    if (strchr(path, ':') || strchr(path_base(path), ' '))
        return;
    text_list preloads = preloads_of(exam), folders = {0};
    if (retrace)
        inherited_add(&preloads, retrace, path, 0);
    texts_add(&preloads, by_name ? path_base(path) : path);
    texts_add(&folders, path_folder(path));
    struct step step = exam_step_run_job(exam, NULL);
    if (by_name)
        *LIST_ADD(step.variables) =
            (struct setting){"LD_LIBRARY_PATH", joined_with_old(exam, "LD_LIBRARY_PATH", &folders)};
    *LIST_ADD(step.variables) = (struct setting){"LD_PRELOAD", texts_join(&preloads, ":")};
    fix_add_step(finding, summary, step);
}

bool repair_by_unpreloading(struct finding *finding, const struct examination *exam,
                            const char *path)
{
    text_list preloads = preloads_of(exam), kept = {0};
    EACH (entry, preloads)
        if (!text_equal(*entry, path_base(path)) &&
            !text_equal(path_tidy(path_join(exam->process->environment->cwd, *entry)),
                        path_tidy(path)))
            texts_add(&kept, *entry);
    if (kept.count < preloads.count)
        fix_add_step(finding, "It was forced in by LD_PRELOAD. Take it out of there:",
                     step_set("LD_PRELOAD", kept.count ? texts_join(&kept, ":") : NULL));
    return kept.count < preloads.count;
}
