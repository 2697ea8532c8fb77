#include "report/steps/arguments.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/installers.h"

/* A form of knowledge/installers.c that is being filled in. */
struct filling {
    setting_list fields;
    const text_list *packages;
    text_list words;
    struct buffer word;
    bool quoted;
};

/* A name may stand within a script for sed, so it keeps only what names are made of. */
static const char *safe_name(const char *requirement)
{
    return text_slice(requirement, strspn(requirement, "abcdefghijklmnopqrstuvwxyz0123456789-_."));
}

static void space_put(struct filling *filling)
{
    if (filling->quoted) {
        buffer_add(&filling->word, " ");
    } else if (filling->word.length) {
        texts_add(&filling->words, filling->word.bytes);
        filling->word = (struct buffer){0};
    }
}

/* In one pass, so that braces in a user's text are never taken for a field. */
static void fill(struct filling *filling, const char *form, const char *name)
{
    for (const char *at = form; *at; at++) {
        const char *inner = *at == '<'   ? text_between(at, "<", ">")
                            : *at == '{' ? text_between(at, "{", "}")
                                         : NULL;
        if (*at == '<') {
            EACH (each, *filling->packages) {
                if (each > filling->packages->items)
                    space_put(filling);
                fill(filling, inner, safe_name(*each));
            }
        } else if (text_equal(inner, "packages")) {
            EACH (each, *filling->packages)
                texts_add(&filling->words, *each);
        } else if (inner) {
            buffer_add(&filling->word, text_or(settings_get(&filling->fields, inner), name));
        } else if (*at == ' ') {
            space_put(filling);
        } else if (*at == '\'') {
            filling->quoted = !filling->quoted;
        } else {
            buffer_add_bytes(&filling->word, at, 1);
        }
        at += inner ? strlen(inner) + 1 : 0;
    }
}

static const char *install_form(const struct step *step, const struct installer *installer)
{
    if (step->by_conda)
        return installer->conda.install;
    const char *form = installer->wheels.install;
    return step->index ? text_format("%s %s", form, installer->index) : form;
}

static const char *exclusion_form(const struct step *step, const struct installer *installer)
{
    const struct manifest_edit *edit = installer->exclude;
    while (edit->anchor && !texts_have(&step->python->anchors, edit->anchor))
        edit++;
    return edit->command;
}

static const char *form_of(const struct step *step, const struct installer *installer)
{
    const struct installer_verbs *verbs = step->by_conda ? &installer->conda : &installer->wheels;
    const char *forms[] = {
        [STEP_INSTALL] = install_form(step, installer),
        [STEP_REINSTALL] = verbs->reinstall,
        [STEP_BUILD] = step->editable ? installer->build_here : installer->build,
        [STEP_UNINSTALL] = verbs->uninstall,
        [STEP_REMOVE] = verbs->remove,
        [STEP_EXCLUDE] = exclusion_form(step, installer),
        [STEP_ADD_INDEX] = installer->add_index,
    };
    return forms[step->kind];
}

static setting_list fields_of(const struct python *python, const char *index)
{
    const struct setting known[] = {
        {"tool", text_or(python->tool, installer_find(python->manager)->tool)},
        {"python", text_or(python->executable, "python3")},
        {"prefix", python->prefix},
        {"environment", path_base(python->prefix)},
        {"manifest", python->manifest},
        {"project", python->manifest ? path_folder(python->manifest) : NULL},
        {"index", index},
        {"label", index ? text_format("%s-%s", text_between(text_between(index, ".", "/"), "", "."),
                                      path_base(index))
                        : NULL},
    };
    setting_list fields = {0};
    for (size_t i = 0; i < COUNT(known); i++)
        *LIST_ADD(fields) = (struct setting){known[i].name, text_or(known[i].value, ".")};
    return fields;
}

static text_list joined(text_list words, const text_list *more)
{
    EACH (word, *more)
        texts_add(&words, *word);
    return words;
}

static text_list installer_arguments(const struct step *step)
{
    const struct python *python = step->python ? step->python : &(const struct python){0};
    const struct installer *installer = installer_find(python->manager);
    const char *form = form_of(step, installer);
    if (!form)
        return (text_list){0};
    struct filling filling = {fields_of(python, step->index), .packages = &step->packages};
    fill(&filling, text_between(form, "", "{packages}"), "");
    if (step->upgrade && !step->by_conda && installer->upgrade)
        fill(&filling, text_format("%s ", installer->upgrade), "");
    text_list all = joined(joined((text_list){0}, &step->packages), &step->held);
    filling.packages = &all;
    fill(&filling, text_format("%s ", text_or(strstr(form, "{packages}"), "")), "");
    return filling.words;
}

text_list step_arguments(const struct step *step)
{
    text_list paths = {0};
    texts_add_once(&paths, step->target);
    texts_add_once(&paths, step->path);
    switch (step->kind) {
    case STEP_MAKE_FOLDER:
        return joined(texts_split("mkdir -p", " "), &paths);
    case STEP_LINK:
        return joined(texts_split(step->replaces ? "ln -sf" : "ln -s", " "), &paths);
    case STEP_REMOVE_FILES:
        return joined(texts_split("rm -f", " "), &step->words);
    case STEP_RUN:
    case STEP_RUN_JOB:
        return joined(joined((text_list){0}, &step->words), &step->job);
    default:
        return step_is_of_packages(step) ? installer_arguments(step) : (text_list){0};
    }
}
