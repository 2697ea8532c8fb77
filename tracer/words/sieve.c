#include "tracer/words/sieve.h"

#include <string.h>

/* One string, since a table of pointers would have to be relocated at the start of every process.
 */
#define TEXTS(topic, fragment, also, ...) fragment "\0" also "\0"
#define CAUSE(...) TEXTS(__VA_ARGS__, "", )
#define WRAPPER CAUSE
#define CASCADE CAUSE
#define NOISE(...)
static const char message_texts[] =
#include "tracer/words/messages.def"
    ;

/* Both processors are little-endian, so the shift drops the two bytes that follow the sample. */
static inline uint64_t sample_hash(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word * (0x9E3779B97F4A7C15 << 8 * (sizeof word - SIEVE_STEP));
}

static void row_add(struct sieve *sieve, const char *key, const char *also)
{
    size_t length = strlen(key);
    if (length < SIEVE_SHORTEST || sieve->count == SIEVE_ROWS)
        return;
    struct sieve_row *row = &sieve->rows[sieve->count];
    *row = (struct sieve_row){key, also, .length = (uint16_t)length};
    char start[SIEVE_SHORTEST + SIEVE_SLACK] = "";
    memcpy(start, key, SIEVE_SHORTEST);
    for (size_t offset = 0; offset < SIEVE_STEP; offset++) {
        uint64_t hash = sample_hash(start + offset), mark = hash >> (64 - SIEVE_MARK_BITS);
        uint16_t *chain = &sieve->chains[hash >> (64 - SIEVE_CHAIN_BITS)];
        sieve->marks[mark / 64] |= 1ULL << mark % 64;
        row->next[offset] = *chain;
        *chain = (uint16_t)(1 + sieve->count * SIEVE_STEP + offset);
    }
    sieve->count++;
}

void sieve_add_messages(struct sieve *sieve)
{
    for (const char *fragment = message_texts; *fragment;) {
        const char *also = strchr(fragment, '\0') + 1, *next = strchr(also, '\0') + 1;
        bool also_is_longer = next - also > also - fragment;
        row_add(sieve, also_is_longer ? also : fragment, also_is_longer ? fragment : also);
        fragment = next;
    }
    sieve->messages = sieve->count;
}

void sieve_add(struct sieve *sieve, const char *key)
{
    row_add(sieve, key, "");
}

struct search {
    const struct sieve *sieve;
    const char *lines, *end;
    size_t rows;
};

static const char *line_matching(const struct search *search, const struct sieve_row *row,
                                 const char *key)
{
    if (row->length > search->end - key || *key != *row->key ||
        memcmp(key, row->key, row->length) != 0)
        return NULL;
    const char *before = memrchr(search->lines, '\n', (size_t)(key - search->lines));
    const char *line = before ? before + 1 : search->lines;
    const char *end = memchr(key, '\n', (size_t)(search->end - key));
    return end && memmem(line, (size_t)(end - line), row->also, strlen(row->also)) ? line : NULL;
}

__attribute__((noinline)) static const char *line_at(const struct search *search,
                                                     const char *sample)
{
    const struct sieve *sieve = search->sieve;
    for (size_t link = sieve->chains[sample_hash(sample) >> (64 - SIEVE_CHAIN_BITS)]; link--;) {
        size_t index = link / SIEVE_STEP, offset = link % SIEVE_STEP;
        const struct sieve_row *row = &sieve->rows[index];
        const char *line =
            index < search->rows ? line_matching(search, row, sample - offset) : NULL;
        if (line)
            return line;
        link = row->next[offset];
    }
    return NULL;
}

static const char *search_run(const struct search *search)
{
    const uint64_t *marks = search->sieve->marks;
    const char *lines = search->lines;
    size_t length = (size_t)(search->end - lines);
    for (size_t at = SIEVE_STEP - 1; at + SIEVE_STEP < length; at += SIEVE_STEP) {
        uint64_t mark = sample_hash(lines + at) >> (64 - SIEVE_MARK_BITS);
        if (__builtin_expect((marks[mark / 64] >> mark % 64 & 1) != 0, 0)) {
            const char *line = line_at(search, lines + at);
            if (line)
                return line;
        }
    }
    return NULL;
}

const char *sieve_find(const struct sieve *sieve, const char *lines, const char *end)
{
    return search_run(&(struct search){sieve, lines, end, sieve->count});
}

bool sieve_finds_message(const struct sieve *sieve, const char *lines, const char *end)
{
    return search_run(&(struct search){sieve, lines, end, sieve->messages});
}
