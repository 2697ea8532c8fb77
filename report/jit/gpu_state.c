#include "report/jit/gpu_state.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/text.h"
#include "report/jit/code_error.h"

enum { MOST_KINDS = 8 };

/* Of several GPUs, the one on which code was refused, else compiled, else first used. */
static int sm_in_use(const struct process *process)
{
    int sm = 0, weight = 0;
    EACH (call, process->calls) {
        int own = call_code_error(call) ? 3 : call->ptx_bytes > 0 ? 2 : 1;
        if (call->sm && own > weight) {
            sm = call->sm;
            weight = own;
        }
        if (sm && process->gpus.count < 2)
            break;
    }
    return sm;
}

struct gpu process_gpu_by(const struct process *process, const struct facts *facts)
{
    int sm = process->judged_sm ? (int)process->judged_sm : sm_in_use(process);
    for (const struct process *image = process; image; image = image->parent)
        EACH (gpu, image->gpus)
            if (gpu->sm > 0 && (!sm || gpu->sm == sm))
                return *gpu;
    if (facts)
        EACH (gpu, facts->system.gpus)
            if (gpu->sm > 0 && (!sm || gpu->sm == sm))
                return *gpu;
    return !sm && facts && facts->system.gpus.count ? facts->system.gpus.items[0]
                                                    : (struct gpu){.sm = sm};
}

struct gpu process_gpu(const struct process *process)
{
    return process_gpu_by(process, process->facts);
}

gpu_list process_other_gpus(const struct process *process)
{
    gpu_list others = {0};
    int64_t first = process->gpus.count > 1 ? process_gpu(process).sm : 0;
    EACH (gpu, process->gpus) {
        bool known = !first || gpu->sm <= 0 || gpu->sm == first || others.count == MOST_KINDS;
        EACH (other, others)
            known |= other->sm == gpu->sm;
        if (!known)
            *LIST_ADD(others) = *gpu;
    }
    return others;
}

const struct package *process_framework(const struct process *process, const struct facts *facts)
{
    const struct package *first =
        process->parent ? process_framework(process->parent, facts) : NULL;
    EACH (load, process->loads) {
        if (first && first->cuda)
            break;
        const struct package *found =
            framework_of_file(facts, text_or(load->real, load->requested));
        if (found && (found->cuda || !first))
            first = found;
    }
    return first;
}

const struct environment *process_driver_environment(const struct process *process)
{
    EACH (call, process->calls)
        if (call->kind != CALL_COMPILER && !call_kind_is_aside(call->kind))
            return call->environment;
    size_t loads = process->loads.count;
    return loads ? process->loads.items[loads - 1].environment : process->environment;
}

struct jit_settings process_jit_settings(const struct process *process)
{
    const struct environment *environment = process_driver_environment(process);
    return jit_settings_read(&environment->variables, environment->cwd, process->driver_api);
}

const char *process_real_path(const struct process *process, const char *path)
{
    for (const struct process *image = process; path && image; image = image->parent)
        EACH (load, image->loads)
            if (text_equal(load->path, path))
                return load->real;
    return path;
}

/* With repeats. */
text_list process_code_files(const struct process *process)
{
    text_list files = {0};
    texts_add_once(&files, process->exe);
    for (const struct process *image = process; image; image = image->parent)
        EACH (load, image->loads)
            if (load->outcome == OUTCOME_LOADED && load->real)
                texts_add(&files, load->real);
    return files;
}

code_list process_code(const struct process *process)
{
    code_list found = {0};
    if (!process->facts || !process->facts->jit.code.count)
        return found;
    int64_t sm = process_gpu(process).sm;
    text_list files = process_code_files(process);
    EACH (code, process->facts->jit.code)
        if (code->sm == sm && texts_have(&files, code->path))
            *LIST_ADD(found) = code;
    memory_free(files.items);
    return found;
}

const struct library_code *process_code_of(const struct process *process, const char *path)
{
    return process->facts ? jit_facts_code(&process->facts->jit, path, (int)process_gpu(process).sm)
                          : NULL;
}

int64_t code_ptx_bytes(const struct library_code *code, const struct jit_settings *settings)
{
    if (!code || settings->forbidden_by)
        return 0;
    if (settings->forced_by)
        return code->forced_ptx_bytes;
    return code->verdict == FIT_JIT ? code->ptx_bytes : 0;
}

int64_t process_ptx_bytes(const struct process *process, const char *path)
{
    struct jit_settings settings = process_jit_settings(process);
    int64_t bytes = code_ptx_bytes(process_code_of(process, path), &settings);
    return bytes > 0 ? bytes : 0;
}

bool images_serve(const char *images, enum image_kind kind, int sm)
{
    const char *name = image_kind_names[kind];
    for (const char *at = images; at && (at = strstr(at, name));) {
        char *suffix;
        at += strlen(name);
        if (!text_starts(at, ":sm_"))
            continue;
        struct fatbin_image image = {kind,
                                     .sm = (unsigned)strtoul(at + strlen(":sm_"), &suffix, 10)};
        image.suffix = *suffix;
        if (!sm || fatbin_image_serves(&image, (unsigned)sm))
            return true;
    }
    return false;
}

const struct cache_size *process_cache_size(const struct process *process, const char *when)
{
    const struct cache_size *found = NULL;
    EACH (size, process->cache_sizes)
        if (text_equal(size->when, when))
            found = size;
    return found;
}
