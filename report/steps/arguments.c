#include "report/steps/arguments.h"

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/installers.h"
#include "report/packages/metadata.h"
#include "report/packages/project_edit.h"

/* What a form of knowledge/installers.c is filled in with. */
struct filling {
    const struct step *step;
    setting_list fields;
    text_list options;
};

static const char *field_of(const struct filling *filling, const char *word, const char *name)
{
    return *word == '{'
               ? text_or(settings_get(&filling->fields, text_between(word, "{", "}")), name)
               : word;
}

/* A field is a whole word, so that a user's text is never taken for a part of the form. */
static void fill(text_list *words, const struct filling *filling, const char *form,
                 const char *name)
{
    const struct step *step = filling->step;
    const char *repeated = text_between(form, "<", ">");
    text_list parts = texts_split(text_between(form, "", "<"), " ");
    EACH (part, parts) {
        if (text_equal(*part, "{options}"))
            *words = texts_joined(*words, filling->options);
        else if (!text_equal(*part, "{packages}"))
            texts_add(words, field_of(filling, *part, name));
        else if (!step->recorded_in)
            *words = texts_joined(*words, step->packages);
    }
    if (!repeated)
        return;
    EACH (each, step->packages)
        if (**each != '/')
            fill(words, filling, repeated, metadata_requirement(*each).name);
    fill(words, filling, text_between(form, ">", "\n"), name);
}

static const char *form_of(const struct step *step, const struct installer *installer)
{
    const struct installer_verbs *verbs = step->by_conda ? &installer->conda : &installer->wheels;
    const char *forms[] = {
        [STEP_INSTALL] = verbs->install,
        [STEP_REINSTALL] = text_or(step->from_lock ? installer->restore : NULL, verbs->reinstall),
        [STEP_BUILD] = installer->build,
        [STEP_UNINSTALL] = verbs->uninstall,
        [STEP_DECLARE] = verbs->declare,
        [STEP_REMOVE] = verbs->remove,
        [STEP_EXCLUDE] = installer->exclude,
        [STEP_ADD_INDEX] = installer->add_index,
        [STEP_SETTLE] = installer->settle,
    };
    return forms[step->kind];
}

static setting_list fields_of(const struct step *step, const struct python *python)
{
    const struct setting known[] = {
        {"tool", text_or(python->tool, installer_find(python->manager)->tool)},
        {"cudatrace", text_or(step->cudatrace, "cudatrace")},
        {"python", text_or(python->executable, "python3")},
        {"prefix", python->prefix},
        {"environment", path_base(python->prefix)},
        {"manifest", python->manifest},
        {"project", python->manifest ? path_folder(python->manifest) : NULL},
        {"index", step->index},
        {"label", step->index ? project_index_label(step->index) : NULL},
    };
    setting_list fields = {0};
    for (size_t i = 0; i < COUNT(known); i++)
        *LIST_ADD(fields) = (struct setting){known[i].name, text_or(known[i].value, ".")};
    return fields;
}

static text_list options_of(const struct filling *filling, const struct installer *installer)
{
    const struct step *step = filling->step;
    text_list words = {0};
    EACH (section, step->sections)
        fill(&words, filling,
             (step->from_lock ? installer->restored : installer->sections)[section->kind],
             section->name);
    if (step->upgrade && !step->by_conda)
        fill(&words, filling, installer->upgrade, NULL);
    if (step->index && step->kind != STEP_INSTALL)
        fill(&words, filling,
             step->kind == STEP_REINSTALL ? installer->wheel_index : installer->index, NULL);
    else if (!step->index && step->source)
        fill(&words, filling, installer->source, step->source);
    EACH (held, step->held)
        fill(&words, filling, installer->hold, *held);
    if (step->editable)
        texts_add(&words, "-e");
    return words;
}

static text_list installer_arguments(const struct step *step)
{
    const struct python *python = step->python ? step->python : &(const struct python){0};
    const struct installer *installer = installer_find(python->manager);
    const char *form = form_of(step, installer);
    text_list words = {0};
    if (!form)
        return words;
    struct filling filling = {step, fields_of(step, python), {0}};
    filling.options = options_of(&filling, installer);
    if (step->recorded_in) {
        fill(&words, &filling, "{cudatrace} step origin {name}", step->recorded_in);
        fill(&words, &filling, "<{name}>", NULL);
    }
    fill(&words, &filling, form, NULL);
    if (!installer->hold)
        words = texts_joined(words, step->held);
    /* A reader looks for the packages first, and the address is long. */
    if (step->index && step->kind == STEP_INSTALL)
        fill(&words, &filling, installer->index, NULL);
    return words;
}

/* The kernel shows a process's own view of the files below /proc. */
static text_list unlock_arguments(const struct step *step)
{
    text_list words = {0};
    texts_add(&words, text_or(step->cudatrace, "cudatrace"));
    words = texts_joined(words, texts_split("step unlock", " "));
    EACH (path, step->words)
        texts_add(&words,
                  step->mounts_of ? text_format("/proc/%d/root%s", step->mounts_of, *path) : *path);
    return words;
}

text_list step_arguments(const struct step *step)
{
    text_list paths = {0};
    texts_add_once(&paths, step->target);
    texts_add_once(&paths, step->path);
    switch (step->kind) {
    case STEP_MAKE_FOLDER:
        return texts_joined(texts_split("mkdir -p", " "), paths);
    case STEP_LINK:
        return texts_joined(texts_split(step->replaces ? "ln -sf" : "ln -s", " "), paths);
    case STEP_UNLOCK:
        return unlock_arguments(step);
    case STEP_RUN:
    case STEP_RUN_JOB:
        return texts_joined(step->words, step->job);
    default:
        return step_is_of_packages(step) ? installer_arguments(step) : (text_list){0};
    }
}
