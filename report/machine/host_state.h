/* What a host was doing just after a job failed on it: the facts that tell the causes of one
 * message apart. They are saved with the trace: add fields, never rename them. A number that is 0
 * is not known, or is no limit. */
#ifndef REPORT_MACHINE_HOST_STATE_H
#define REPORT_MACHINE_HOST_STATE_H

#include <stdint.h>

#include "report/base/schema.h"

/* A process that had a GPU or a port since before the job failed. */
struct occupant {
    int64_t pid;
    const char *program; /* "python train.py", and no other argument; NULL if it cannot be seen */
    bool other_user;
    int64_t bytes; /* of the GPU's memory */
};
typedef LIST(struct occupant) occupant_list;

enum compute_mode { COMPUTE_SHARED, COMPUTE_EXCLUSIVE, COMPUTE_PROHIBITED };

/* In NVML's order, which is that of the bus. */
struct gpu_use {
    const char *uuid;
    int64_t total;
    int64_t used; /* without what processes that started after the failure have taken */
    enum compute_mode mode;
    occupant_list occupants; /* the largest first */
};

struct port_use {
    int64_t number;
    bool guessed; /* the message does not name it, but the job's arguments or source do */
    bool taken;
    struct occupant occupant;
    int64_t spare; /* one that nobody listens on */
};

/* A file or folder that a message names, or the place where it would be made. */
struct place_state {
    const char *path;
    bool exists;
    const char *mount;
    int64_t size, free; /* of the file system */
    bool noexec;
    const char *refusal; /* why this user cannot write there, or NULL */
    /* If it is in a cache, the variable that moves that, and a folder that would serve. */
    const char *variable, *spare;
};

enum weights_flaw {
    WEIGHTS_SOUND,
    WEIGHTS_POINTER,
    WEIGHTS_EMPTY,
    WEIGHTS_CUT,
    WEIGHTS_TEXT, /* a web page, or a server's error */
    WEIGHTS_OTHER_FORMAT,
};

struct weights_file {
    const char *path;
    enum weights_flaw flaw;
    int64_t bytes, due_bytes;
    const char *format;   /* what it is instead */
    const char *checkout; /* the Git repository that holds it */
    bool guessed;         /* the job names neither it nor a folder above it */
};

struct toolkit {
    const char *nvcc, *release;
    int64_t newest_gcc; /* the last major release that it takes */
    bool used;          /* by the build that failed */
};

struct host_compiler {
    const char *path; /* of g++ */
    int64_t major;
};

/* A script whose first line names a program that is not there. */
struct lost_interpreter {
    const char *script, *interpreter;
    const char *beside; /* a program of that name in the script's own folder, or NULL */
};

struct limits {
    int64_t memory, cgroup_memory, address_space, locked_memory, open_files, cores;
};

struct host_state {
    bool known;
    int64_t late_s; /* how long after the job's end all this was looked at, if that is long */
    struct limits limits;
    struct place_state shm;

    LIST(struct gpu_use) gpus;
    bool nvswitch, fabric_manager, infiniband;
    bool uvm_misnumbered; /* /dev/nvidia-uvm is not the device that the kernel module has */

    text_list interfaces;
    text_list nccl_settings; /* NAME=VALUE, from NCCL's own files */
    struct port_use port;
    struct lost_interpreter script;
    const char *program_folder; /* an environment's, which has a program that was not found */

    LIST(struct place_state) places;
    int64_t weights_checked;
    LIST(struct weights_file) weights;            /* the flawed ones */
    const char *sought_compiler, *spare_compiler; /* one that is not found, and what would serve */
    const char *hub_program;                      /* "hf", or the older "huggingface-cli" */
    bool git_lfs;                                 /* it is installed */

    LIST(struct toolkit) toolkits;
    LIST(struct host_compiler) host_compilers;
};

extern const struct schema host_state_schema;

/* NULL if it was not looked at. */
const struct place_state *host_state_place(const struct host_state *state, const char *path);

#endif
