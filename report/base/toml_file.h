/* A TOML file that a user keeps. An edit puts in the least text that will do, and leaves every
 * other byte as it is. It counts only if the result reads as the old values with that change. */
#ifndef REPORT_BASE_TOML_FILE_H
#define REPORT_BASE_TOML_FILE_H

#include "report/base/failure.h"
#include "report/base/json.h"

struct toml_file {
    const char *path;
    json_t *root;

    /* Private. */
    const char *text; /* after any byte order mark */
    bool marked;
    json_t *places;
};

bool toml_file_read(struct toml_file *file, const char *path, struct failure *failure);

/* The value at those keys, of which a number stands for a place in an array; or NULL. */
json_t *toml_file_get(const struct toml_file *file, text_list keys);

/* Both make the tables that are missing, and take `value` over. It holds texts, flags, arrays and
 * objects. */
bool toml_file_set(struct toml_file *file, text_list keys, json_t *value, struct failure *failure);
bool toml_file_append(struct toml_file *file, text_list keys, json_t *value,
                      struct failure *failure);

/* Whole or not at all, through any link, and with the file's own mode and owner. */
bool toml_file_save(const struct toml_file *file, struct failure *failure);

#endif
