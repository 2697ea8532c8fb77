#include "report/steps/step.h"

#include "report/base/text.h"

struct step step_set(const char *name, const char *value)
{
    struct step step = {value ? STEP_SET : STEP_UNSET, .name = name};
    texts_add_once(&step.values, value);
    return step;
}

struct step step_prepend(const char *name, text_list folders, const char *old)
{
    return (struct step){STEP_PREPEND, .name = name, .values = folders, .old = old};
}

struct step step_run(const char *words)
{
    return (struct step){STEP_RUN, .words = texts_split(words, " "),
                         .has_pattern = text_has(words, "*")};
}

struct step step_run_as_root(const char *words)
{
    struct step step = step_run(words);
    step.needs_root = true;
    return step;
}

struct step step_run_on_host(const char *words)
{
    struct step step = step_run_as_root(words);
    step.for_host = true;
    return step;
}

/* `python -m compileall` would exit with 1, since many packages ship a file for another release of
 * Python. It writes bytecode whatever forbids an import to. */
struct step step_compile(const struct python *python, const char *exe, int optimize, bool anew,
                         text_list paths)
{
    struct step step = {.kind = STEP_RUN};
    texts_add(&step.words, text_or(python ? python->executable : NULL, text_or(exe, "python3")));
    texts_add_once(&step.words, optimize > 1 ? "-OO" : optimize ? "-O" : NULL);
    step.words = texts_joined(
        step.words, texts_split("-Wignore|-c|import compileall; compileall.main()|-qq|-j0", "|"));
    texts_add_once(&step.words, anew ? "-f" : NULL);
    step.words = texts_joined(step.words, paths);
    return step;
}

bool step_is_of_packages(const struct step *step)
{
    return step->kind <= STEP_SETTLE;
}

bool step_is_of_manifest(const struct step *step)
{
    return step->kind >= STEP_DECLARE && step->kind <= STEP_SETTLE;
}

bool step_is_by_project(const struct step *step)
{
    return step->python && step->python->manifest &&
           (step->kind == STEP_INSTALL || step->from_lock || step_is_of_manifest(step));
}

bool step_is_of_variable(const struct step *step)
{
    return step->kind >= STEP_SET && step->kind <= STEP_PREPEND;
}
