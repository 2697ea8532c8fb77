/* The compilers that a job may run on its way to the GPU, besides the driver's own. Each is one
 * row of compilers.c. A list in a row is one text, with spaces between its items. */
#ifndef REPORT_KNOWLEDGE_COMPILERS_H
#define REPORT_KNOWLEDGE_COMPILERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a function on a Python stack says about its thread. */
enum entry_role {
    ENTRY_NONE,
    ENTRY_COMPILES,      /* it compiles, or takes the result from a cache */
    ENTRY_COMPILES_ANEW, /* it is reached only for what no cache holds */
    ENTRY_PREPARES,   /* it sets a compiler up; as a decorator in an import, that is the import's */
    ENTRY_USES_CACHE, /* it is reached only where the compiler has a cache */
    ENTRY_WAITS,      /* for a lock */
    ENTRY_STARTS_GPU,
    ENTRY_IMPORTS,
    ENTRY_FETCHES, /* this and the next four are in phases.c */
    ENTRY_READS,
    ENTRY_JOINS, /* its peers, in a rendezvous or a collective */
    ENTRY_WARMS_UP,
    ENTRY_SUPERVISES,
    ENTRY_FORKED, /* the frames outside it are the parent's, and this process is not in them */
};

struct entry_point {
    enum entry_role role;
    const char *file;      /* a pattern for fnmatch(), in which * also matches a slash */
    const char *functions; /* a list */
};

/* What a cache that cannot be written does to the job. */
enum unwritable_effect {
    UNWRITABLE_SLOWS,
    UNWRITABLE_FAILS_MISS,   /* it fails at the first thing that the cache lacks */
    UNWRITABLE_FAILS_USE,    /* at any compile, also one that the cache holds */
    UNWRITABLE_FAILS_IMPORT, /* as soon as the compiler is imported */
};

/* Wheels that hold what a compiler would build. Each has the release of the package `of`. */
struct prebuilt {
    const char *of, *wheel;
    const char *index; /* a folder for each of `cudas` lies below it, named as cu130 is */
    const char *cudas; /* a list, the oldest first */
};

/* Where a cache's entries show what their keys were made of. */
enum key_form {
    KEYS_IN_NAMES, /* only the function, with which the file's name starts */
    KEYS_IN_LINES, /* "[hash] name: value", as strings of a pickle */
    KEYS_IN_JSON,
};

/* What a copy of a cache is worth in another folder. */
enum move_effect {
    MOVE_UNKNOWN,
    MOVE_KEEPS,
    MOVE_LOSES, /* the folder's path is in its entries, or in their keys */
};

/* An argument of a Python function, counted from 0. */
struct python_argument {
    const char *file, *function; /* a pattern, as in an entry point, and one name */
    unsigned index;
};

/* How to see from outside that a compiler compiles one function again and again. */
struct repeat_signs {
    struct python_argument subject; /* that function's code, or its name */
    struct python_argument work;    /* an object that is new for each compile */
    const char *own_files;          /* a pattern: the frames between it and its caller */
    const char *cure;
    const char *explainer; /* NAME=VALUE with which the compiler prints each reason */
};

/* Without `run`, a cache is judged only if its variables are in tracer/format/variables.c. */
struct cache_rules {
    /* A list, of which the first whose variable is set holds: each is a variable and what is added
     * to it. HOME, TMPDIR and PWD always count as set, and $USER is the user's name. One that ends
     * with ? holds only if it exists. The first variable is the one to advise. */
    const char *places;
    bool makes_no_folder; /* the one that the first variable names has to be there */
    bool several_roots;   /* a variable may hold a list with colons; the first is written to */

    /* Lists of NAME=1 and NAME=0: any that turns it off, and one that it is off without. */
    const char *off, *needs;

    /* NAME=VALUE with which it keeps what it otherwise would not, and what that is. */
    const char *keep_all, *left_out;

    const char *in_code; /* a list: words with which a program sets the cache up by itself */
    const char *turn_on; /* what to do where no variable turns it on */
    enum unwritable_effect unwritable;
    bool builds_there; /* its programs run in a folder of the cache */

    const char *keys; /* a pattern below the cache for its entries, or NULL */
    enum key_form key_form;
    enum move_effect move;

    const char *guests;  /* a list: the compilers whose caches it moves into its own */
    const char *off_for; /* the guest whose work `off` has done again */
    struct prebuilt prebuilt;
};

struct compiler {
    const char *name;      /* as traces and reports spell it */
    const char *title;     /* for a sentence; NULL where the name will do */
    const char *libraries; /* a list: the stems of the libraries that it consists of */
    const char *advice;    /* how to pay for its work only once; NULL where nothing is its own */
    const char *ahead;     /* what else helps once its cache is kept, or NULL */

    const struct entry_point *entries; /* ends with ENTRY_NONE; NULL if Python does not call it */
    const char *only_with;             /* the entries count only where this library is loaded */

    /* A list: the programs that it runs only to compile anew, as patterns for fnmatch(). */
    const char *programs;

    /* A list: parts of the paths of its own files. One of its programs with such an argument, or a
     * call from such a file, works for this compiler. */
    const char *marks;

    /* The ptxas that it brings, as a pattern below site-packages, and the variable for another. */
    const char *own_ptxas, *ptxas_variable;

    const char *files; /* a pattern: a module or library whose presence shows that it is imported */
    struct cache_rules cache;
    struct repeat_signs repeats;
};

/* A set of rows, with a bit for each. */
typedef uint32_t compiler_set;

/* A compiler that drives another stands before it. */
extern const struct compiler compilers[];
extern const size_t compiler_count;

/* NULL for one that the table does not know. */
const struct compiler *compiler_find(const char *name);

/* "Triton" for "triton" */
const char *compiler_title(const char *name);

/* Its own advice, or else what holds for any compiler. */
const char *compiler_advice(const char *name);

/* Whether the library with this stem ("libnvrtc") is a compiler, or a part of one. */
bool compiler_has_library(const char *stem);

/* Whether `program`, a file's name, is one of those that it runs to compile anew. */
bool compiler_runs(const struct compiler *compiler, const char *program);

/* The row that the library times this program under, as "ptxas" for ptxas-blackwell, or NULL. */
const struct compiler *compiler_timed_as(const char *program);

/* The compiler whose mark is in `text`, which is a path or a command line, or NULL. A `program`
 * other than NULL admits only those that run it. */
const struct compiler *compiler_marked(const char *text, const char *program);

/* The set of just this one. */
compiler_set compiler_bit(const struct compiler *compiler);

/* The compiler that this module or library shows to be imported, or NULL. */
const struct compiler *compiler_of_file(const char *path);

/* False for NULL, and for one whose cache is not known. */
bool compiler_has_cache(const struct compiler *compiler);

/* The variable that moves its cache, or NULL. */
const char *compiler_cache_variable(const struct compiler *compiler);

#endif
