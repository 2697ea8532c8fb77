/* Versions as text, and the specifiers that choose among them. The comparison here is for the plain
 * dotted numbers of CUDA, drivers and libraries; pep440.h compares those of Python packages. */
#ifndef REPORT_BASE_VERSION_H
#define REPORT_BASE_VERSION_H

#include <stdbool.h>

/* Part by part, as numbers; a missing part is 0 and what follows the numbers is ignored. */
int version_compare(const char *a, const char *b);

/* The same, for sorting a list of texts. */
int version_order(const void *a, const void *b);

/* Part 0 is the major release. -1 where there is no such part. */
int version_part(const char *version, int index);

/* The first `parts` parts: "12.4" of "12.4.127". */
const char *version_cut(const char *version, int parts);

/* Whether the numbers that it starts with lie in "==12.4.*", ">=12.1,<13" or "~=9.0". It is for
 * dotted versions, and for the tables, to which a nightly of 2.6 behaves as 2.6 does. */
bool version_within(const char *version, const char *specifiers);

/* Whether an installed package meets a requirement's specifiers, as `pip check` judges it: a
 * pre-release counts, and lies before its release. NULL specifiers allow any version. What is
 * outside PEP 440 is judged by its first numbers, and passes where they do not tell. */
bool version_satisfies(const char *version, const char *specifiers);

/* Whether some release meets both. A pre-release counts only next to one that they name. */
bool version_ranges_meet(const char *specifiers, const char *others);

/* Whether PEP 440 allows them. The functions above also take old habits such as ">=1.2.*". */
bool version_specifiers_valid(const char *specifiers);

#endif
