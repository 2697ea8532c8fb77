#include <ctype.h>
#include <string.h>

#include "report/diagnose/rules/table.h"
#include "report/knowledge/failures/topics.h"
#include "report/packaging/generate.h"
#include "tracer/words/messages.h"

/* With `topic` NULL, those of this role that no topic explains. */
static text_list wordings_of(const struct topic *topic, enum message_role role)
{
    text_list wordings = {0};
    for (const struct message *each = messages; each < messages + message_count; each++)
        if (topic_find(each->topic) == topic && (topic || each->role == role))
            texts_add(&wordings,
                      text_trim(each->also ? text_format("%s … %s", each->fragment, each->also)
                                           : each->fragment));
    return wordings;
}

static void wordings_write(struct buffer *text, text_list wordings)
{
    buffer_format(text, "```text\n%s\n```\n", texts_join(&wordings, "\n"));
}

static const char *prose(const char *text)
{
    return text_replace(text_replace(text_replace(text, "|", "\\|"), "<", "\\<"), "~", "\\~");
}

/* A name such as cuBLAS or nvcc keeps its spelling. */
static const char *sentence(const char *clause)
{
    const char *first = text_slice(clause, strcspn(clause, " "));
    if (!text_has_word("a an less memory one the there too two", first))
        return prose(clause);
    return text_format("%c%s", toupper((unsigned char)*clause), prose(clause + 1));
}

/* Advice that ends with a colon is followed by its command or settings. */
static const char *advice(const char *words, const char *command, const char *settings)
{
    text_list parts = {0}, each = texts_split(text_or(settings, ""), " ");
    if (command)
        texts_add(&parts, command);
    EACH (setting, each)
        texts_add(&parts,
                  text_format("%s %s", strchr(*setting, '=') ? "export" : "unset", *setting));
    return parts.count ? text_format("%s `%s`", prose(words), texts_join(&parts, "; "))
                       : prose(words);
}

static void causes_write(struct buffer *text, const enum cause_id *ids, size_t count,
                         const char *mark)
{
    for (size_t i = 0; i < count && ids[i]; i++) {
        const struct cause *cause = cause_at(ids[i]);
        buffer_format(text, "| %s%s | %s |\n", mark, prose(cause->statement),
                      advice(cause->cure, cause->command, cause->settings));
    }
}

static void topic_write(struct buffer *text, const struct topic *topic, text_list wordings)
{
    buffer_format(text, "### %s\n\n", sentence(topic->headline));
    wordings_write(text, wordings);
    if (topic->causes[0])
        buffer_add(text, "\n| Cause | Cure |\n|---|---|\n");
    causes_write(text, topic->causes, MOST_CAUSES, "");
    causes_write(text, topic->rare, MOST_RARE_CAUSES, "rarely, ");
    if (topic->check)
        buffer_format(text, "\n%s\n", advice(topic->check, topic->command, topic->settings));
    buffer_add(text, "\n");
}

static void finding_write(struct buffer *text, const struct rule *rule)
{
    const struct topic *topic;
    bool opened = false;
    for (size_t i = 0; (topic = topic_at(i)); i++) {
        text_list wordings = wordings_of(topic, ROLE_CAUSE);
        if (!wordings.count || !text_equal(topic->finding, rule->id))
            continue;
        if (!opened)
            buffer_format(text, "## %s\n\n%s. `cudatrace explain %s` says more.\n\n", rule->id,
                          prose(rule->summary), rule->id);
        opened = true;
        topic_write(text, topic, wordings);
    }
}

void errors_write_causes(struct buffer *text)
{
    for (enum layer layer = LAYER_DRIVER; layer <= LAYER_CODE; layer++)
        for (const struct rule *const *rule = rules; *rule; rule++)
            if ((*rule)->layer == layer)
                finding_write(text, *rule);
}

void errors_write_other_causes(struct buffer *text)
{
    wordings_write(text, wordings_of(NULL, ROLE_CAUSE));
}

void errors_write_wrappers(struct buffer *text)
{
    wordings_write(text, wordings_of(NULL, ROLE_WRAPPER));
}

void errors_write_cascades(struct buffer *text)
{
    wordings_write(text, wordings_of(NULL, ROLE_CASCADE));
}

void errors_write_noise(struct buffer *text)
{
    wordings_write(text, wordings_of(NULL, ROLE_NOISE));
}
