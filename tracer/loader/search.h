/* A model of glibc's search for one library. Redirects and the report both rest on it. */
#ifndef TRACER_LOADER_SEARCH_H
#define TRACER_LOADER_SEARCH_H

#include "tracer/loader/elf_file.h"

/* A file that asks for libraries. */
struct search_object {
    const char *path; /* its folder is $ORIGIN */
    const char *rpath, *runpath;
    bool no_default_folders;
    /* Whose DT_NEEDED brought it in; NULL for the program and for a file named to dlopen. */
    const struct search_object *loader;
};

enum search_folder {
    SEARCH_FOLDER_ABSENT,
    SEARCH_FOLDER_FLAT,
    SEARCH_FOLDER_DEEP, /* it may have a hwcaps subfolder */
};

/* A caller that makes many searches can answer from what it has seen before. */
struct search_memory {
    enum search_folder (*folder)(struct search_memory *memory, const char *path);
    const struct elf_file *(*file)(struct search_memory *memory, const char *path);
    const char *(*cached_path)(struct search_memory *memory, const char *name); /* ld.so.cache's */
};

struct search_context {
    const struct search_object *program;
    const char *library_path; /* LD_LIBRARY_PATH at exec, or NULL */
    const char *cwd;          /* for relative entries; NULL for this process's own */
    /* If set, it is asked before a path is touched; false makes that path ELF_UNKNOWN. */
    bool (*admit)(const char *path);
    struct search_memory *memory; /* NULL if each search is to look afresh */
};

enum search_source {
    SEARCH_DIRECT, /* the name held a slash */
    SEARCH_RPATH,
    SEARCH_LIBRARY_PATH,
    SEARCH_RUNPATH,
    SEARCH_CACHE,
    SEARCH_DEFAULT,
};

/* "direct", "RPATH", "LD_LIBRARY_PATH", "RUNPATH", "ld.so.cache", "default"; ends with NULL. */
extern const char *const search_source_names[];

enum search_effect {
    SEARCH_GOES_ON, /* nothing there, or a file that the loader passes over */
    SEARCH_TAKES,
    SEARCH_FAILS, /* the loader stops at this file with an error */
};

/* One place that was looked at. Each folder gives a step, and so does each hwcaps subfolder
 * that holds the name. The cache gives one, with no folder or path if it lacks the name. */
struct search_step {
    enum search_source source;
    const struct search_object *owner; /* whose RPATH or RUNPATH it is */
    const char *folder, *path;         /* expanded and absolute; valid during the visit */
    enum elf_state state;
    enum search_effect effect;
    const struct elf_file *file; /* the file at `path`, whatever its state; also as short-lived */
};

/* Visits the places in the loader's order for as long as `visit` returns true, so a caller can
 * go on past the winner to see the copies that lost. */
void search_library(const struct search_context *context, const struct search_object *requester,
                    const char *name, bool (*visit)(const struct search_step *step, void *data),
                    void *data);

/* The file at which the search ends, to be freed, or NULL if there is none. `effect` says how. */
char *search_winner(const struct search_context *context, const struct search_object *requester,
                    const char *name, enum search_effect *effect);

#endif
