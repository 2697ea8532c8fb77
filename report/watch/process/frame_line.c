/* A code object has a table from instructions to lines, whose form changed in 3.10 and in 3.11. */
#include "report/watch/process/frame_line.h"

enum { LONGEST_TABLE = 1 << 20, INSTRUCTION_BYTES = 2 };

struct line_table {
    const uint8_t *at, *end;
    int64_t line;
};

/* Pairs of a step in bytes and a step in lines. Up to 3.9 a line starts at the end of its pair's
 * step, and in 3.10 it covers that step. */
static int64_t line_in_pairs(struct line_table table, int64_t offset, bool covers)
{
    enum { NO_LINE = -128 };
    for (int64_t reached = 0; table.at + 1 < table.end; table.at += 2) {
        int step = table.at[1] - (table.at[1] > INT8_MAX ? UINT8_MAX + 1 : 0);
        reached += table.at[0];
        if (!covers && reached > offset)
            return table.line;
        table.line += covers && step == NO_LINE ? 0 : step;
        if (covers && reached > offset)
            return table.line;
    }
    return covers ? 0 : table.line;
}

/* Six bits to a byte, the lowest first, with the sign in the lowest of all. */
static int64_t signed_number(const uint8_t *at, const uint8_t *end)
{
    enum { BITS = 6, MORE = 1 << BITS, MOST_BITS = 36 };
    int64_t number = 0;
    for (int shift = 0; at < end && shift < MOST_BITS; at++, shift += BITS) {
        number |= (int64_t)(*at % MORE) << shift;
        if (!(*at & MORE))
            break;
    }
    return number & 1 ? -(number >> 1) : number >> 1;
}

/* Only an entry's first byte has its top bit set. It holds the entry's form, and how many
 * instructions that covers. */
static int64_t line_in_entries(struct line_table table, int64_t offset)
{
    enum { FIRST_BYTE = 0x80, SAME_LINE = 10, LINE_ALONE = 13, NO_LINE = 15 };
    for (int64_t reached = 0; table.at < table.end; table.at++) {
        if (!(*table.at & FIRST_BYTE))
            continue;
        int form = *table.at >> 3 & 0xF;
        if (form >= LINE_ALONE && form < NO_LINE)
            table.line += signed_number(table.at + 1, table.end);
        else if (form > SAME_LINE && form < LINE_ALONE)
            table.line += form - SAME_LINE;
        reached += (int64_t)((*table.at & 7) + 1) * INSTRUCTION_BYTES;
        if (reached > offset)
            return table.line;
    }
    return 0;
}

static bool table_read(struct line_table *table, struct remote *remote, const uint64_t *offsets,
                       uint64_t code)
{
    int32_t first;
    uint64_t bytes, size;
    if (!remote_read(remote, code + offsets[CODE_FIRST_LINE], &first, sizeof first) ||
        !remote_word(remote, code + offsets[CODE_LINES], &bytes) ||
        !remote_word(remote, bytes + offsets[BYTES_SIZE], &size) || size > LONGEST_TABLE)
        return false;
    uint8_t *copy = memory_alloc(size + 1);
    *table = (struct line_table){copy, copy + size, first};
    return remote_read(remote, bytes + offsets[BYTES_DATA], copy, size);
}

int64_t frame_line(struct remote *remote, const struct interpreter *interpreter, uint64_t frame)
{
    const uint64_t *offsets = interpreter->layout.offsets;
    struct line_table table;
    uint64_t code, instruction;
    if (!remote_word(remote, frame + offsets[FRAME_CODE], &code) ||
        !remote_word(remote, frame + offsets[FRAME_INSTRUCTION], &instruction) ||
        !table_read(&table, remote, offsets, code & PYTHON_ADDRESS_BITS))
        return 0;
    /* A frame had the instruction's number, before it had its address. */
    int64_t number = (int32_t)instruction;
    uint64_t offset = instruction - (code & PYTHON_ADDRESS_BITS) - offsets[CODE_INSTRUCTIONS];
    int64_t line = interpreter->minor < 10 ? line_in_pairs(table, number, false)
                   : interpreter->minor == 10
                       ? line_in_pairs(table, number * INSTRUCTION_BYTES, true)
                   : offset <= INT32_MAX ? line_in_entries(table, (int64_t)offset)
                                         : 0;
    return line > 0 ? line : 0;
}
