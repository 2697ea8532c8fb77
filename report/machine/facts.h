/* What was on one host when a trace was explained. Facts are gathered once and saved with the
 * trace, so the field names here are part of the trace format: add fields, never rename them.
 * A text that is NULL, and a number that is 0, are not known. */
#ifndef REPORT_MACHINE_FACTS_H
#define REPORT_MACHINE_FACTS_H

#include <stdint.h>

#include "report/base/schema.h"
#include "report/inspect/symbol_names.h"
#include "report/machine/build_facts.h"
#include "report/machine/host_state.h"
#include "report/machine/jit_facts.h"
#include "report/machine/package_check.h"
#include "report/packages/conflicts/conflict.h"
#include "report/packages/copy.h"
#include "report/packages/package.h"
#include "tracer/loader/search.h"

struct gpu {
    const char *name;
    int64_t sm;
};

struct system {
    const char *processor;
    text_list distribution;    /* its ID in os-release, then those that it is like */
    text_list instructions;    /* the vector extensions that the processor has */
    const char *kernel_module; /* the version of NVIDIA's, if it is loaded */
    LIST(struct gpu) gpus;
    int64_t cards;  /* NVIDIA's, on the PCI bus */
    bool bus_known; /* `cards` could be counted */
    bool device;    /* a device node for the GPU exists */
    bool device_denied;
    bool device_forbidden; /* it is denied by the device cgroup, and not by its mode */
    bool amd_device;       /* the one through which ROCm reaches a GPU exists */
    /* With NVIDIA's module loaded: its companion nvidia_uvm is not, or has no device node. */
    bool uvm_unloaded, uvm_without_device;
    bool nouveau, wsl, container, jetson;
    bool no_sudo;
    const char *cudatrace;   /* this program, which some fixes call */
    text_list cache_folders; /* those that ld.so.conf names */
};

/* One step of a search: see tracer/loader/search.h. */
struct place {
    enum search_source source;
    const char *owner, *folder, *path;
    enum elf_state state;
    enum search_effect effect;
    bool no_folder;
    bool lost; /* the search had ended before it came here */
};

/* The search for one name. */
struct lookup {
    const char *name, *requester;
    const char *found; /* NULL if the search failed */
    bool reused;       /* `found` was loaded already, so the places only show what lost */
    bool exec_stack, static_tls;
    LIST(struct place) places;
};

/* What comes closest to a missing symbol, among the other files that its needer links. */
struct nearest_symbol {
    bool sought;
    enum likeness likeness;
    const char *file;   /* NULL if nothing is like it */
    const char *symbol; /* if that file has the same function */
};

/* A symbol or symbol version that `needer` did not get from `provider`. */
struct missing_symbol {
    const char *symbol, *version;
    const char *needer, *provider;
    const char *newest; /* the provider's newest version of that series */
    text_list definers; /* other copies of the provider that have it */
    struct nearest_symbol nearest;
};

/* A load, searched for again with the loader's model. The first six fields say which load. */
struct retrace {
    const char *requested, *requester, *error, *program, *library_path, *cwd;
    LIST(struct lookup) lookups; /* the request, and if it failed, its dependencies */
    struct missing_symbol missing;
};

/* The program that `cudatrace run` started. */
struct program {
    const char *path; /* for a script, its interpreter */
    bool is_static, setuid, foreign;
    bool drops_preload; /* its command line or script seems to take LD_PRELOAD from its children */
    struct retrace start; /* its dependencies, if it failed before it could be traced */
};

struct facts {
    text_list unknown; /* folders and probes that did not answer */
    struct system system;
    python_list pythons;
    package_list other_packages; /* in no Python's sites: conda's own, and folders added by hand */
    LIST(struct copy) copies;
    LIST(struct retrace) retraces;
    struct program program;
    struct jit_facts jit;
    build_list builds;
    struct host_state state; /* only for a job that failed */
    struct conflict_facts conflicts;
    package_check_list checks; /* only in a predicted trace */

    /* Not saved: it is there for the steps of a survey, and NULL afterwards. */
    struct package_index *index;
};

extern const struct schema facts_schema;

/* Whether there is any sign of an NVIDIA GPU, usable or not. */
bool system_shows_gpu(const struct system *system);

/* By `path`, else by `real`. */
const struct copy *facts_copy(const struct facts *facts, const char *path);

/* The environment that holds the file, else the first one, else NULL. */
const struct python *facts_python(const struct facts *facts, const char *path);

/* The package that owns a file which the trace names, or NULL. Traces of release 0.1.0 know only
 * the owners of GPU libraries and of frameworks' files. */
const struct package *facts_owner(const struct facts *facts, const char *path);

/* The saved package of that name, in the environment of `near` if that has one; or NULL. */
const struct package *facts_package(const struct facts *facts, const char *name,
                                    const struct package *near);

typedef LIST(const struct package *) package_selection;
package_selection facts_packages(const struct facts *facts); /* all that are saved */
void packages_add_once(package_selection *packages, const struct package *package); /* skips NULL */

/* The framework's package whose folders hold this file, or NULL. */
const struct package *framework_of_file(const struct facts *facts, const char *path);

/* The place at which the search ended, for good or ill, or NULL if it found nothing. */
const struct place *lookup_end(const struct lookup *lookup);

#endif
