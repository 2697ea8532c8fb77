/* What a process and its host's facts say about its GPU, its code and its compile cache. */
#ifndef REPORT_JIT_GPU_STATE_H
#define REPORT_JIT_GPU_STATE_H

#include "report/machine/jit/settings.h"
#include "report/trace/trace.h"

/* The GPU that it loaded code for, else the first that it or its host knows. This is "the GPU"
 * of every rule and report. `sm` is 0 if there is none, or its model is not known. */
struct gpu process_gpu(const struct process *process);

/* The same, by facts that the process does not have yet. */
struct gpu process_gpu_by(const struct process *process, const struct facts *facts);

/* One of each further kind that the process can see. */
typedef LIST(struct gpu) gpu_list;
gpu_list process_other_gpus(const struct process *process);

/* The first framework for CUDA of which it asked for a file, else the first of any kind, or NULL.
 */
const struct package *process_framework(const struct process *process, const struct facts *facts);

/* The environment in which it started the driver: programs often set variables just before. */
const struct environment *process_driver_environment(const struct process *process);
struct jit_settings process_jit_settings(const struct process *process);

/* The file behind the loader's name for it. */
const char *process_real_path(const struct process *process, const char *path);

/* The GPU code of the program and of each library that it loaded, for process_gpu(). */
typedef LIST(const struct library_code *) code_list;
code_list process_code(const struct process *process);

/* That of one file, or NULL. */
const struct library_code *process_code_of(const struct process *process, const char *path);

/* The PTX of that code that the driver must compile under these settings. */
int64_t code_ptx_bytes(const struct library_code *code, const struct jit_settings *settings);
int64_t process_ptx_bytes(const struct process *process, const char *path);

/* Whether a call's `images` hold one of this kind for the GPU. With `sm` 0, for any GPU. */
bool images_serve(const char *images, enum image_kind kind, int sm);

/* `when` is "before" or "after". NULL if the trace does not have it. */
const struct cache_size *process_cache_size(const struct process *process, const char *when);

/* The files that may hold its GPU code: the program, and each library that it loaded. */
text_list process_code_files(const struct process *process);

#endif
