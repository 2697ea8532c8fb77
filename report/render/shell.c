#include "report/render/shell.h"

#include <string.h>

#include "report/base/quote.h"
#include "report/base/text.h"
#include "report/steps/arguments.h"

static const char *word_of(const struct step *step, const char *word)
{
    if (step->in_home && text_starts(word, "~/"))
        return text_format("~/%s", quote_shell(word + strlen("~/")));
    return step->has_pattern ? word : quote_shell(word);
}

static const char *value_of(const struct step *step)
{
    text_list entries = {0};
    EACH (value, step->values)
        texts_add(&entries, word_of(step, *value));
    const char *added =
        step->in_home ? texts_join(&entries, ":") : quote_shell(texts_join(&step->values, ":"));
    if (step->kind == STEP_SET || (step->old && !*step->old))
        return added;
    return step->old ? text_format("%s:\"$%s\"", added, step->name)
                     : text_format("%s${%s:+:$%s}", added, step->name, step->name);
}

text_list shell_words(const struct step *step)
{
    text_list words = {0};
    if (step_is_of_variable(step)) {
        bool unsets = step->kind == STEP_UNSET;
        texts_add(&words, unsets ? "unset" : "export");
        texts_add(&words, unsets ? step->name : text_format("%s=%s", step->name, value_of(step)));
        return words;
    }
    if (step->needs_root && !step->by_root)
        texts_add(&words, "sudo");
    EACH (setting, step->variables)
        texts_add(&words, text_format("%s=%s", setting->name, quote_shell(setting->value)));
    text_list arguments = step_arguments(step);
    /* The job's own words are never the home folder's. */
    for (size_t i = 0; i < arguments.count; i++)
        texts_add(&words, i + step->job.count < arguments.count ? word_of(step, arguments.items[i])
                                                                : quote_shell(arguments.items[i]));
    return words;
}

const char *shell_command(const step_list *steps)
{
    struct buffer command = {0};
    EACH (step, *steps) {
        text_list words = shell_words(step);
        buffer_format(&command, "%s%s", step == steps->items ? "" : " && ",
                      texts_join(&words, " "));
    }
    return command.bytes;
}

const char *shell_summary(const struct fix *fix)
{
    return fix->options.count ? text_format("%s %s", fix->summary, quote_command(&fix->options))
                              : fix->summary;
}
