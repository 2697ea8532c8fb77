/* tests/real/test_stacks.py reads the stacks of real interpreters with these rows. */
#include "tracer/python/layouts.h"

const struct python_layout python_layouts[] = {
    {15, .published = true, .offsets = {40,  64,  72,  192, 208, 320, 328, 352, 384, 392, 472,
                                        728, 720, 736, 336, 344, 416, 408, 448, 696, 704},
     .outermost_state = 3, .has_shims = true, .string_width_bit = {2, 8}, .string_wide_extra = 16},
    {14, .published = true, .offsets = {40,  64,  72,  192, 208, 256, 264, 288, 320, 328, 408,
                                        632, 624, 640, 272, 280, 352, 344, 384, 600, 608},
     .outermost_state = 3, .has_shims = true, .string_width_bit = {2, 8}, .string_wide_extra = 16},
    {13, .published = true, .offsets = {40,  64,  72,  168, 184, 232, 240, 264, 280, 288, 360,
                                        552, 544, 560, 248, 256, 312, 304, 344, 520, 528},
     .outermost_state = 3, .has_shims = true, .string_width_bit = {2, 2}, .string_wide_extra = 16},
    {12,
     .offsets = {40, 0, 72, 8, 56, 8, 0, 70, 112, 120, 8, 16, 32, 40, 56, 72, 68, 136, 192, 16, 32},
     .has_cframe = true, .cframe_frame = 0, .outermost_state = 3, .has_shims = true,
     .string_width_bit = {2}, .string_wide_extra = 16},
    {11, .offsets = {40, 0,  16, 8,  56, 48, 32,  69,  112, 120, 8,
                     16, 32, 48, 56, 72, 72, 136, 184, 16,  32},
     .has_cframe = true, .cframe_frame = 8, .cframe_caller = 16, .hides_lines = true,
     .outermost_state = 0, .string_width_bit = {2}, .string_wide_extra = 24},
    {10, .offsets = {32, 0,  8,  8,  24,  24, 32,  108, 104, 112, 8,
                     16, 32, 48, 96, 352, 40, 120, 0,   16,  32},
     .new_function = "Py_NewRef", .outermost_state = 0, .string_width_bit = {2},
     .string_wide_extra = 24},
    {9, .offsets = {32, 0,  8,  8,   24,  24, 32,  116, 104, 112, 8,
                    16, 32, 48, 104, 360, 40, 120, 0,   16,  32},
     .new_function = "PyFrame_GetCode", .outermost_state = 1, .string_width_bit = {2},
     .string_wide_extra = 24},
};
const size_t python_layout_count = sizeof python_layouts / sizeof *python_layouts;

const struct python_layout *python_layout_find(int minor)
{
    for (size_t i = 0; i < python_layout_count; i++)
        if (python_layouts[i].minor == minor)
            return &python_layouts[i];
    return NULL;
}

/* The layout of a release settles with its first candidate. */
const struct python_layout *python_layout_of_version(uint64_t version)
{
    enum { CANDIDATE = 0xC };
    bool settled = version >> 24 == 3 && (version >> 4 & 0xF) >= CANDIDATE;
    return settled ? python_layout_find((int)(version >> 16 & 0xFF)) : NULL;
}
