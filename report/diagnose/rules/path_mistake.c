#include <fnmatch.h>
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/machine/library_path.h"
#include "report/packages/site.h"

/* One letter added, dropped or changed, or two swapped. Digits make another release, not a slip. */
static bool is_typo(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    a += same;
    b += same;
    if (!*a || !*b || strchr("0123456789", *a) || strchr("0123456789", *b))
        return false;
    return text_equal(a + 1, b + 1) || text_equal(a + 1, b) || text_equal(a, b + 1) ||
           (a[0] == b[1] && a[1] == b[0] && text_equal(a + 2, b + 2));
}

static bool is_beside(const char *entry, const char *folder)
{
    static const char *const siblings[] = {"bin", "include", "*", NULL};
    bool lib =
        strncasecmp(path_base(entry), "lib", 3) == 0 && strlen(path_base(entry)) <= strlen("lib64");
    return (lib || text_index(siblings, path_base(entry)) >= 0) &&
           path_within(folder, path_folder(entry)) &&
           texts_split(path_folder(entry), "/").count > 1 &&
           !text_equal(path_folder(entry), "/usr/local") && !python_site_of(folder);
}

/* How an entry falls short of the copy, or NULL if it was not aimed at it. */
static const char *near_miss(const struct path_entry *entry, const struct copy *copy)
{
    const char *folder = path_tidy(path_folder(copy->path));
    if (entry->pattern)
        return fnmatch(entry->pattern, folder, 0) == 0 ? entry->flaw : NULL;
    if (text_equal(entry->meant, folder))
        return entry->flaw;
    if (text_equal(path_folder(entry->meant), folder) && text_has(path_base(entry->meant), ".so"))
        return "that is a file, and it takes only folders";
    /* A conda lib folder holds site-packages, and is not meant for the wheels in there. */
    if (path_within(folder, entry->meant) &&
        texts_split(folder + strlen(entry->meant), "/").count <= 3 &&
        !text_equal(entry->meant, "/"))
        return "the loader does not look into subfolders";
    if (is_beside(entry->meant, folder) && !path_within(folder, entry->meant))
        return "the libraries are in a folder beside it";
    return is_typo(entry->meant, folder) ? "it is misspelt" : NULL;
}

/* Such an entry is right as far as it goes. */
static bool holds_libraries(const struct examination *exam, const char *folder)
{
    EACH (copy, exam->facts->copies)
        if (text_equal(path_tidy(path_folder(copy->path)), folder))
            return true;
    return false;
}

static bool names_folder(const struct environment *environment, const char *variable,
                         const struct copy *copy)
{
    path_entry_list entries = library_path_read(settings_get(&environment->variables, variable),
                                                &environment->variables, environment->cwd);
    EACH (entry, entries)
        if (!entry->pattern && text_equal(entry->meant, path_tidy(path_folder(copy->path))))
            return true;
    return false;
}

static const char *mistake_with(const struct examination *exam, const struct problem *problem,
                                const struct copy *copy)
{
    const struct environment *at_exec = exam->process->environment,
                             *at_call = problem->load->environment;
    path_entry_list entries = library_path_read(process_variable(exam->process, "LD_LIBRARY_PATH"),
                                                &at_exec->variables, at_exec->cwd);
    EACH (entry, entries)
        if (near_miss(entry, copy) && (entry->flaw || !holds_libraries(exam, entry->meant)))
            return text_format("LD_LIBRARY_PATH has '%s', but %s.", entry->written,
                               near_miss(entry, copy));
    if (names_folder(at_exec, "LD_LIBRARY_PATH", copy))
        return text_equal(at_exec->cwd, at_call->cwd)
                   ? NULL
                   : "LD_LIBRARY_PATH names the folder by a relative path, and the program has "
                     "moved to another working folder.";
    if (exam_overridden_path(exam) &&
        names_folder(exam->trace->launches.items[0]->environment, "LD_LIBRARY_PATH", copy))
        return "The folder was on LD_LIBRARY_PATH at the start, but the job replaced that "
               "variable.";
    if (names_folder(at_call, "LD_LIBRARY_PATH", copy))
        return "The program set LD_LIBRARY_PATH while it ran, but the loader reads it only once, "
               "at the start.";
    /* LIBRARY_PATH has an honest use, in building. */
    for (const char *const *name = library_path_lookalikes; *name; name++)
        if (!text_equal(*name, "LIBRARY_PATH") && names_folder(at_call, *name, copy))
            return text_format("The folder is in %s, but the loader reads only LD_LIBRARY_PATH.",
                               *name);
    return NULL;
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), missed = {0};
    replacement_list replacements = {0};
    text_list mistakes = {0};
    EACH (problem, open)
        EACH (copy, exam->facts->copies) {
            bool fits = text_equal(path_base(copy->path), (*problem)->name) &&
                        replacement_suits(exam, *problem, copy);
            const char *mistake = fits ? mistake_with(exam, *problem, copy) : NULL;
            if (!mistake)
                continue;
            texts_add_once(&mistakes, mistake);
            *LIST_ADD(missed) = *problem;
            replacement_add(&replacements, (*problem)->name, copy, (*problem)->lookup);
            break;
        }
    if (!missed.count)
        return;

    struct finding *finding = findings_explain(
        findings, exam, &missed, "the attempt to put %s on the library path has a mistake in it",
        wording_products(&missed));
    EACH (mistake, mistakes)
        finding_say(finding, "", "%s", *mistake);
    finding_say_wanted(finding, exam, missed.items[0]);
    finding_say(finding, "have", "%s",
                wording_path(exam->process, replacements.items[0].copy->path));
    finding_say_others(finding, &missed);
    replacement_complete(finding, exam, &replacements);
    finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
}

const struct rule rule_path_mistake = {
    .id = "path-mistake",
    .layer = LAYER_LIBRARIES,
    .summary = "The attempt to put the library on the path is faulty",
    .explanation =
        "LD_LIBRARY_PATH must name the very folders that hold the libraries, joined by colons. The "
        "loader does not look into subfolders, remove quotes, or expand ~, *, variables or "
        "commands; "
        "and a .env file, a service or a container's settings pass such shell syntax on as it is. "
        "The loader reads the variable once, as the program starts, so setting os.environ in "
        "Python or a notebook has no effect on that process.\n"
        "Export the variable in the shell, with absolute paths, before you start the program.",
    .checks = {check},
};
