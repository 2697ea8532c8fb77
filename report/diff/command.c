#include "report/diff/command.h"

#include <ctype.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/secrets.h"

/* The name of the words that follow no option. */
static const char operands[] = "operands";

struct argument {
    const char *name;
    text_list values;
};
typedef LIST(struct argument) argument_list;

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) && word[1] != '.';
}

/* NAME=VALUE, as env and Hydra take it. */
static bool is_assignment(const char *word)
{
    size_t length = strcspn(word, "= /:");
    return length && word[length] == '=';
}

static struct argument *argument_named(argument_list *arguments, struct map *places,
                                       const char *name)
{
    struct map_entry *entry = map_put(places, name);
    if (!entry->value) {
        *LIST_ADD(*arguments) = (struct argument){.name = name};
        *(size_t *)(entry->value = NEW(size_t)) = arguments->count - 1;
    }
    return &arguments->items[*(size_t *)entry->value];
}

/* Only the program knows how many values an option takes, so it gets all the words up to the next.
 * Their order among themselves counts, and that of the options does not. */
static argument_list arguments_group(const text_list *words)
{
    argument_list arguments = {0};
    struct map places = {0};
    const char *owner = operands;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i], *name = owner, *value = word;
        bool is_awaited = text_equal(words->items[i - 1], owner);
        bool is_secret = is_awaited && name_is_of_secret(owner) && !text_starts(word, "--");
        if (!is_secret && is_assignment(word) && (is_option(word) || !is_awaited)) {
            name = text_between(word, "", "=");
            value = strchr(word, '=') + 1;
            owner = operands;
        } else if (!is_secret && is_option(word)) {
            name = owner = word;
            value = NULL;
        }
        struct argument *argument = argument_named(&arguments, &places, name);
        if (value)
            texts_add(&argument->values, value);
    }
    return arguments;
}

static void arguments_add(struct trait_set *set, const struct process *leader)
{
    argument_list arguments = arguments_group(&leader->argv);
    EACH (each, arguments) {
        const char *name = text_without_secrets(each->name);
        EACH (word, each->values)
            *word = trait_place(set, *word);
        const char *value = text_or(texts_join(&each->values, " "), "");
        const char *shown = !each->values.count             ? "given"
                            : name_is_of_secret(each->name) ? "***"
                            : *value                        ? text_without_secrets(value)
                                                            : "empty";
        trait_add(set, ASPECT_ARGUMENT, name, (struct trait_value){name, value, .shown = shown});
    }
}

static void settings_add(struct trait_set *set, const struct process *leader)
{
    EACH (each, leader->settings) {
        const char *name = text_between(*each, "", "="), *value = strchr(*each, '=');
        value = value && value[1] ? trait_place(set, value + 1) : "empty";
        trait_add(set, ASPECT_VARIABLE, name, (struct trait_value){name, value, .shown = value});
    }
}

static bool is_redacted(const struct process *leader)
{
    return leader->argv.count == 2 && text_equal(leader->argv.items[1], "ARGUMENTS");
}

/* Without `run`, the first process may be a shell that merely started the job. */
static bool have_like_arguments(const struct process *a, const struct process *b)
{
    return a->argv.count && b->argv.count && !is_redacted(a) && !is_redacted(b) &&
           ((a->launched && b->launched) || text_equal(path_base(a->exe), path_base(b->exe)));
}

static const struct process *leader_of(const struct trace *trace)
{
    return trace->launches.count ? trace->launches.items[0] : trace_leader(trace);
}

void command_traits_add(struct trait_set sets[2], const struct diagnosis *const runs[2])
{
    const struct process *leaders[] = {leader_of(runs[0]->trace), leader_of(runs[1]->trace)};
    for (int side = 0; side < 2 && leaders[0] && leaders[1]; side++) {
        if (have_like_arguments(leaders[0], leaders[1]))
            arguments_add(&sets[side], leaders[side]);
        if (leaders[0]->has_settings && leaders[1]->has_settings)
            settings_add(&sets[side], leaders[side]);
    }
}
