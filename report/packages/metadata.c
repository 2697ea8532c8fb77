#include "report/packages/metadata.h"

#include <ctype.h>
#include <string.h>

#include "report/base/text.h"

static const char digits[] = "0123456789";

const char *metadata_normal_name(const char *name)
{
    char *normal = text_slice(name, strlen(name)), *end = normal;
    for (const char *at = name; *at; at++)
        if (!strchr("-_.", *at))
            *end++ = (char)tolower((unsigned char)*at);
        else if (end == normal || end[-1] != '-')
            *end++ = '-';
    *end = '\0';
    return normal;
}

bool metadata_from_folder_name(const char *name, struct package *package)
{
    static const char ending[] = ".dist-info";
    if (!text_ends(name, ending))
        return false;
    char *stem = text_slice(name, strlen(name) - strlen(ending)), *hyphen = strrchr(stem, '-');
    if (!hyphen)
        return false;
    *hyphen = '\0';
    package->name = metadata_normal_name(stem);
    package->version = hyphen + 1;
    return true;
}

const char *metadata_cuda_in_name(const char *name)
{
    for (const char *at = name; at && (at = strstr(at, "-cu")); at++) {
        const char *number = at + strlen(text_starts(at, "-cuda") ? "-cuda" : "-cu");
        if (strspn(number, digits) >= 2)
            return text_slice(number, number[0] == '1' ? 2 : 1);
    }
    return NULL;
}

/* An address may hold a password, so a requirement that has one is kept without it. */
text_list metadata_gpu_requirements(const text_list *lines)
{
    text_list requirements = {0};
    EACH (line, *lines) {
        if (strncasecmp(*line, "nvidia", strlen("nvidia")) != 0 &&
            strncasecmp(*line, "cuda", strlen("cuda")) != 0)
            continue;
        const char *name = metadata_requirement(*line).name;
        if (text_starts(name, "nvidia") || text_equal(name, "cuda-toolkit"))
            texts_add(&requirements, metadata_without_url(*line));
    }
    return requirements;
}

static const char *blanks_skip(const char *text)
{
    return text + strspn(text, " \t");
}

static const char *extras_read(const char *at, text_list *extras)
{
    if (*at != '[')
        return at;
    size_t length = strcspn(at, "]");
    *extras = texts_split(text_slice(at + 1, length - 1), ", \t");
    EACH (extra, *extras)
        *extra = metadata_normal_name(*extra);
    return blanks_skip(at + length + !!at[length]);
}

/* An address ends only at a blank, since it may hold a semicolon itself. */
static const char *url_read(const char *at, const char **url)
{
    at = blanks_skip(at + 1);
    size_t length = strcspn(at, " \t");
    /* Old tools wrote the marker's semicolon right after the address. */
    length -= length && at[length - 1] == ';' && *blanks_skip(at + length);
    *url = text_slice(at, length);
    return at + length;
}

static const char *specifiers_read(const char *at)
{
    struct buffer specifiers = {0};
    for (; *at && *at != ';'; at++)
        if (!strchr(" \t()", *at))
            buffer_add_bytes(&specifiers, at, 1);
    return buffer_text(&specifiers);
}

struct requirement metadata_requirement(const char *line)
{
    const char *at = blanks_skip(line);
    size_t length = strcspn(at, " \t[(<>=!~;@");
    struct requirement requirement = {metadata_normal_name(text_slice(at, length)),
                                      .specifiers = ""};
    at = extras_read(blanks_skip(at + length), &requirement.extras);
    if (*at == '@')
        at = url_read(at, &requirement.url);
    else
        requirement.specifiers = specifiers_read(at);
    at = strchr(at, ';');
    requirement.marker = at && *blanks_skip(at + 1) ? text_trim(at + 1) : NULL;
    return requirement;
}

const char *metadata_without_url(const char *line)
{
    struct requirement requirement = metadata_requirement(line);
    if (!requirement.url)
        return line;
    const char *head = text_trim(text_between(line, "", "@"));
    return requirement.marker ? text_format("%s; %s", head, requirement.marker) : head;
}

const char *metadata_build_value(const char *source, const char *key)
{
    for (const char *at = source; at && (at = strstr(at, key)); at++) {
        const char *rest = at + strlen(key);
        bool whole_word =
            (at == source || strchr("\n'\"", at[-1])) && *rest && strchr(" :='\"", *rest);
        if (!whole_word)
            continue;
        rest += strspn(rest, "'\"");
        rest += strcspn(rest, "'\"\n)");
        size_t length = *rest == '\'' || *rest == '"' ? strspn(rest + 1, ".0123456789") : 0;
        if (length)
            return text_slice(rest + 1, length);
    }
    return NULL;
}
