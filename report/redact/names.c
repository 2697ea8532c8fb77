#include "report/redact/names.h"

#include <ctype.h>
#include <string.h>

#include "report/base/text.h"
#include "report/knowledge/compilers.h"
#include "report/knowledge/phases.h"
#include "report/knowledge/python_modules.h"
#include "report/machine/facts.h"
#include "report/redact/vocabulary.h"
#include "report/trace/watch.h"
#include "tracer/format/variables.h"
#include "tracer/words/messages.h"

enum { SHORTEST_OWN = 3 };

static const char punctuation[] = " \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

/* As Python spells a package's name, a hyphen is the same as an underscore. */
static char *key_of(const char *name)
{
    char *key = text_slice(name, strlen(name));
    for (char *at = key; *at; at++)
        *at = (char)(*at == '-' ? '_' : tolower((unsigned char)*at));
    return key;
}

void name_publish(struct privacy *privacy, const char *name)
{
    char *key = key_of(name);
    map_put(&privacy->public_names, key)->value = privacy;
    memory_free(key);
}

static void words_publish(struct privacy *privacy, const char *text)
{
    text_list words = texts_split(text, punctuation);
    EACH (word, words)
        name_publish(privacy, *word);
}

static void enums_publish(struct privacy *privacy, const struct schema *schema)
{
    for (const struct field *field = schema->fields; field->name; field++)
        if (field->type == FIELD_RECORD || field->type == FIELD_LIST)
            enums_publish(privacy, field->detail);
        else if (field->type == FIELD_WORD)
            for (const char *const *word = field->detail; *word; word++)
                name_publish(privacy, *word);
}

/* "VLLM_CACHE_ROOT HOME/.cache/vllm" */
static void places_publish(struct privacy *privacy, const char *places)
{
    text_list parts = texts_split(places, " /?");
    EACH (part, parts) {
        name_publish(privacy, *part);
        words_publish(privacy, *part);
    }
}

struct privacy *privacy_new(void)
{
    struct privacy *privacy = NEW(struct privacy);
    words_publish(privacy, vocabulary_of_work);
    enums_publish(privacy, &facts_schema);
    enums_publish(privacy, &watched_lock_schema);
    enums_publish(privacy, &stand_schema);
    enums_publish(privacy, &watched_source_schema);
    for (size_t i = 0; i < phase_count; i++)
        words_publish(privacy, text_or(phases[i].what, phases[i].entry.functions));
    for (size_t i = 0; i < message_count; i++) {
        words_publish(privacy, messages[i].fragment);
        words_publish(privacy, messages[i].also);
    }
    for (const char *const *name = recorded_variables; *name; name++)
        name_publish(privacy, *name);
    for (size_t i = 0; i < compiler_count; i++)
        places_publish(privacy, compilers[i].cache.places);
    return privacy;
}

bool name_is_public(const struct privacy *privacy, const char *name)
{
    char *key = key_of(name);
    bool found = map_get(&privacy->public_names, key) || vocabulary_has_word(key) ||
                 python_module_is_standard(name) || python_type_is_built_in(name);
    memory_free(key);
    return found;
}

void name_own(struct privacy *privacy, const char *name, bool argument)
{
    static const bool anywhere[] = {false, true};
    if (!name || strlen(name) < SHORTEST_OWN)
        return;
    bool plain = !strpbrk(name + 1, "_-./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    struct map_entry *entry = map_put(&privacy->own_names, name);
    if (!entry->value || argument)
        entry->value = (void *)&anywhere[argument || !plain];
}

bool name_is_own(const struct privacy *privacy, const char *name, bool quoted)
{
    const bool *anywhere = map_get(&privacy->own_names, name);
    return anywhere && (*anywhere || quoted) && !name_is_public(privacy, name);
}

const char *name_stand_in(struct privacy *privacy, const char *name)
{
    struct map_entry *entry = map_put(&privacy->stand_ins, name);
    const char *subject = vocabulary_subject(name);
    if (!entry->value)
        entry->value = text_format("name%zu%s%s", privacy->stand_ins.count, subject ? "_" : "",
                                   text_or(subject, ""));
    return entry->value;
}

/* A user's name is left for aliases_apply(), so that it reads the same everywhere. */
const char *name_hide(struct privacy *privacy, const char *name)
{
    if (name_is_public(privacy, name))
        return name;
    bool shown = !name_is_own(privacy, name, true);
    text_list words = texts_split(shown ? name : NULL, punctuation);
    EACH (word, words)
        shown &= name_is_public(privacy, *word) || map_get(&privacy->aliases.names, key_of(*word));
    return shown ? name : name_stand_in(privacy, name);
}
