#include "report/watch/process/interpreter.h"

#include <string.h>

static const struct python_layout *layout_find(struct interpreter *interpreter,
                                               struct remote *remote, const linked_list *objects)
{
    uint64_t version;
    if (remote_word(remote, link_map_symbol(remote, objects, "Py_Version"), &version)) {
        interpreter->minor = (int)(version >> 16 & 0xFF);
        return python_layout_of_version(version);
    }
    for (const struct python_layout *row = python_layouts;
         row < python_layouts + python_layout_count; row++)
        if (row->new_function && link_map_symbol(remote, objects, row->new_function)) {
            interpreter->minor = row->minor;
            return row;
        }
    return NULL;
}

static bool published_offsets_read(struct interpreter *interpreter, struct remote *remote)
{
    struct python_published header;
    if (!remote_read(remote, interpreter->runtime, &header, sizeof header) ||
        memcmp(header.cookie, "xdebugpy", sizeof header.cookie) != 0)
        return false;
    interpreter->free_threaded = header.free_threaded;
    uint64_t *offsets = interpreter->layout.offsets;
    for (size_t i = 0; i < PYTHON_OFFSET_COUNT; i++)
        if (!remote_word(remote, interpreter->runtime + offsets[i], &offsets[i]))
            return false;
    return true;
}

enum interpreter_search interpreter_find(struct interpreter *interpreter, struct remote *remote,
                                         const linked_list *objects)
{
    *interpreter =
        (struct interpreter){.code_type = link_map_symbol(remote, objects, "PyCode_Type")};
    if (!interpreter->code_type)
        return INTERPRETER_ABSENT;
    interpreter->runtime = link_map_symbol(remote, objects, "_PyRuntime");
    interpreter->string_type = link_map_symbol(remote, objects, "PyUnicode_Type");
    const struct python_layout *layout = layout_find(interpreter, remote, objects);
    if (!layout || !interpreter->runtime)
        return INTERPRETER_UNKNOWN;
    interpreter->layout = *layout;
    return !layout->published || published_offsets_read(interpreter, remote) ? INTERPRETER_FOUND
                                                                             : INTERPRETER_UNKNOWN;
}
