/* How the bytes of a path become JSON text and come back: see docs/trace-format.md. */
#ifndef TRACER_BASE_UTF8_H
#define TRACER_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

enum { UTF8_LONGEST = 4 };

/* A byte that cannot be written as it is becomes this character plus the byte. */
#define UTF8_RAW_BYTE_BASE 0xEF00

/* The length of the character at `text`, or 0 where its first byte must be written raw. */
size_t utf8_length(const char *text);

/* Writes a character of a Python string as a file name's bytes, and returns their number. */
size_t utf8_put(char *bytes, uint32_t character);

#endif
