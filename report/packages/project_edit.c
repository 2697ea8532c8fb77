#include "report/packages/project_edit.h"

#include "report/base/path.h"
#include "report/packages/marker.h"
#include "report/packages/metadata.h"

static text_list keys_of(const char *dotted)
{
    return texts_split(dotted, ".");
}

static text_list keys_with(text_list keys, const char *key)
{
    return texts_joined(keys, (text_list){&key, 1, 1});
}

/* The keys of a package's entry in a table, however the user spelt its name. */
static text_list entry_keys(const struct toml_file *file, text_list table, const char *name)
{
    const char *key, *spelt = name;
    json_t *entry;
    json_object_foreach (toml_file_get(file, table), key, entry)
        spelt = text_equal(metadata_normal_name(key), name) ? key : spelt;
    return keys_with(table, spelt);
}

static const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Every release of uv knows overrides, and no system has that name. */
bool project_exclude(struct toml_file *file, const char *name, struct failure *failure)
{
    const char *never = text_format("%s; os_name == 'never'", name);
    text_list keys = keys_of("tool.uv.override-dependencies");
    size_t i;
    json_t *each;
    json_array_foreach (toml_file_get(file, keys), i, each) {
        const char *line = text_or(json_string_value(each), "");
        if (text_equal(metadata_requirement(line).name, name))
            return text_equal(line, never) ||
                   fail(failure, "%s overrides %s already, as \"%s\"; take that out first",
                        file->path, name, line);
    }
    return toml_file_append(file, keys, json_string(never), failure);
}

const char *project_index_label(const char *index)
{
    text_list host = texts_split(text_between(index, "://", "/"), ".");
    const char *last = path_base(path_tidy(index));
    return host.count > 1 ? text_format("%s-%s", host.items[host.count - 2], last) : last;
}

/* Its name, or NULL. Unless it is explicit, uv takes from it every package that it has. */
static const char *uv_index_add(struct toml_file *file, const char *index, struct failure *failure)
{
    text_list keys = keys_of("tool.uv.index"), taken = {0};
    size_t i;
    json_t *each;
    json_array_foreach (toml_file_get(file, keys), i, each) {
        const char *name = member_text(each, "name");
        if (name && text_equal(path_tidy(text_or(member_text(each, "url"), "")), path_tidy(index)))
            return name;
        texts_add_once(&taken, name);
    }
    const char *label = project_index_label(index);
    while (texts_have(&taken, label))
        label = text_format("%s-new", label);
    json_t *table = json_pack("{ss ss sb}", "name", label, "url", index, "explicit", true);
    return toml_file_append(file, keys, table, failure) ? label : NULL;
}

bool project_index_for_uv(struct toml_file *file, const char *index, const char *name,
                          struct failure *failure)
{
    const char *label = uv_index_add(file, index, failure);
    if (!label)
        return false;
    text_list keys = entry_keys(file, keys_of("tool.uv.sources"), name), applying = {0};
    const json_t *sources = toml_file_get(file, keys);
    if (!json_is_array(sources) && !json_object_get(sources, "index"))
        return toml_file_set(file, keys, json_pack("{ss}", "index", label), failure);

    /* The sources for other systems stay. */
    struct marker_setting here = marker_setting_here(NULL);
    size_t i;
    json_t *each;
    json_array_foreach (sources, i, each)
        if (member_text(each, "index") &&
            (!member_text(each, "marker") || marker_holds(member_text(each, "marker"), &here)))
            texts_add(&applying, text_format("%zu", i));
    if (json_is_array(sources) && applying.count != 1)
        return fail(failure, "%s has several sources for %s; give yours the index %s by hand",
                    file->path, name, index);
    keys = applying.count ? keys_with(keys, applying.items[0]) : keys;
    return toml_file_set(file, keys_with(keys, "index"), json_string(label), failure);
}

/* In the default feature, unless just another one or a platform has the package. */
static text_list pixi_entry_keys(const struct toml_file *file, const char *name)
{
    text_list top = keys_of(text_equal(path_base(file->path), "pixi.toml") ? NULL : "tool.pixi");
    text_list usual = entry_keys(file, keys_with(top, "pypi-dependencies"), name);
    for (const char *const *kind = (const char *[]){"target", "feature", NULL};
         *kind && !toml_file_get(file, usual); kind++) {
        text_list parts = keys_with(top, *kind);
        const char *key;
        json_t *part;
        json_object_foreach (toml_file_get(file, parts), key, part) {
            text_list keys =
                entry_keys(file, keys_with(keys_with(parts, key), "pypi-dependencies"), name);
            if (toml_file_get(file, keys))
                return keys;
        }
    }
    return usual;
}

bool project_index_for_pixi(struct toml_file *file, const char *index, const char *name,
                            struct failure *failure)
{
    text_list keys = pixi_entry_keys(file, name);
    const json_t *entry = toml_file_get(file, keys);
    if (json_is_object(entry))
        return toml_file_set(file, keys_with(keys, "index"), json_string(index), failure);
    const char *version = text_or(json_string_value(entry), "*");
    return toml_file_set(file, keys, json_pack("{ss ss}", "version", version, "index", index),
                         failure);
}
