/* A library file, and where it came from. Saved with the trace: add fields, never rename them. */
#ifndef REPORT_PACKAGES_COPY_H
#define REPORT_PACKAGES_COPY_H

#include <stdint.h>

#include "report/base/schema.h"
#include "tracer/loader/elf_file.h"

enum origin { ORIGIN_FOLDER, ORIGIN_WHEEL, ORIGIN_CONDA, ORIGIN_TOOLKIT, ORIGIN_SYSTEM };
extern const char *const origin_names[];

/* A library file, under one of its names: every GPU library that was found, and any other that
 * a failed load wanted. */
struct copy {
    const char *path;
    const char *real; /* with links resolved; the same as `path` if it leads nowhere */
    const char *soname;
    const char *version;
    const char *cuda; /* the toolkit it belongs to: "11.0", or just "11" */
    enum origin origin;
    const char *installation; /* the site-packages, conda prefix, toolkit or folder that holds it */
    const char *package;
    text_list rival_packages; /* others that claim the same file */
    text_list needed;         /* its DT_NEEDED entries that are GPU libraries */
    int64_t size;
    enum elf_state state;
    bool stub;
    bool searched;     /* it was found through --search */
    bool among_others; /* its folder also holds libraries that are no GPU libraries */
    bool exposed;      /* other users could have written it; sought only where a load wanted it */
};

extern const struct schema copy_schema;

/* The name that tells its release: its soname, or failing that the name of its real file. */
const char *copy_own_name(const struct copy *copy);

/* Whether they are the same release, as far as can be told. */
bool copies_alike(const struct copy *one, const struct copy *other);

/* Whether it is that library, in that release. A wheel's private copy, with a hash in its name,
 * serves only that wheel, unless it is one of NVIDIA's, which are whole in themselves. */
bool copy_serves_as(const struct copy *copy, const char *name);
bool copy_is_private(const struct copy *copy);
bool copy_is_renamed(const struct copy *copy);

/* The exact version in a file's name, such as "10.1.1.243", or NULL if it holds only a soname's. */
const char *copy_version_in_name(const char *path);

#endif
