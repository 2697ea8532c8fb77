/* An environment's records are tens of megabytes, nearly all of it hashes of files that do not
 * matter here. So the few parts that do are found first, and only they are parsed. */
#include "report/packages/conda_record.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"

static const char spaces[] = " \t\r\n";

bool conda_record_name(const char *file_name, struct package *package)
{
    text_list parts = texts_split(file_name, "-");
    if (parts.count < 3 || !text_ends(file_name, ".json"))
        return false;
    parts.count -= 2;
    const char *build = parts.items[parts.count + 1];
    package->name = package->conda_name = texts_join(&parts, "-");
    package->version = parts.items[parts.count];
    package->conda_build = text_slice(build, strlen(build) - strlen(".json"));
    package->installer = "conda";
    return true;
}

/* Where the value of the first member with this quoted name starts, or "". */
static const char *member_find(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name));) {
        at += strlen(name);
        at += strspn(at, spaces);
        if (*at == ':')
            return at + 1 + strspn(at + 1, spaces);
    }
    return "";
}

/* Just past the string that starts at `at`, or NULL if none does. */
static const char *string_end(const char *at)
{
    if (*at != '"')
        return NULL;
    for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];)
        at += 2;
    return *at == '"' ? at + 1 : NULL;
}

static bool holds_any(const char *start, size_t length, const char *const *parts)
{
    for (; *parts; parts++)
        if (memmem(start, length, *parts, strlen(*parts)))
            return true;
    return false;
}

/* Those strings of an array that hold one of `parts`. False if it is no array of strings. */
static bool strings_read(const char *at, const char *const *parts, text_list *strings)
{
    if (*at++ != '[')
        return false;
    for (const char *end; (end = string_end(at += strspn(at, ", \t\r\n"))); at = end) {
        size_t length = (size_t)(end - at);
        json_t *string =
            holds_any(at, length, parts) ? json_loadb(at, length, JSON_DECODE_ANY, NULL) : NULL;
        if (string)
            texts_add(strings, text_copy(json_string_value(string)));
        json_decref(string);
    }
    return *at == ']';
}

/* "pytorch >=2.5.1,<2.6.0a0", "libtorch 2.5.1 cuda126_h1", "cuda-version 12.*" */
static struct need need_read(const char *line)
{
    size_t length = strcspn(line, " <>=!~[");
    text_list words = texts_split(line + length, " ");
    const char *versions = words.count ? words.items[0] : "*";
    struct need need = {.name = text_slice(line, length)};
    if (isdigit((unsigned char)*versions))
        versions = text_format("==%s", versions);
    if (strchr("<>=!~", *versions) && !strchr(versions, '|'))
        need.specifiers = versions;
    return need;
}

/* Any other address may hold a token, or the name of a private host. */
static const char *public_channel(const char *address)
{
    const char *name = text_starts(address, "\"https://conda.anaconda.org/")
                           ? text_between(address, ".org/", "/")
                           : NULL;
    return text_equal(name, "t") ? NULL : name;
}

bool conda_record_read(const char *text, struct conda_record *record)
{
    text_list depends = {0}, files = {0};
    strings_read(member_find(text, "\"depends\""), (const char *[]){"\"", NULL}, &depends);
    if (!strings_read(member_find(text, "\"files\""),
                      (const char *[]){".so", "METADATA", "PKG-INFO", ".egg-info\"", NULL}, &files))
        return false;

    EACH (line, depends)
        if (isalnum((unsigned char)**line))
            *LIST_ADD(record->needs) = need_read(*line);
    EACH (file, files) {
        const char *folder = text_ends(*file, ".egg-info") ? *file : path_folder(*file);
        if (manifest_is_compiled(*file))
            LIST_ADD(record->compiled)->path = *file;
        else if (text_ends(folder, "-info") && text_ends(path_folder(folder), "/site-packages"))
            texts_add(&record->metadata_folders, folder);
    }
    record->channel = public_channel(member_find(text, "\"url\""));
    const char *asked = member_find(text, "\"requested_spec\"");
    record->requested = *asked == '"' && asked[1] != '"' && !text_starts(asked, "\"None\"");
    return true;
}

int64_t conda_record_size(const char *text, const char *path)
{
    const char *entry = strstr(member_find(text, "\"paths_data\""), text_format("\"%s\"", path));
    const char *size =
        member_find(text_or(text_between(entry, "\"", "}"), ""), "\"size_in_bytes\"");
    return isdigit((unsigned char)*size) ? strtoll(size, NULL, 10) : 0;
}
