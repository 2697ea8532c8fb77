#include "report/watch/process/doing.h"

#include <stdio.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"

/* The outermost frame of each role that a stack has. */
struct signs {
    const struct compiler *compiler;
    const char *lock, *gpu_call, *module_file;
    bool imports, anew, uses_cache;
    compiler_set imported;
};

static void sign_take(struct signs *signs, const struct code_names *frame)
{
    const struct entry_match *match = &frame->match;
    if (match->role == ENTRY_FORKED)
        *signs = (struct signs){0};
    if (!signs->compiler && !(match->role == ENTRY_PREPARES && signs->imports))
        signs->compiler = match->compiler;
    if (!signs->lock && match->role == ENTRY_WAITS)
        signs->lock = match->what;
    if (!signs->gpu_call && match->role == ENTRY_STARTS_GPU)
        signs->gpu_call = match->what;
    if (!signs->module_file && signs->imports && text_equal(frame->function, MODULE_FUNCTION))
        signs->module_file = frame->file;
    signs->imports |= match->role == ENTRY_IMPORTS;
    signs->uses_cache |= match->role == ENTRY_USES_CACHE;
    signs->imported |= match->imports ? compiler_bit(match->imports) : 0;
    signs->anew |= match->role == ENTRY_COMPILES_ANEW;
}

/* A compiler that waits for a lock is not compiling. */
static enum activity activity_of(const struct signs *signs)
{
    return signs->lock       ? ACTIVITY_WAIT
           : signs->compiler ? ACTIVITY_COMPILE
           : signs->gpu_call ? ACTIVITY_GPU_START
           : signs->imports  ? ACTIVITY_IMPORT
                             : ACTIVITY_OTHER;
}

static const char *package_of(const char *file, int pid)
{
    const char *top = text_between(file, "<frozen ", ">");
    for (const char *at = file; (at = strstr(at, "-packages/")); at++)
        top = at + strlen("-packages/");
    if (!top) {
        while (file[0] == '/' && file[1] &&
               disk_has(text_format("/proc/%d/root%s/__init__.py", pid, path_folder(file))))
            file = path_folder(file);
        top = path_base(file);
    }
    return text_slice(top, strcspn(top, "/."));
}

struct doing doing_judge(const struct stacks *stacks, int pid, const struct compiler *absent)
{
    struct signs chosen = {0};
    bool anew = false;
    compiler_set imported = 0;
    EACH (stack, stacks->threads) {
        struct signs signs = {0};
        for (size_t i = stack->count; i-- > 0;)
            if (!absent || stack->items[i].match.compiler != absent)
                sign_take(&signs, &stack->items[i]);
        anew |= signs.anew;
        imported |= signs.imported;
        if (activity_of(&signs) >= activity_of(&chosen))
            chosen = signs;
    }

    struct doing doing = {activity_of(&chosen), chosen.compiler, .uses_cache = chosen.uses_cache,
                          .imported = imported};
    doing.anew = anew && doing.activity == ACTIVITY_COMPILE;
    const char *what = doing.activity == ACTIVITY_WAIT        ? chosen.lock
                       : doing.activity == ACTIVITY_GPU_START ? chosen.gpu_call
                       : doing.activity == ACTIVITY_IMPORT && chosen.module_file
                           ? package_of(chosen.module_file, pid)
                           : "";
    snprintf(doing.what, sizeof doing.what, "%s", what);
    return doing;
}
