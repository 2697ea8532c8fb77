/* What the names of a package's compiled files, and of what they link, say about them. */
#ifndef REPORT_KNOWLEDGE_PACKAGE_FILES_H
#define REPORT_KNOWLEDGE_PACKAGE_FILES_H

#include "report/base/list.h"

/* Also those that the catalog leaves out, such as the video codecs. Takes a name or a path. */
bool file_comes_with_driver(const char *name);
bool symbol_comes_with_driver(const char *name);

/* Without its folder, "lib" and all from the first dot: "codec_core4", "_C". */
const char *file_bare_name(const char *path);

/* The words by which a plugin or an extra says that it is for this library. */
text_list plugin_words(const char *library, bool has_amd_gpu);

/* These take one word of a path, in lower case and without its digits. */
enum file_word {
    WORD_PLAIN,
    WORD_CUDA,   /* a release may follow it: cu12, cuda124 */
    WORD_CPU,    /* a build with no use for a GPU */
    WORD_VENDOR, /* a build for another vendor's GPU */
    WORD_EXTRA,  /* a plugin, a test or the like, which few programs ever load */
};
enum file_word file_word_of(const char *word);

/* Whether a relative path leads through what a project ships beside its code: tests, examples. */
bool path_is_beside_code(const char *path);

/* Texts by which Python source shows that it loads libraries by itself. Ends with NULL. */
extern const char *const library_loading_marks[];

/* A text by which it shows that it finds any of NVIDIA's wheels, without naming the library. */
#define WHEEL_FINDING_MARK "pathfinder"

/* The library that a file opens by name as soon as it is used, or NULL. */
const char *library_first_part(const char *path);

#endif
