#include "report/base/pep440.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

static const char blanks[] = " \t\n\r\f\v";

/* A word stands before any that it starts with. */
static const struct {
    const char *word;
    enum pep440_phase phase;
} phases[] = {
    {"alpha", PEP440_ALPHA},       {"a", PEP440_ALPHA},
    {"beta", PEP440_BETA},         {"b", PEP440_BETA},
    {"rc", PEP440_CANDIDATE},      {"c", PEP440_CANDIDATE},
    {"preview", PEP440_CANDIDATE}, {"pre", PEP440_CANDIDATE},
};

static const char *const post_words[] = {"post", "rev", "r"};

static bool is_digit(char byte)
{
    return isdigit((unsigned char)byte);
}

static bool is_separator(char byte)
{
    return byte == '.' || byte == '-' || byte == '_';
}

/* A number too large to hold counts as one very large one, to which 1 can still be added. */
static int64_t number_read(const char **at)
{
    char *end;
    long long number = strtoll(*at, &end, 10);
    *at = end;
    return number < INT64_MAX ? number : INT64_MAX - 1;
}

/* Reads ".post2", "-post_2", "post" and their like, and gives the number. */
static int64_t suffix_read(const char **at, const char *word)
{
    const char *rest = *at + is_separator(**at);
    if (strncasecmp(rest, word, strlen(word)) != 0)
        return PEP440_ABSENT;
    rest += strlen(word);
    *at = rest + is_separator(*rest);
    return is_digit(**at) ? number_read(at) : 0;
}

static void release_read(const char **at, struct pep440 *version)
{
    if (is_digit(**at) && (*at)[strspn(*at, "0123456789")] == '!') {
        version->epoch = number_read(at);
        ++*at;
    }
    while (is_digit(**at) && version->parts < PEP440_MOST_PARTS) {
        version->release[version->parts++] = number_read(at);
        *at += **at == '.' && is_digit((*at)[1]);
    }
}

static void suffixes_read(const char **at, struct pep440 *version)
{
    for (size_t i = 0; i < COUNT(phases) && version->phase == PEP440_FINAL; i++) {
        int64_t number = suffix_read(at, phases[i].word);
        if (number != PEP440_ABSENT) {
            version->phase = phases[i].phase;
            version->pre = number;
        }
    }
    if (**at == '-' && is_digit((*at)[1])) {
        ++*at;
        version->post = number_read(at);
    }
    for (size_t i = 0; i < COUNT(post_words) && version->post == PEP440_ABSENT; i++)
        version->post = suffix_read(at, post_words[i]);
    version->dev = suffix_read(at, "dev");
}

static size_t segment_length(const char *local)
{
    size_t length = 0;
    while (isalnum((unsigned char)local[length]))
        length++;
    return length;
}

static void local_read(const char **at, struct pep440 *version)
{
    if (**at != '+' || !segment_length(*at + 1))
        return;
    version->local = *at + 1;
    do
        *at += 1 + segment_length(*at + 1);
    while (is_separator(**at) && segment_length(*at + 1));
}

bool pep440_parse(const char *text, struct pep440 *version)
{
    *version = (struct pep440){.phase = PEP440_FINAL, .post = PEP440_ABSENT, .dev = PEP440_ABSENT};
    const char *at = text ? text + strspn(text, blanks) : "";
    at += *at == 'v' || *at == 'V';
    release_read(&at, version);

    struct pep440 whole = *version;
    suffixes_read(&at, &whole);
    local_read(&at, &whole);
    if (!whole.parts || at[strspn(at, blanks)])
        return false;
    *version = whole;
    return true;
}

static int numbers_compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* A number comes after any word. */
static int segments_compare(const char *a, const char *b)
{
    size_t a_length = segment_length(a), b_length = segment_length(b);
    bool a_number = strspn(a, "0123456789") == a_length,
         b_number = strspn(b, "0123456789") == b_length;
    if (a_number && b_number)
        return numbers_compare(number_read(&a), number_read(&b));
    if (a_number || b_number)
        return a_number - b_number;
    int order = strncasecmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : numbers_compare((int64_t)a_length, (int64_t)b_length);
}

static const char *segment_after(const char *local)
{
    local += segment_length(local);
    return is_separator(*local) ? local + 1 : NULL;
}

static int locals_compare(const char *a, const char *b)
{
    for (; a && b; a = segment_after(a), b = segment_after(b)) {
        int order = segments_compare(a, b);
        if (order)
            return order;
    }
    return !!a - !!b;
}

/* 2.0.dev1 comes before every alpha of 2.0. */
static int phase_rank(const struct pep440 *version)
{
    bool only_dev = version->phase == PEP440_FINAL && version->post == PEP440_ABSENT &&
                    version->dev != PEP440_ABSENT;
    return only_dev ? -1 : (int)version->phase;
}

static int64_t dev_rank(const struct pep440 *version)
{
    return version->dev == PEP440_ABSENT ? INT64_MAX : version->dev;
}

int pep440_compare_parsed(const struct pep440 *a, const struct pep440 *b)
{
    int order = numbers_compare(a->epoch, b->epoch);
    for (size_t i = 0; !order && i < PEP440_MOST_PARTS; i++)
        order = numbers_compare(a->release[i], b->release[i]);
    const int64_t suffixes[][2] = {{phase_rank(a), phase_rank(b)},
                                   {a->pre, b->pre},
                                   {a->post, b->post},
                                   {dev_rank(a), dev_rank(b)}};
    for (size_t i = 0; !order && i < COUNT(suffixes); i++)
        order = numbers_compare(suffixes[i][0], suffixes[i][1]);
    return order ? order : locals_compare(a->local, b->local);
}

int pep440_compare(const char *a, const char *b)
{
    struct pep440 x, y;
    pep440_parse(a, &x);
    pep440_parse(b, &y);
    return pep440_compare_parsed(&x, &y);
}

bool pep440_same_release(const char *a, const char *b)
{
    struct pep440 x, y;
    if (!pep440_parse(a, &x) || !pep440_parse(b, &y))
        return text_equal(a, b);
    x.local = y.local = NULL;
    return pep440_compare_parsed(&x, &y) == 0;
}

bool pep440_is_prerelease(const char *text)
{
    struct pep440 version;
    pep440_parse(text, &version);
    return version.phase != PEP440_FINAL || version.dev != PEP440_ABSENT;
}

const char *pep440_public(const char *text)
{
    return text_between(text, "", "+");
}
