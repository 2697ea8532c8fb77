#include "tracer/base/utf8.h"

#include <stdbool.h>

size_t utf8_length(const char *text)
{
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4)
        return 0;

    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    unsigned code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    return code >= UTF8_RAW_BYTE_BASE + 0x80 && code <= UTF8_RAW_BYTE_BASE + 0xFF ? 0 : length;
}

size_t utf8_put(char *bytes, uint32_t character)
{
    /* Python carries a byte that is not UTF-8 as this plus the byte. */
    enum { RAW_BYTES = 0xDC00, FIRST_RAW = 0xDC80, LAST_RAW = 0xDCFF };
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    bool raw = character >= FIRST_RAW && character <= LAST_RAW;
    size_t followers =
        raw ? 0 : (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    character -= raw ? RAW_BYTES : 0;
    for (size_t i = followers; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(leads[followers] | character);
    return followers + 1;
}
