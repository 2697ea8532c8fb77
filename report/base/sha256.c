#include "report/base/sha256.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 64, BLOCK = 64, WORDS = 8 };

static uint32_t rotated(uint32_t word, int bits)
{
    return word >> bits | word << (32 - bits);
}

/* FIPS 180-4 takes its constants from the fractions of the roots of the first primes. */
static void constants_fill(uint32_t *constants, int count, double (*root)(double))
{
    for (int number = 2, found = 0; found < count; number++) {
        int divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor == number)
            constants[found++] = (uint32_t)ldexp(fmod(root(number), 1), 32);
    }
}

/* The text is followed by one set bit, by zeros, and by its length in bits. */
static uint32_t padded_word(const char *text, size_t length, size_t total, size_t at)
{
    uint32_t word = 0;
    for (size_t end = at + 4; at < end; at++)
        word =
            word << 8 | (uint8_t)(at < length      ? (uint8_t)text[at]
                                  : at == length   ? 0x80
                                  : at + 8 < total ? 0
                                                   : (uint64_t)length * 8 >> (total - 1 - at) * 8);
    return word;
}

static void block_mix(uint32_t *state, uint32_t *schedule, const uint32_t *constants)
{
    uint32_t v[WORDS];
    memcpy(v, state, sizeof v);
    for (int i = 0; i < ROUNDS; i++) {
        if (i >= BLOCK / 4) {
            uint32_t far = schedule[i - 15], near = schedule[i - 2];
            schedule[i] = schedule[i - 16] + (rotated(far, 7) ^ rotated(far, 18) ^ far >> 3) +
                          schedule[i - 7] + (rotated(near, 17) ^ rotated(near, 19) ^ near >> 10);
        }
        uint32_t first = v[7] + (rotated(v[4], 6) ^ rotated(v[4], 11) ^ rotated(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + constants[i] + schedule[i];
        uint32_t second = (rotated(v[0], 2) ^ rotated(v[0], 13) ^ rotated(v[0], 22)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        memmove(v + 1, v, sizeof v - sizeof *v);
        v[4] += first;
        v[0] = first + second;
    }
    for (int i = 0; i < WORDS; i++)
        state[i] += v[i];
}

uint64_t sha256_start(const char *text)
{
    uint32_t constants[ROUNDS], state[WORDS], schedule[ROUNDS];
    constants_fill(constants, ROUNDS, cbrt);
    constants_fill(state, WORDS, sqrt);
    size_t length = strlen(text), total = (length + 8) / BLOCK * BLOCK + BLOCK;
    for (size_t at = 0; at < total; at += BLOCK) {
        for (size_t i = 0; i < BLOCK / 4; i++)
            schedule[i] = padded_word(text, length, total, at + 4 * i);
        block_mix(state, schedule, constants);
    }
    return (uint64_t)state[0] << 32 | state[1];
}
