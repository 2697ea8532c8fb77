#include "report/watch/process/doing.h"

#include <stdio.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/python_files.h"

/* The outermost frame of each role that a stack has. */
struct signs {
    const struct compiler *compiler;
    const char *lock, *gpu_call, *module_file;
    bool imports, anew, uses_cache, supervises;
    compiler_set imported;

    /* These nest in any order, and the innermost counts. */
    enum activity phase;
    const char *subject;
};

/* A collective is made of others, and a hub's client calls a general one. So within one phase the
 * outer name stays. Only the parts of a warm-up say more than the whole. */
static void phase_take(struct signs *signs, const struct code_names *frame)
{
    enum activity phase = activity_of_role(frame->match.role);
    if (!phase || phase > ACTIVITY_WARM_UP || (phase == signs->phase && phase != ACTIVITY_WARM_UP))
        return;
    signs->phase = phase;
    signs->subject = text_or(frame->match.what, frame->function);
}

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
    phase_take(signs, frame);
    signs->supervises |= match->role == ENTRY_SUPERVISES;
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
                             : signs->phase;
}

const char *local_package_of(const char *file, int pid)
{
    const char *top = file;
    while (top[0] == '/' && top[1] &&
           disk_has(text_format("/proc/%d/root%s/__init__.py", pid, path_folder(top))))
        top = path_folder(top);
    return top == file ? NULL : path_base(top);
}

static const char *package_of(const char *file, int pid)
{
    const char *package = python_file_package(file);
    package = package ? package : local_package_of(file, pid);
    return package ? package : text_between(path_base(file), "", ".");
}

static const char *subject_of(const struct signs *signs, int pid)
{
    switch (activity_of(signs)) {
    case ACTIVITY_WAIT:
        return signs->lock;
    case ACTIVITY_GPU_START:
        return signs->gpu_call;
    case ACTIVITY_IMPORT:
        return signs->module_file ? package_of(signs->module_file, pid) : "";
    case ACTIVITY_COMPILE:
        return "";
    default:
        return text_or(signs->subject, "");
    }
}

static struct signs signs_read(const python_stack *stack, const struct compiler *absent)
{
    struct signs signs = {0};
    for (size_t i = stack->count; i-- > 0;)
        if (!absent || stack->items[i].match.compiler != absent)
            sign_take(&signs, &stack->items[i]);
    return signs;
}

/* A thread may stand by at a lock for as long as the job runs. That holds the job up only if the
 * lock is a compiler's, or the leading thread waits for other threads. */
static bool is_standby(const struct signs *signs, const python_stack *leading)
{
    return signs->lock && !signs->compiler && !text_ends(leading->items->file, "/threading.py");
}

struct doing doing_judge(const struct stacks *stacks, size_t leading, int pid,
                         const struct compiler *absent)
{
    struct doing doing = {.thread = leading};
    if (leading >= stacks->threads.count)
        return doing;
    struct signs chosen = signs_read(&stacks->threads.items[leading], absent);
    for (size_t i = stacks->threads.count; i-- > 0;) {
        struct signs signs = i == leading ? chosen : signs_read(&stacks->threads.items[i], absent);
        doing.anew |= signs.anew;
        doing.imported |= signs.imported;
        bool counts = i + 1 == stacks->threads.count || !activity_recurs(activity_of(&signs));
        if (counts && activity_of(&signs) > activity_of(&chosen) &&
            !is_standby(&signs, &stacks->threads.items[leading])) {
            chosen = signs;
            doing.thread = i;
        }
    }
    doing.activity = activity_of(&chosen);
    doing.compiler = chosen.compiler;
    doing.uses_cache = chosen.uses_cache;
    doing.supervises = chosen.supervises;
    doing.anew &= doing.activity == ACTIVITY_COMPILE;
    snprintf(doing.what, sizeof doing.what, "%s", subject_of(&chosen, pid));
    return doing;
}

/* The innermost module that is being imported. Until the first one runs, it is the package that
 * asked, since packages import their own parts when those are first used. */
static const struct code_names *import_owner(const python_stack *stack)
{
    const struct code_names *module = NULL, *asker = NULL;
    bool imports = false;
    for (size_t i = stack->count; i-- > 0;) {
        const struct code_names *frame = &stack->items[i];
        imports |= frame->match.role == ENTRY_IMPORTS;
        if (!imports && !python_file_is_standard(frame->file))
            asker = python_file_is_installed(frame->file) ? frame : NULL;
        else if (imports && *frame->file != '<' && text_equal(frame->function, MODULE_FUNCTION))
            module = frame;
    }
    return module ? module : asker;
}

/* A comprehension or a lambda is part of the function around it, and the methods that dataclasses
 * generate have no file. */
static bool is_nameless(const struct code_names *frame)
{
    bool anonymous = *frame->function == '<';
    return *frame->file == '<' ? anonymous || text_starts(frame->function, "__")
                               : anonymous && !text_equal(frame->function, MODULE_FUNCTION);
}

const struct code_names *doing_owner(const struct doing *doing, const python_stack *stack)
{
    if (doing->activity == ACTIVITY_IMPORT)
        return import_owner(stack);
    const struct code_names *fallback = stack->items;
    EACH (frame, *stack) {
        if (frame->match.role == ENTRY_FORKED)
            break;
        if (!python_file_is_standard(frame->file) && !is_nameless(frame))
            return frame;
        fallback = python_file_is_standard(frame->file) ? fallback : frame;
    }
    return fallback;
}
