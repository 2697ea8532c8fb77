#include "report/base/toml_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/toml.h"
#include "report/base/units.h"

enum { LARGEST_FILE = 1000 * 1000 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

bool toml_file_read(struct toml_file *file, const char *path, struct failure *failure)
{
    struct stat status;
    if (disk_stat(path, &status) && status.st_size > LARGEST_FILE)
        return fail(failure, "%s is larger than %s", path, units_bytes(LARGEST_FILE));
    const char *text = disk_read(path);
    if (!text)
        return fail(failure, "%s is missing, or cannot be read", path);
    if (strlen(text) < (size_t)status.st_size)
        return fail(failure, "%s is not text in UTF-8", path);
    *file = (struct toml_file){path, .marked = text_starts(text, byte_order_mark),
                               .places = json_keep(json_object())};
    file->text = text + (file->marked ? strlen(byte_order_mark) : 0);
    file->root = json_keep(toml_parse(file->text, file->places));
    return json_is_object(file->root) ||
           fail(failure, "%s is not TOML: %s", path, json_string_value(file->root));
}

static json_t *child_of(const json_t *value, const char *key)
{
    return json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                : json_object_get(value, key);
}

json_t *toml_file_get(const struct toml_file *file, text_list keys)
{
    json_t *value = file->root;
    EACH (key, keys)
        value = child_of(value, *key);
    return value;
}

static const char *key_text(const char *key)
{
    static const char bare[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    return key[strspn(key, bare)] ? json_encode(json_string(key), JSON_ENCODE_ANY) : key;
}

static const char *keys_text(text_list keys, size_t from, size_t to)
{
    text_list parts = {0};
    for (size_t i = from; i < to; i++)
        texts_add(&parts, key_text(keys.items[i]));
    return texts_join(&parts, ".");
}

static const char *value_text(json_t *value);

static const char *members_text(json_t *value, const char *separator)
{
    text_list parts = {0};
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        texts_add(&parts, text_format("%s = %s", key_text(key), value_text(member)));
    for (size_t i = 0; i < json_array_size(value); i++)
        texts_add(&parts, value_text(json_array_get(value, i)));
    return texts_join(&parts, separator);
}

/* JSON writes a text or a flag as TOML does. */
static const char *value_text(json_t *value)
{
    return json_is_object(value)  ? text_format("{ %s }", members_text(value, ", "))
           : json_is_array(value) ? text_format("[%s]", members_text(value, ", "))
                                  : json_encode(json_incref(value), JSON_ENCODE_ANY);
}

enum edge { BEGINNING = 0, END = 2 };

/* Where the value at the first `depth` keys begins or ends in the text, or NULL. */
static const char *place_of(const struct toml_file *file, text_list keys, size_t depth,
                            enum edge edge)
{
    keys.count = depth;
    const json_t *place = json_object_get(
        file->places,
        depth ? text_format(TOML_PATH_MARK "%s", texts_join(&keys, TOML_PATH_MARK)) : "");
    const char *at = file->text;
    for (json_int_t line = json_integer_value(json_array_get(place, edge)); line > 1 && *at; at++)
        line -= *at == '\n';
    for (json_int_t column = json_integer_value(json_array_get(place, edge + 1));
         column > 1 && *at;)
        column -= (*++at & 0xC0) != 0x80;
    return place ? at : NULL;
}

/* Puts `added` in place of the text between the two points, if that gives the `wanted` values. */
static bool splice_try(struct toml_file *file, const json_t *wanted, const char *from,
                       const char *to, const char *added)
{
    if (text_has(file->text, "\r\n"))
        added = text_replace(added, "\n", "\r\n");
    struct toml_file edited = *file;
    edited.text = text_format("%.*s%s%s", (int)(from - file->text), file->text, added, to);
    json_auto_t *places = json_object();
    json_auto_t *root = toml_parse(edited.text, places);
    if (!json_equal(root, wanted))
        return false;
    edited.root = json_keep(json_incref(root));
    edited.places = json_keep(json_incref(places));
    *file = edited;
    return true;
}

static bool ending_try(struct toml_file *file, const json_t *wanted, const char *added)
{
    const char *end = strchr(file->text, '\0');
    return splice_try(file, wanted, end, end,
                      text_format("%s\n%s\n", text_ends(file->text, "\n") ? "" : "\n", added));
}

/* The rest of the keys go, dotted, at the head of the table that the first `depth` lead to. */
static bool table_try(struct toml_file *file, const json_t *wanted, text_list keys, size_t depth,
                      const char *value)
{
    const char *pair = text_format("%s = %s", keys_text(keys, depth, keys.count), value);
    const char *at = place_of(file, keys, depth, BEGINNING);
    if (!depth)
        return splice_try(file, wanted, file->text, file->text, text_format("%s\n", pair));
    if (text_starts(at, "{")) {
        keys.count = depth;
        const char *comma = json_object_size(toml_file_get(file, keys)) ? "," : " ";
        return splice_try(file, wanted, at + 1, at + 1, text_format(" %s%s", pair, comma));
    }
    const char *line_end = text_starts(at, "[") ? at + strcspn(at, "\r\n") : NULL;
    return line_end && splice_try(file, wanted, line_end, line_end, text_format("\n%s", pair));
}

/* TOML allows just one way to add to a table, which depends on how the table was written. */
static bool key_add(struct toml_file *file, const json_t *wanted, text_list keys, const char *value)
{
    size_t depth = keys.count - 1;
    if (table_try(file, wanted, keys, depth, value) ||
        ending_try(file, wanted,
                   text_format("[%s]\n%s = %s", keys_text(keys, 0, depth),
                               key_text(keys.items[depth]), value)))
        return true;
    while (depth--)
        if (table_try(file, wanted, keys, depth, value))
            return true;
    return false;
}

/* All of the file's values, with that one put in. NULL if something else is in its way. */
static json_t *values_with(const struct toml_file *file, text_list keys, json_t *value)
{
    json_t *root = json_keep(json_deep_copy(file->root)), *table = root;
    for (size_t i = 0; i + 1 < keys.count; i++) {
        if (!child_of(table, keys.items[i]))
            json_object_set_new(table, keys.items[i], json_object());
        table = child_of(table, keys.items[i]);
    }
    return json_object_set(table, keys.items[keys.count - 1], value) == 0 ? root : NULL;
}

static bool refuse(const struct toml_file *file, text_list keys, json_t *value,
                   struct failure *failure)
{
    return fail(failure, "%s is left as it was, since %s cannot take %s as it is written",
                file->path, keys_text(keys, 0, keys.count), value_text(value));
}

bool toml_file_set(struct toml_file *file, text_list keys, json_t *value, struct failure *failure)
{
    const json_t *wanted = values_with(file, keys, json_keep(value));
    const char *old = place_of(file, keys, keys.count, BEGINNING), *text = value_text(value);
    return json_equal(file->root, wanted) ||
           (old ? splice_try(file, wanted, old, place_of(file, keys, keys.count, END), text)
                : key_add(file, wanted, keys, text)) ||
           refuse(file, keys, value, failure);
}

bool toml_file_append(struct toml_file *file, text_list keys, json_t *value,
                      struct failure *failure)
{
    json_t *old = toml_file_get(file, keys), *array = old ? json_copy(old) : json_array();
    if (json_array_append(json_keep(array), json_keep(value)) != 0)
        return refuse(file, keys, value, failure);
    const json_t *wanted = values_with(file, keys, array);
    if (json_is_object(value) &&
        ending_try(
            file, wanted,
            text_format("[[%s]]\n%s", keys_text(keys, 0, keys.count), members_text(value, "\n"))))
        return true;
    if (!old)
        return toml_file_set(file, keys, json_incref(array), failure);

    const char *at = place_of(file, keys, keys.count, BEGINNING) + 1;
    size_t count = json_array_size(old);
    if (count) {
        text_list last = texts_joined(keys, texts_split(text_format("%zu", count - 1), " "));
        at = place_of(file, last, last.count, END);
    }
    return splice_try(file, wanted, at, at,
                      text_format("%s%s", count ? ", " : "", value_text(value))) ||
           refuse(file, keys, value, failure);
}

bool toml_file_save(const struct toml_file *file, struct failure *failure)
{
    const char *path = text_or(disk_real_path(file->path), file->path);
    const char *text = text_format("%s%s", file->marked ? byte_order_mark : "", file->text);
    char *draft = text_format("%s.XXXXXX", path);
    struct stat status;
    int out = stat(path, &status) == 0 && access(path, W_OK) == 0 ? mkostemp(draft, O_CLOEXEC) : -1;
    if (out < 0)
        return fail_errno(failure, "write", path);
    /* Only root can give a file away. Another user keeps its group, if that is one of theirs. */
    bool is_root = geteuid() == 0;
    bool written =
        (fchown(out, is_root ? status.st_uid : (uid_t)-1, status.st_gid) == 0 || !is_root) &&
        fchmod(out, status.st_mode & ALLPERMS) == 0 && dprintf(out, "%s", text) >= 0;
    if (close(out) == 0 && written && rename(draft, path) == 0)
        return true;
    fail_errno(failure, "write", path);
    unlink(draft);
    return false;
}
