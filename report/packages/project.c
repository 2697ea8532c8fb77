#include "report/packages/project.h"

#include <ctype.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/toml_file.h"
#include "report/packages/metadata.h"

/* Where requirements stand, as a list of PEP 508's lines or as a table by name. A star stands for
 * the name of the section. A pixi.toml has at its top what a pyproject.toml has in tool.pixi. */
static const struct place {
    const char *keys;
    struct section section;
} places[] = {
    {"project.dependencies", {SECTION_MAIN, NULL}},
    {"tool.poetry.dependencies", {SECTION_MAIN, NULL}},
    {"tool.pixi.dependencies", {SECTION_MAIN, NULL}},
    {"tool.pixi.pypi-dependencies", {SECTION_MAIN, NULL}},
    {"dependency-groups.*", {SECTION_GROUP, NULL}},
    {"tool.uv.dev-dependencies", {SECTION_GROUP, "dev"}},
    {"tool.poetry.dev-dependencies", {SECTION_GROUP, "dev"}},
    {"tool.poetry.group.*.dependencies", {SECTION_GROUP, NULL}},
    {"tool.pixi.feature.*.dependencies", {SECTION_GROUP, NULL}},
    {"tool.pixi.feature.*.pypi-dependencies", {SECTION_GROUP, NULL}},
    {"project.optional-dependencies.*", {SECTION_EXTRA, NULL}},
    {"tool.poetry.extras.*", {SECTION_EXTRA, NULL}},
    {"tool.pixi.target.*.dependencies", {SECTION_PLATFORM, NULL}},
    {"tool.pixi.target.*.pypi-dependencies", {SECTION_PLATFORM, NULL}},
};

struct reader {
    struct python *python;
    struct map known; /* by name and section: one more than its place among the declarations */
};

static const char *member_text(const json_t *object, const char *key)
{
    return text_copy(json_string_value(json_object_get(object, key)));
}

/* Poetry lets a table add to what a list says of the same package. */
static struct declaration *declaration_of(struct reader *reader, const char *name,
                                          struct section section)
{
    declaration_list *all = &reader->python->declarations;
    struct map_entry *entry = map_put(
        &reader->known, text_format("%s %d %s", name, section.kind, text_or(section.name, "")));
    if (!entry->value) {
        entry->value = NEW(size_t);
        *(size_t *)entry->value = all->count;
        *LIST_ADD(*all) = (struct declaration){name, .section = section};
    }
    return &all->items[*(size_t *)entry->value];
}

static bool is_exact(const char *specifiers)
{
    return specifiers && (text_starts(specifiers, "==") || isdigit((unsigned char)*specifiers)) &&
           !strpbrk(specifiers, "*|,");
}

static void line_read(struct reader *reader, const char *line, struct section section)
{
    struct requirement requirement = metadata_requirement(line);
    struct declaration *declaration = declaration_of(reader, requirement.name, section);
    declaration->extras = requirement.extras;
    declaration->pinned = requirement.url || is_exact(requirement.specifiers);
    /* Of several lines for one package, the one that applies here counts. */
    struct marker_setting here = marker_setting_here(NULL);
    if (!declaration->marker || (requirement.marker && marker_holds(requirement.marker, &here)))
        declaration->marker = requirement.marker;
}

/* An optional package of Poetry's belongs to the extras that name it, and to nothing else. */
static void entry_read(struct reader *reader, const char *name, const json_t *entry,
                       struct section section)
{
    if (json_is_true(json_object_get(entry, "optional")))
        section = (struct section){SECTION_EXTRA, NULL};
    struct declaration *declaration = declaration_of(reader, metadata_normal_name(name), section);
    declaration->pinned |=
        is_exact(text_or(json_string_value(entry), member_text(entry, "version")));
    declaration->source = member_text(entry, "source");
    declaration->has_index = member_text(entry, "index");
    declaration->marker = text_or(member_text(entry, "markers"), declaration->marker);
    const json_t *extras = json_object_get(entry, "extras");
    for (size_t i = 0; i < json_array_size(extras); i++)
        texts_add_once(&declaration->extras, json_text_value(json_array_get(extras, i)));
}

static void place_read(struct reader *reader, json_t *value, const char *keys,
                       struct section section)
{
    const char *first = text_between(keys, "", "."), *key;
    const char *rest = keys + strlen(first) + (keys[strlen(first)] == '.');
    json_t *member;
    json_object_foreach (value, key, member) {
        if (!*first)
            entry_read(reader, key, member, section);
        else if (text_equal(first, "*"))
            place_read(reader, member, rest, (struct section){section.kind, text_copy(key)});
        else if (text_equal(first, key))
            place_read(reader, member, rest, section);
    }
    for (size_t i = 0; !*first && i < json_array_size(value); i++)
        if (json_is_string(json_array_get(value, i)))
            line_read(reader, json_text_value(json_array_get(value, i)), section);
}

void project_read(struct python *python, const struct package_index *index)
{
    struct toml_file file;
    struct failure failure;
    if (!toml_file_read(&file, python->manifest, &failure)) {
        python->flaw = failure.message;
        return;
    }
    if (text_equal(path_base(python->manifest), "pixi.toml"))
        file.root = json_keep(json_pack("{s{sO}}", "tool", "pixi", file.root));
    struct reader reader = {python, {0}};
    for (size_t i = 0; i < COUNT(places); i++)
        place_read(&reader, file.root, places[i].keys, places[i].section);
    EACH (declaration, python->declarations)
        EACH (site, python->sites)
            declaration->installed |= index_find(index, *site, declaration->name) != NULL;

    const json_t *poetry = toml_file_get(&file, texts_split("tool poetry", " "));
    const char *name = text_or(member_text(json_object_get(file.root, "project"), "name"),
                               member_text(poetry, "name"));
    python->project = name ? metadata_normal_name(name) : NULL;
    python->has_sources = json_object_get(poetry, "source") ||
                          toml_file_get(&file, texts_split("tool uv sources", " "));
}
