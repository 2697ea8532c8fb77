#include "report/watch/process/code_names.h"

#include <limits.h>
#include <string.h>

#include "report/base/text.h"
#include "tracer/base/utf8.h"

static bool has_type(struct remote *remote, const struct interpreter *interpreter, uint64_t object,
                     uint64_t type)
{
    uint64_t own;
    return remote_word(remote, object + interpreter->layout.offsets[OBJECT_TYPE], &own) &&
           own == type;
}

const char *python_string_read(struct remote *remote, const struct interpreter *interpreter,
                               uint64_t string)
{
    const struct python_layout *layout = &interpreter->layout;
    uint64_t length, state;
    if (!has_type(remote, interpreter, string, interpreter->string_type) ||
        !remote_word(remote, string + layout->offsets[STRING_LENGTH], &length) ||
        !remote_word(remote, string + layout->offsets[STRING_STATE], &state))
        return NULL;
    state >>= layout->string_width_bit[interpreter->free_threaded];
    uint64_t start = string + layout->offsets[STRING_ASCII_TEXT],
             width = state & PYTHON_STRING_WIDTH;
    /* An instance of a subclass keeps its text elsewhere, and no entry point has such a name. */
    if (length > PATH_MAX || !(state & PYTHON_STRING_COMPACT) || width > sizeof(uint32_t))
        return "?";
    if (state & PYTHON_STRING_ASCII)
        return remote_text(remote, start, length);

    struct buffer text = {0};
    for (uint64_t i = 0; i < length; i++) {
        uint32_t character = 0;
        if (!remote_read(remote, start + layout->string_wide_extra + i * width, &character, width))
            return NULL;
        char bytes[UTF8_LONGEST];
        buffer_add_bytes(&text, bytes, utf8_put(bytes, character));
    }
    return buffer_text(&text);
}

static const char *text_keep(struct code_cache *cache, const char *text)
{
    size_t size = strlen(text) + 1;
    if (size > CODE_CACHE_BYTES - cache->used)
        return NULL;
    cache->used += size;
    return memcpy(cache->texts + cache->used - size, text, size);
}

void code_cache_clear(struct code_cache *cache)
{
    memset(cache->places, 0, sizeof cache->places);
    cache->used = 0;
}

bool code_names_read(struct code_names *names, struct remote *remote,
                     const struct interpreter *interpreter, struct code_cache *cache,
                     uint64_t address)
{
    struct cached_code *place =
        &cache->places[(address * 0x9E3779B97F4A7C15U >> 32) % CODE_CACHE_PLACES];
    if (address && place->address == address) {
        *names = place->names;
        return true;
    }
    const uint64_t *offsets = interpreter->layout.offsets;
    uint64_t file, function;
    if (!has_type(remote, interpreter, address, interpreter->code_type) ||
        !remote_word(remote, address + offsets[CODE_FILE], &file) ||
        !remote_word(remote, address + offsets[CODE_FUNCTION], &function))
        return false;
    names->file = python_string_read(remote, interpreter, file);
    names->function = python_string_read(remote, interpreter, function);
    if (!names->file || !names->function)
        return false;
    names->match = entry_point_match(names->file, names->function);

    /* A module's code is freed as soon as it has run, and the next module's takes its place. */
    if (text_equal(names->function, MODULE_FUNCTION))
        return true;
    struct code_names kept = {text_keep(cache, names->file), text_keep(cache, names->function),
                              .match = names->match};
    if (kept.file && kept.function)
        *place = (struct cached_code){address, kept};
    return true;
}
