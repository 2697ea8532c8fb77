#include "report/packages/manifest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/metadata.h"

bool manifest_is_compiled(const char *name)
{
    name = path_base(name);
    for (const char *at = name; (at = strstr(at, ".so")); at++)
        if (at > name && (!at[3] || (at[3] == '.' && isdigit((unsigned char)at[4]) &&
                                     !text_ends(at, ".py") && !text_ends(at, ".debug"))))
            return true;
    return false;
}

static const char *line_after(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (text_starts(line, "\r\n") ? 2 : !!*line);
}

text_list manifest_field(const char *text, const char *name)
{
    text_list values = {0};
    size_t length = strlen(name);
    for (const char *line = text; !strchr("\r\n", *line); line = line_after(line)) {
        if (strncasecmp(line, name, length) != 0 || line[length] != ':')
            continue;
        struct buffer value = {0};
        const char *part = line + length + 1;
        do
            buffer_add_bytes(&value, part, strcspn(part, "\r\n"));
        while (*(part = line_after(part)) == ' ' || *part == '\t');
        texts_add(&values, text_trim(buffer_text(&value)));
    }
    return values;
}

/* Its sections are headed "[extra]", "[:marker]" or "[extra:marker]". */
text_list manifest_egg_requirements(const char *text)
{
    enum { LONGEST_HEADING = 1000 };
    text_list lines = texts_split(text, "\r\n"), requirements = {0};
    const char *condition = "";
    EACH (line, lines) {
        if (**line != '[') {
            texts_add(&requirements, text_format("%s%.*s", *line, LONGEST_HEADING, condition));
            continue;
        }
        const char *extra = text_slice(*line + 1, strcspn(*line + 1, ":]"));
        const char *marker = text_between(*line, ":", "]");
        text_list terms = {0};
        if (*extra)
            texts_add(&terms, text_format("extra == '%s'", extra));
        if (marker)
            texts_add(&terms, text_format("(%s)", marker));
        condition = text_format(" ;%s", texts_join(&terms, " and "));
    }
    return requirements;
}

need_list manifest_needs(const text_list *lines, const struct marker_setting *setting)
{
    need_list needs = {0};
    const char *marker = NULL; /* the lines of one extra follow each other, with the same marker */
    bool holds = true;
    text_list extras = {0};
    EACH (line, *lines) {
        struct requirement wanted = metadata_requirement(*line);
        struct need need = {wanted.name, *wanted.specifiers ? wanted.specifiers : NULL,
                            .extras = wanted.extras};
        if (!isalnum((unsigned char)*need.name))
            continue;
        if (!text_equal(wanted.marker, marker)) {
            marker = wanted.marker;
            holds = !marker || marker_holds(marker, setting);
            extras = holds ? (text_list){0} : marker_extras(marker, setting);
        }
        if (holds)
            *LIST_ADD(needs) = need;
        EACH (extra, extras) {
            need.extra = *extra;
            *LIST_ADD(needs) = need;
        }
    }
    return needs;
}

/* A row is "path,hash,size". Only the path can be quoted, since only it can hold a comma. */
static struct listed_file row_read(char *row)
{
    char *size = strrchr(row, ',');
    struct listed_file file = {.path = row};
    if (size) {
        *size++ = '\0';
        file.size = isdigit((unsigned char)*size) ? strtoll(size, NULL, 10) : 0;
    }
    char *hash = strrchr(row, ',');
    if (hash) {
        *hash++ = '\0';
        file.hash = *hash ? hash : NULL;
    }
    if (*row == '"' && text_ends(row + 1, "\""))
        file.path = text_replace(text_slice(row + 1, strlen(row) - 2), "\"\"", "\"");
    return file;
}

static bool has_library_ending(const char *row, size_t length)
{
    for (const char *at = row; (at = memchr(at, '.', length - (size_t)(at - row))); at++)
        if (at[1] == 's' && at[2] == 'o')
            return true;
    return false;
}

/* Most rows are of no interest, and cost no allocation. */
struct listing manifest_record(const char *text)
{
    struct listing listing = {0};
    const char *top = "";
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n"), top_length = strcspn(line, "/,\r\n");
        if (strncmp(line, top, top_length) != 0 || top[top_length]) {
            top = text_slice(line, top_length);
            bool points = text_ends(top, ".pth") ||
                          (*top == '_' && text_has(top, "_editable") && text_ends(top, ".py"));
            texts_add(points ? &listing.pointers : &listing.tops, top);
        }
        if (has_library_ending(line, length)) {
            struct listed_file file = row_read(text_slice(line, length));
            if (manifest_is_compiled(file.path))
                *LIST_ADD(listing.compiled) = file;
        }
        line += length;
    }
    return listing;
}

void manifest_record_visit_code(char *text, listed_file_visit *visit, void *data)
{
    for (char *line; (line = strsep(&text, "\r\n"));) {
        if (strstr(line, ".pyc,"))
            continue; /* half of all rows */
        struct listed_file file = row_read(line);
        if (text_ends(file.path, ".py") || manifest_is_compiled(file.path))
            visit(&file, data);
    }
}

static const char *percent_decoded(const char *text)
{
    struct buffer plain = {0};
    for (const char *at = text; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        buffer_add_bytes(&plain, &byte, 1);
    }
    return buffer_text(&plain);
}

bool manifest_direct_url(const char *text, struct package *package)
{
    json_t *root = json_loads(text, 0, NULL);
    const char *url = json_string_value(json_object_get(root, "url"));
    const json_t *folder = json_object_get(root, "dir_info");
    if (url && folder) {
        package->route =
            json_is_true(json_object_get(folder, "editable")) ? ROUTE_EDITABLE : ROUTE_FOLDER;
        if (text_starts(url, "file:///"))
            package->source = path_tidy(percent_decoded(url + strlen("file://")));
    } else if (url) {
        /* The rest of an address may hold a token, or the name of a private host. */
        text_list parts = texts_split(text_slice(url, strcspn(url, "?#")), "/");
        package->route = json_object_get(root, "vcs_info") ? ROUTE_REPOSITORY : ROUTE_ARCHIVE;
        package->source = parts.count > 2 ? percent_decoded(parts.items[parts.count - 1]) : NULL;
    }
    bool sound = url;
    json_decref(root);
    return sound;
}

const char *manifest_direct_address(const char *text)
{
    json_t *root = json_loads(text_or(text, ""), 0, NULL);
    const json_t *repository = json_object_get(root, "vcs_info");
    const char *address = json_text_value(json_object_get(root, "url"));
    const char *system = json_text_value(json_object_get(repository, "vcs"));
    const char *commit = json_text_value(json_object_get(repository, "commit_id"));
    const char *folder = json_text_value(json_object_get(root, "subdirectory"));
    json_decref(root);
    if (address && system && commit)
        address = text_format("%s+%s@%s", system, address, commit);
    return address && folder ? text_format("%s#subdirectory=%s", address, folder) : address;
}
