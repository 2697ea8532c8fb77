#include "report/base/toml.h"

/* Only its headers are used. Some of its assertions fire on malformed text, which it goes on to
 * refuse. The unreleased features are those of TOML 1.1, which uv and pixi accept. */
#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_ASSERT(condition) static_assert(true)
#undef NDEBUG
#include <toml++/toml.h>

static json_t *convert(const toml::node &node, const std::string &path, json_t *places)
{
    const toml::source_region &at = node.source();
    if (places)
        json_object_set_new(
            places, path.c_str(),
            json_pack("[iiii]", at.begin.line, at.begin.column, at.end.line, at.end.column));
    if (const toml::table *table = node.as_table()) {
        json_t *object = json_object();
        for (const auto &[key, value] : *table) {
            const std::string name{key.str()};
            json_object_set_new(object, name.c_str(),
                                convert(value, path + TOML_PATH_MARK + name, places));
        }
        return object;
    }
    if (const toml::array *items = node.as_array()) {
        json_t *array = json_array();
        for (const toml::node &item : *items) {
            const std::string index = std::to_string(json_array_size(array));
            json_array_append_new(array, convert(item, path + TOML_PATH_MARK + index, places));
        }
        return array;
    }
    return node.is_string()    ? json_string(node.as_string()->get().c_str())
           : node.is_boolean() ? json_boolean(node.as_boolean()->get())
           : node.is_integer() ? json_integer(node.as_integer()->get())
                               : json_null();
}

json_t *toml_parse(const char *text, json_t *places)
{
    const toml::parse_result result = toml::parse(std::string_view{text});
    if (result)
        return convert(result.table(), "", places);
    const std::string reason = "line " + std::to_string(result.error().source().begin.line) + ": " +
                               std::string{result.error().description()};
    return json_string_nocheck(reason.c_str());
}
