/* The versions of Python packages, as PEP 440 defines them: "1!2.6.0rc1.post2.dev3+cu124".
 * version.h has the plain dotted numbers of CUDA, drivers and libraries. */
#ifndef REPORT_BASE_PEP440_H
#define REPORT_BASE_PEP440_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PEP440_MOST_PARTS = 16, PEP440_ABSENT = -1 };

enum pep440_phase { PEP440_ALPHA, PEP440_BETA, PEP440_CANDIDATE, PEP440_FINAL };

struct pep440 {
    int64_t epoch;
    int64_t release[PEP440_MOST_PARTS]; /* 0 after the last part */
    size_t parts;
    enum pep440_phase phase;
    int64_t pre;       /* the number of an alpha, a beta or a candidate */
    int64_t post, dev; /* or PEP440_ABSENT */
    const char *local; /* points into the text, just after the "+"; or NULL */
};

/* False for NULL, and for a text that is no such version. The result then holds just the numbers
 * that the text starts with, as 1.1.1 for conda's "1.1.1w", which may be none. */
bool pep440_parse(const char *text, struct pep440 *version);

/* Negative if `a` is the earlier. 2.6.0.dev1 < 2.6.0a0 < 2.6 = 2.6.0 < 2.6.0+cpu < 2.6.0.post1 */
int pep440_compare(const char *a, const char *b);
int pep440_compare_parsed(const struct pep440 *a, const struct pep440 *b);

/* Whether both are builds of one release: they differ in their local parts at most. */
bool pep440_same_release(const char *a, const char *b);

/* True for a nightly, and for a vendor's build from between two releases, as "2.6.0a0+df5bbc0". */
bool pep440_is_prerelease(const char *text);

/* Without its local part: "2.8.0" of "2.8.0+cu128". */
const char *pep440_public(const char *text);

#endif
