/* Where each release of CPython keeps its stacks, on a 64-bit processor. */
#ifndef TRACER_PYTHON_LAYOUTS_H
#define TRACER_PYTHON_LAYOUTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each is the offset of a member within its struct. */
enum python_offset {
    RUNTIME_INTERPRETERS,
    INTERPRETER_NEXT,
    INTERPRETER_THREADS,
    THREAD_NEXT,
    THREAD_FRAME,
    FRAME_CALLER,
    FRAME_CODE,
    FRAME_STATE, /* one byte: see `outermost_state` */
    CODE_FILE,
    CODE_FUNCTION,
    OBJECT_TYPE,
    STRING_LENGTH,
    STRING_STATE,
    STRING_ASCII_TEXT,
    FRAME_INSTRUCTION,
    FRAME_VARIABLES,
    CODE_FIRST_LINE,
    CODE_LINES,
    CODE_INSTRUCTIONS,
    BYTES_SIZE,
    BYTES_DATA,
    PYTHON_OFFSET_COUNT,
};

/* How _PyRuntime starts where the layout is `published`. */
struct python_published {
    char cookie[8];
    uint64_t version, free_threaded;
};

/* The bits of STRING_STATE, from `string_width_bit` on. */
enum { PYTHON_STRING_WIDTH = 7, PYTHON_STRING_COMPACT = 8, PYTHON_STRING_ASCII = 16 };

/* From 3.14 on, a frame keeps flags in the low bits of its code's address. */
#define PYTHON_ADDRESS_BITS (~(uint64_t)3)

struct python_layout {
    int minor; /* 12 for 3.12 */

    /* From 3.13 on, _PyRuntime starts with a table of offsets, which differ between builds. The
     * row then holds the place of each in that table. */
    bool published;
    uint64_t offsets[PYTHON_OFFSET_COUNT];

    /* For releases that do not export Py_Version: a function that this one was the first with. */
    const char *new_function;

    /* THREAD_FRAME leads to a struct that holds the frame's address at `cframe_frame`. */
    bool has_cframe;
    unsigned cframe_frame;

    /* Where that struct leads to its caller's, in a release whose FRAME_STATE cannot tell a
     * generator that C code runs from one that has yielded. */
    unsigned cframe_caller;

    bool hides_lines; /* it exports no function that gives a frame's line */

    /* The FRAME_STATE of a thread's outermost frame. A chain that ends otherwise was cut by a
     * return while it was read. With `has_shims`, frames from that state up run no Python code. */
    uint8_t outermost_state;
    bool has_shims;

    /* The first of the bits that give a string's width, in a usual and a free-threaded build. */
    unsigned string_width_bit[2];

    /* How much further than STRING_ASCII_TEXT the text of any other string lies. */
    unsigned string_wide_extra;
};

/* The newest first. */
extern const struct python_layout python_layouts[];
extern const size_t python_layout_count;

/* NULL for a release that is not known. */
const struct python_layout *python_layout_find(int minor);
const struct python_layout *python_layout_of_version(uint64_t version); /* PY_VERSION_HEX */

#endif
