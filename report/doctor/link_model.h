/* What dlopen would do with a file: find all that it links, and bind their symbols. An environment
 * has thousands of files, so each is read once and no search goes past its winner. For a load that
 * fails, the survey repeats the search in full. */
#ifndef REPORT_DOCTOR_LINK_MODEL_H
#define REPORT_DOCTOR_LINK_MODEL_H

#include "report/base/map.h"
#include "report/inspect/symbols.h"
#include "tracer/loader/search.h"

struct shared_file {
    const char *identity; /* its device and inode */
    const char *soname, *rpath, *runpath;
    text_list needed;
    bool no_default_folders, exec_stack;
    const struct symbols *symbols; /* NULL if they cannot be read */
    symbol_need_list needs;
};

/* A file in a process. */
struct object {
    struct search_object place;
    const struct shared_file *file;
    const char *name, *requester;
    LIST(struct object *) needed; /* one for each of the file's; NULL where none was found */
    const void *scope;            /* the latest that it was put into */
};
typedef LIST(struct object *) object_list;

struct link_model {
    const struct link_model *base; /* what was loaded before; it is never changed */
    struct search_context context;
    struct map *files; /* shared by all maps */
    struct map by_name, by_identity;
    object_list global; /* whose symbols every later file gets */
};

struct link_failure {
    const char *error;    /* in the loader's words */
    const char *needer;   /* the file that lacks something, or the one that was asked for */
    text_list lacks;      /* the names that were not found */
    const char *unusable; /* a file at which a search ended in an error */
    enum elf_state state; /* of that file */
    struct symbol_need symbol;
};

struct link_result {
    struct object *object; /* NULL if it fails */
    object_list added;     /* in the loader's order */
    struct link_failure failure;
};

/* The map of a process that has just started, and in `added` what the program links. `files`
 * holds what has been read from the disk, and starts zeroed. */
struct link_model *link_model_start(struct map *files, const char *program,
                                    const char *library_path, const char *cwd, object_list *added);

/* A map that holds all of `base`, and keeps what is loaded into it to itself. */
struct link_model *link_model_branch(const struct link_model *base);

/* By a name or a path under which it was asked for or found, or by its soname. */
struct object *link_model_find(const struct link_model *map, const char *name);

/* The driver is judged by itself, so its files are taken to be there, and to have every function.
 * That it is absent must not hide what lies above it. */
struct link_result link_model_open(struct link_model *map, const char *name, const char *requester);

/* As RTLD_GLOBAL does. */
void link_model_share(struct link_model *map, struct object *object);

/* NULL for a file that the loader would not take. */
const struct shared_file *link_model_read(const struct link_model *map, const char *path);

/* Reads files that will be asked for, several at once. */
void link_model_read_ahead(struct map *files, const text_list *paths);

#endif
