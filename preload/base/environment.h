/* The environment as it was at exec, and as it is now. */
#ifndef PRELOAD_BASE_ENVIRONMENT_H
#define PRELOAD_BASE_ENVIRONMENT_H

#include <stdbool.h>
#include <stdint.h>

void environment_start(void);

/* Settings come from here: it is what the loader saw, and no thread can change it. */
char *const *environment_at_exec(void);
const char *setting(const char *name); /* NULL if unset or empty */
bool setting_is_off(const char *name);

/* Sets a variable for the program and its children, from our constructor only. `entry` is
 * NAME=VALUE and is not copied. */
void environment_export(char *entry);

/* Changes when a variable is set or unset. */
uint64_t environment_fingerprint(void);

/* The array of the variables now, for pages_free; NULL if memory ran out. */
char **environment_now(void);

/* The strings of a file such as /proc/self/cmdline, in one block to be freed; or NULL. */
char **strings_from_file(const char *path);

#endif
