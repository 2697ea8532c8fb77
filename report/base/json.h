/* Jansson, with the trace's way of carrying bytes that are not UTF-8. */
#ifndef REPORT_BASE_JSON_H
#define REPORT_BASE_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "report/base/list.h"

#define JSON_LAYOUT (JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9))

/* Enough digits for a time of up to eleven days, and too few to show a double's rounding. */
#define JSON_TO_THE_NANOSECOND JSON_REAL_PRECISION(15)

json_t *json_text(const char *text); /* null for NULL */
json_t *json_texts(const text_list *list);

/* A copy, with raw bytes restored; NULL for anything but a string. */
const char *json_text_value(const json_t *value);
void json_restore_bytes(char *text);

/* Takes the value over, and keeps it for as long as the command runs, as memory.h does a block. */
json_t *json_keep(json_t *value);

/* One value as text, with Jansson's flags. Releases the value. */
char *json_encode(json_t *value, size_t flags);

/* Prints it indented, and releases it. */
void json_print(FILE *stream, json_t *document);

#endif
