#include "report/trial/search/step_commands.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/steps/arguments.h"

static const struct setting wheels_only[] = {{"PIP_ONLY_BINARY", ":all:"},
                                             {"POETRY_INSTALLER_ONLY_BINARY", ":all:"}};
static const struct setting without_network[] = {{"UV_OFFLINE", "1"},
                                                 {"PIP_NO_INDEX", "1"},
                                                 {"CONDA_OFFLINE", "true"},
                                                 {"MAMBA_OFFLINE", "true"}};

static const char *at_home(const struct step *step, const char *word)
{
    return step->in_home && text_starts(word, "~/")
               ? text_format("%s%s", text_or(getenv("HOME"), ""), word + 1)
               : word;
}

text_list step_words(const struct bench *bench, const struct step *step)
{
    text_list words = step_arguments(step);
    EACH (word, words)
        *word = at_home(step, *word);
    /* `uv pip` has no variable for it. */
    if (!bench->limits.builds && texts_have(&words, "install") && text_equal(words.items[1], "pip"))
        texts_add(&words, "--no-build");
    return words;
}

/* uv refuses a whole project if any package in it comes only as source. It can then be told no more
 * than which of the present ones not to build. */
static struct setting builds_ban(const char *lock)
{
    static const char heading[] = "\n[[package]]\n";
    text_list with_wheels = {0};
    bool has_source = false;
    for (const char *at = lock; at && (at = strstr(at, heading)); at++) {
        const char *entry = text_between(at, heading, heading);
        if (text_has(entry, "\nwheels = "))
            texts_add(&with_wheels, text_between(entry, "name = \"", "\""));
        else
            has_source |= !text_has(entry, "source = { virtual");
    }
    return has_source ? (struct setting){"UV_NO_BUILD_PACKAGE", texts_join(&with_wheels, " ")}
                      : (struct setting){"UV_NO_BUILD", "1"};
}

setting_list step_variables(const struct bench *bench, const struct step *step)
{
    setting_list variables = {0};
    *LIST_ADD(variables) = (struct setting){"PIP_NO_INPUT", "1"};
    for (size_t i = 0; !bench->limits.builds && i < COUNT(wheels_only); i++)
        *LIST_ADD(variables) = wheels_only[i];
    if (!bench->limits.builds && text_equal(bench->stock->python.manager, "uv-project"))
        *LIST_ADD(variables) = builds_ban(disk_read(bench->original.manifests.items[1]));
    for (size_t i = 0; bench->catalogue.offline && i < COUNT(without_network); i++)
        *LIST_ADD(variables) = without_network[i];
    EACH (setting, step->variables)
        *LIST_ADD(variables) = *setting;
    return variables;
}

void step_set_in(const struct step *step, setting_list *variables)
{
    text_list values = {0};
    EACH (value, step->values)
        texts_add(&values, at_home(step, *value));
    const char *old = getenv(step->name);
    EACH (setting, *variables)
        old = text_equal(setting->name, step->name) ? setting->value : old;
    if (step->kind == STEP_PREPEND && old && *old)
        texts_add(&values, old);
    const char *value = step->kind == STEP_UNSET ? NULL : texts_join(&values, ":");
    *LIST_ADD(*variables) = (struct setting){step->name, value};
}
