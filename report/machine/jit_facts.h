/* The facts that explain compiling. They are gathered only where a GPU is known. */
#ifndef REPORT_MACHINE_JIT_FACTS_H
#define REPORT_MACHINE_JIT_FACTS_H

#include "report/base/schema.h"
#include "tracer/gpu/fatbin.h"

/* What a file's registered GPU code offers one GPU. Files with no such code are left out. */
struct library_code {
    const char *path; /* with links resolved */
    int64_t sm;
    enum fit verdict;
    int64_t oldest_cubin, newest_cubin, oldest_ptx;
    int64_t native_modules;
    int64_t ptx_bytes, ptx_modules, ptx_isa; /* that the driver must compile */
    int64_t forced_ptx_bytes;                /* that it would, were it told to ignore cubins */
};

enum cache_storage { STORAGE_LASTING, STORAGE_MEMORY, STORAGE_CONTAINER, STORAGE_TEMPORARY };
extern const char *const storage_names[];

/* A compile cache, when the facts were gathered. If it does not exist yet, this is about where it
 * would be made. */
struct cache_folder {
    const char *path;
    int64_t bytes;
    int64_t changed;     /* the latest change in it, in microseconds since 1970 */
    bool has_entries;    /* it could be listed, and is not empty */
    bool partial;        /* not all of it was looked at */
    int64_t uid;         /* of the user who looked */
    const char *refusal; /* why that user cannot write there, or NULL */
    enum cache_storage storage;
};

/* A compiler's cache, as a process that ran or imported the compiler had it. */
struct cache_use {
    const char *compiler;
    const char *path;     /* NULL if it has none, or the program chose one that is not known */
    const char *variable; /* that chose the path; NULL for the default */
    const char *set_by;   /* the server or compiler in whose own cache that variable puts it */
    text_list off_by;     /* the variables that turn it off */
    bool in_code;         /* the program sets it up by itself */
    bool keeps_all;       /* nothing is left out that a variable could have it keep */

    bool looked; /* the next fields are known, as they are not for a bucket's address */
    bool exists;
    bool own_mounts;     /* the process sees other files than cudatrace does */
    const char *refusal; /* why the process cannot write there, or NULL */
    enum cache_storage storage;

    const char *spare, *lasting_spare; /* folders in which it could write instead, or NULL */
};

#define BYTECODE_OFF_VARIABLE "PYTHONDONTWRITEBYTECODE"
#define BYTECODE_PREFIX_VARIABLE "PYTHONPYCACHEPREFIX"

/* Modules that Python compiled from their source, or that it would. */
struct bytecode_use {
    const char *root;    /* the site, package or file */
    const char *package; /* only in a prediction */
    int64_t ns;
    int64_t from, until; /* when the watcher saw that, in its own time */
    bool stored;         /* the bytecode was seen to be written */

    const char *prefix;  /* the folder to which a variable sends it, or NULL */
    bool turned_off;     /* a variable forbids writing it */
    const char *refusal; /* why it cannot be written, or NULL */
    enum cache_storage storage;
    bool own_mounts;
    const char *spare; /* a folder in which it could be, or NULL */
};

/* A function that one process compiled several times. */
struct recompile {
    int64_t id; /* tells it from the process's other functions */
    const char *compiler, *function;
    const char *file;                 /* NULL where the compiler knows only its name */
    const char *caller, *caller_file; /* the nearest that is not the compiler's own */
    int64_t compiles;                 /* at least */
    int64_t ns;                       /* of all but the first */
};

/* What a cache's key is made of, where that differs. A value is kept only if it is plain. */
struct ingredient {
    const char *name, *before, *after;
};

/* How what a job added to a cache differs from the nearest that was there before. It has no
 * `changed` where the entries do not show their ingredients. */
struct cache_miss {
    const char *compiler, *path;
    LIST(struct ingredient) changed; /* the first few */
    int64_t more;
    const char *function; /* where the keys tell no more than that this was compiled before */
};

/* A copy of ptxas or libdevice. */
struct tool {
    const char *name, *path;
    const char *release; /* of ptxas: "12.4" */
    const char *root;    /* the toolkit that holds it, if it lies as in one */
    bool for_xla;        /* it is where TensorFlow and JAX look */
    bool for_triton;
};

struct jit_facts {
    LIST(struct library_code) code;
    LIST(struct cache_folder) caches;
    LIST(struct cache_use) uses; /* those that the library's events show */
    LIST(struct cache_miss) misses;
    LIST(struct bytecode_use) bytecode; /* only in a prediction */
    LIST(struct tool) tools;
    bool tools_sought;
};

extern const struct schema jit_facts_schema, cache_use_schema, bytecode_use_schema,
    recompile_schema;

/* Whether it was built for its GPU. NVIDIA's newest builds, too, have some modules as PTX only. */
bool code_is_mostly_native(const struct library_code *code);

/* Both give NULL where nothing is known. */
const struct library_code *jit_facts_code(const struct jit_facts *facts, const char *path, int sm);
const struct cache_folder *jit_facts_cache(const struct jit_facts *facts, const char *path);

/* False where either release is not known. */
bool tool_is_too_old(const struct tool *tool, const char *least);

#endif
