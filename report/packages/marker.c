#include "report/packages/marker.h"

#include <ctype.h>
#include <string.h>
#include <sys/utsname.h>

#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/metadata.h"

enum { DEEPEST = 32, MOST_EXTRAS = 16 };

struct reader {
    const char *at;
    const struct marker_setting *setting;
    text_list extras; /* those that it has named so far */
    int depth;
    bool malformed;
};

struct operand {
    const char *variable; /* NULL for a quoted text */
    const char *value;    /* NULL if it is not known */
};

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}

static bool take(struct reader *reader, const char *token)
{
    reader->at += strspn(reader->at, " \t");
    if (*reader->at != *token || !text_starts(reader->at, token) ||
        (is_word_byte(*token) && is_word_byte(reader->at[strlen(token)])))
        return false;
    reader->at += strlen(token);
    return true;
}

static const char *variable_value(const struct marker_setting *setting, const char *name)
{
    /* A site's folder does not tell the patch release. Most people have a late one. */
    const char *full = setting->python && text_ends(name, "_version")
                           ? text_format("%s.99", setting->python)
                           : NULL;
    const char *const values[][2] = {
        {"extra", text_or(setting->extra, "")},
        {"python_version", setting->python},
        {"python_full_version", full},
        {"implementation_version", full},
        {"platform_machine", setting->machine},
        {"sys_platform", "linux"},
        {"platform_system", "Linux"},
        {"implementation_name", "cpython"},
        {"platform_python_implementation", "CPython"},
        {"python_implementation", "CPython"},
        {"os_name", "posix"},
    };
    for (size_t i = 0; i < COUNT(values); i++)
        if (text_equal(values[i][0], name))
            return values[i][1];
    return NULL;
}

static struct operand operand_read(struct reader *reader)
{
    const char *start = reader->at += strspn(reader->at, " \t");
    const char *end = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (end) {
        reader->at = end + 1;
        return (struct operand){.value = text_slice(start + 1, (size_t)(end - start) - 1)};
    }
    while (is_word_byte(*reader->at))
        reader->at++;
    reader->malformed |= reader->at == start;
    const char *name = text_replace(text_slice(start, (size_t)(reader->at - start)), ".", "_");
    return (struct operand){name, variable_value(reader->setting, name)};
}

static const char *relation_read(struct reader *reader)
{
    static const char *const relations[] = {"===", "==", "!=", "<=", ">=", "~=", "<", ">", "in"};
    if (take(reader, "not") && take(reader, "in"))
        return "not in";
    for (size_t i = 0; i < COUNT(relations); i++)
        if (take(reader, relations[i]))
            return relations[i];
    reader->malformed = true;
    return "";
}

static bool texts_relate(const char *left, const char *relation, const char *right)
{
    if (text_ends(relation, "in"))
        return text_has(right, left) == text_equal(relation, "in");
    return text_equal(left, right) ? text_has_word("== === <= >=", relation)
                                   : text_equal(relation, "!=");
}

static bool versions_relate(const char *left, const char *relation, const char *right)
{
    const char *specifier = text_format("%s%s", relation, right);
    return !strchr(right, ',') && version_specifiers_valid(specifier)
               ? version_satisfies(left, specifier)
               : texts_relate(left, relation, right);
}

static bool comparison_read(struct reader *reader)
{
    struct operand left = operand_read(reader);
    const char *relation = relation_read(reader);
    struct operand right = operand_read(reader);
    if (!left.value || !right.value)
        return false;
    const char *variable = text_or(left.variable, right.variable);
    if (text_ends(variable, "_version"))
        return versions_relate(left.value, relation, right.value);
    if (!text_equal(variable, "extra"))
        return texts_relate(left.value, relation, right.value);
    if (reader->extras.count < MOST_EXTRAS)
        texts_add_once(&reader->extras,
                       metadata_normal_name(left.variable ? right.value : left.value));
    return texts_relate(metadata_normal_name(left.value), relation,
                        metadata_normal_name(right.value));
}

static bool alternatives_read(struct reader *reader);

static bool term_read(struct reader *reader)
{
    if (!take(reader, "("))
        return comparison_read(reader);
    reader->malformed |= ++reader->depth > DEEPEST;
    bool holds = !reader->malformed && alternatives_read(reader);
    reader->depth--;
    reader->malformed |= !take(reader, ")");
    return holds;
}

static bool alternatives_read(struct reader *reader)
{
    bool any = false;
    do {
        bool all = term_read(reader);
        while (!reader->malformed && take(reader, "and"))
            all &= term_read(reader);
        any |= all;
    } while (!reader->malformed && take(reader, "or"));
    return any;
}

struct marker_setting marker_setting_here(const char *python)
{
    struct utsname machine;
    uname(&machine);
    return (struct marker_setting){.python = python, .machine = text_copy(machine.machine)};
}

bool marker_holds(const char *marker, const struct marker_setting *setting)
{
    struct reader reader = {marker, .setting = setting};
    return alternatives_read(&reader) && !reader.malformed && !*text_trim(reader.at);
}

text_list marker_extras(const char *marker, const struct marker_setting *setting)
{
    struct reader reader = {marker, .setting = setting};
    alternatives_read(&reader);
    text_list extras = {0};
    EACH (extra, reader.extras)
        if (marker_holds(marker,
                         &(struct marker_setting){setting->python, setting->machine, *extra}))
            texts_add(&extras, *extra);
    return extras;
}
