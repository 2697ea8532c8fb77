/* The words and folders that any machine has. A user may be called "lib" or "nvidia", and replacing
 * that everywhere would leave a trace that no longer makes sense. Words come in lower case. */
#ifndef REPORT_REDACT_VOCABULARY_H
#define REPORT_REDACT_VOCABULARY_H

#include <stdbool.h>

/* Whether the word turns up in paths, library names or the loader's errors in its own right. */
bool vocabulary_has_word(const char *word);

/* Whether a folder of this name holds one folder for each user, as "scratch" does. */
bool vocabulary_has_user_area(const char *word);

/* Whether the folder is the system's, though a container or service may have it as its HOME. */
bool vocabulary_has_shared_folder(const char *path);

/* Whether all below the folder is the system's or a package's, as in /usr/lib and site-packages. */
bool vocabulary_has_open_folder(const char *path);

/* Further words that say nothing of whose job it is. Unlike those above, they may be a user's name.
 */
extern const char vocabulary_of_work[];

/* "cuda" or its like if the text holds that, else NULL. It outlasts a text that is hidden, since it
 * tells whether a failure is about a GPU. */
const char *vocabulary_subject(const char *text);

/* ".py" of "train.py", for the kinds of file that jobs are made of; else NULL. */
const char *vocabulary_extension(const char *name);

bool vocabulary_is_script(const char *name);
bool vocabulary_is_compiled_source(const char *name);

/* Whether the name ends as those of hosts do: "node7.lab.example". */
bool vocabulary_has_domain(const char *name);

/* Hosts that everybody uses; and URLs, without their scheme, of public manuals and indexes. */
bool vocabulary_has_public_host(const char *host);
bool vocabulary_has_public_url(const char *url);

#endif
