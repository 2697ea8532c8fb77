/* Reads TOML into Jansson's values. toml++ does the work, so toml.cc is C++. */
#ifndef REPORT_BASE_TOML_H
#define REPORT_BASE_TOML_H

#include <jansson.h>

/* Joins the keys, and the indexes in arrays, that lead to a value. It stands before each. */
#define TOML_PATH_MARK "\x1f"

#ifdef __cplusplus
extern "C" {
#endif

/* An object, in which times and fractions are null; or a string that says what is wrong and where.
 * If `places` is given, it gets for each value's path an array of the line and column at which the
 * value begins, and those just after it. They count from 1, and columns count characters. */
json_t *toml_parse(const char *text, json_t *places);

#ifdef __cplusplus
}
#endif

#endif
