#include "preload/ending/python_stack.h"

#include "preload/loader/mapped.h"
#include "tracer/base/utf8.h"
#include "tracer/python/layouts.h"

#include <string.h>

struct interpreter {
    struct python_layout layout;
    bool free_threaded;
    const void *code_type, *string_type;
    int (*line_of_frame)(const void *frame);
    int (*line_of_offset)(const void *code, int offset);
};

static const char *member(const struct interpreter *python, const char *object,
                          enum python_offset offset)
{
    return *(const char *const *)(object + python->layout.offsets[offset]);
}

static const struct python_layout *layout_find(void)
{
    const unsigned long *version = mapped_symbol("Py_Version");
    if (version)
        return python_layout_of_version(*version);
    for (size_t i = 0; i < python_layout_count; i++)
        if (python_layouts[i].new_function && mapped_symbol(python_layouts[i].new_function))
            return &python_layouts[i];
    /* The frames of 3.8 are those of 3.9. */
    return mapped_symbol("PyCode_NewWithPosOnlyArgs") ? python_layout_find(9) : NULL;
}

static bool interpreter_find(struct interpreter *python)
{
    const struct python_layout *layout = layout_find();
    const struct python_published *runtime = mapped_symbol("_PyRuntime");
    if (!layout || !runtime)
        return false;
    *python = (struct interpreter){
        .layout = *layout,
        .free_threaded = layout->published && runtime->free_threaded,
        .code_type = mapped_symbol("PyCode_Type"),
        .string_type = mapped_symbol("PyUnicode_Type"),
        .line_of_frame = mapped_symbol(layout->has_shims ? "PyUnstable_InterpreterFrame_GetLine"
                                                         : "PyFrame_GetLineNumber"),
        .line_of_offset = mapped_symbol("PyCode_Addr2Line"),
    };
    for (size_t i = 0; layout->published && i < PYTHON_OFFSET_COUNT; i++)
        python->layout.offsets[i] = *(const uint64_t *)((const char *)runtime + layout->offsets[i]);
    return true;
}

static void string_copy(const struct interpreter *python, const char *string, char *out,
                        size_t room)
{
    const struct python_layout *layout = &python->layout;
    uintptr_t length = (uintptr_t)member(python, string, STRING_LENGTH);
    uintptr_t state = (uintptr_t)member(python, string, STRING_STATE) >>
                      layout->string_width_bit[python->free_threaded];
    size_t width = state & PYTHON_STRING_WIDTH;
    if (member(python, string, OBJECT_TYPE) != python->string_type ||
        !(state & PYTHON_STRING_COMPACT) || width > sizeof(uint32_t)) {
        stpcpy(out, "?");
        return;
    }
    const char *text = string + layout->offsets[STRING_ASCII_TEXT] +
                       (state & PYTHON_STRING_ASCII ? 0 : layout->string_wide_extra);
    for (const char *end = out + room - UTF8_LONGEST; length-- && out < end; text += width) {
        uint32_t character = 0;
        memcpy(&character, text, width);
        out += utf8_put(out, character);
    }
}

static int line_of(const struct interpreter *python, const char *frame, const char *code)
{
    const struct python_layout *layout = &python->layout;
    if (!layout->hides_lines)
        return python->line_of_frame ? python->line_of_frame(frame) : 0;
    const char *instruction = member(python, frame, FRAME_INSTRUCTION);
    return python->line_of_offset(code,
                                  (int)(instruction - code - layout->offsets[CODE_INSTRUCTIONS]));
}

void python_stack_read(struct python_stack *stack)
{
    struct interpreter python;
    const char *(*this_thread)(void) = mapped_symbol("PyGILState_GetThisThreadState");
    const char *thread = this_thread && interpreter_find(&python) ? this_thread() : NULL;
    if (!thread)
        return;
    const struct python_layout *layout = &python.layout;
    const char *frame = member(&python, thread, THREAD_FRAME);
    if (layout->has_cframe)
        frame = *(const char *const *)(frame + layout->cframe_frame);
    for (int links = 0;
         frame && stack->count < MOST_PYTHON_FRAMES && links < 4 * MOST_PYTHON_FRAMES;
         links++, frame = member(&python, frame, FRAME_CALLER)) {
        if (layout->has_shims && frame[layout->offsets[FRAME_STATE]] >= layout->outermost_state)
            continue;
        const char *code =
            (const char *)((uintptr_t)member(&python, frame, FRAME_CODE) & PYTHON_ADDRESS_BITS);
        if (member(&python, code, OBJECT_TYPE) != python.code_type)
            continue;
        struct python_frame *found = &stack->frames[stack->count];
        string_copy(&python, member(&python, code, CODE_FILE), found->file, sizeof found->file);
        string_copy(&python, member(&python, code, CODE_FUNCTION), found->function,
                    sizeof found->function);
        stack->count++;
        found->line = line_of(&python, frame, code);
    }
}

void python_stack_write(const struct python_stack *stack, struct line *line)
{
    if (!stack->count)
        return;
    line_open(line, "frames", '[');
    for (const struct python_frame *frame = stack->frames; frame < stack->frames + stack->count;
         frame++) {
        line_open(line, NULL, '{');
        line_string(line, "file", frame->file);
        line_string(line, "function", frame->function);
        if (frame->line > 0)
            line_number(line, "line", frame->line);
        line_close(line, '}');
    }
    line_close(line, ']');
}
