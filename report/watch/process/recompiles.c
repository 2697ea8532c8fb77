#include "report/watch/process/recompiles.h"

#include <fnmatch.h>
#include <string.h>

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/watch/process/arguments.h"

/* The sum is written whenever it has grown by this much and this part. The rest may be lost. */
enum { WRITE_NS = 100000000, WRITE_PART = 32, LEAST_COMPILES = 3, LONGEST_NAME = 200 };

/* "jit(step)" and "jit_step" are JAX's names for step. Any other text is no function's name. */
static const char *name_in(const char *text)
{
    const char *name = text_starts(text, "jit(")   ? text_between(text, "jit(", ")")
                       : text_starts(text, "jit_") ? text + strlen("jit_")
                                                   : NULL;
    return name && strlen(name) < LONGEST_NAME ? name : NULL;
}

static void caller_find(struct recompile *seen, const python_stack *stack,
                        const struct code_names *frame, const struct repeat_signs *signs)
{
    for (; frame < stack->items + stack->count && !seen->caller; frame++)
        if (fnmatch(signs->own_files, frame->file, 0) != 0 &&
            !text_ends(frame->file, "/contextlib.py")) {
            seen->caller = frame->function;
            seen->caller_file = frame->file;
        }
}

/* Gives the address that marks this compile, or 0 if it has not got that far. */
static uint64_t subject_read(struct recompile *seen, struct member *member,
                             const python_stack *stack, const struct repeat_signs *signs)
{
    const struct interpreter *interpreter = &member->image.interpreter;
    const struct code_names *frame = argument_frame(stack, &signs->subject);
    struct remote remote;
    if (!frame || !remote_open(&remote, member->pid))
        return 0;
    struct code_names code = {0};
    uint64_t subject = argument_read(&remote, interpreter, frame, &signs->subject);
    if (!code_names_read(&code, &remote, interpreter, member->image.cache, subject))
        code = (struct code_names){.function =
                                       name_in(python_string_read(&remote, interpreter, subject))};
    uint64_t work =
        argument_read(&remote, interpreter, argument_frame(stack, &signs->work), &signs->work);
    remote_close(&remote);
    seen->function = code.function;
    seen->file = code.file;
    caller_find(seen, stack, frame, signs);
    /* Code is told apart by its address, since many functions of one file are called forward. */
    seen->id =
        code.file
            ? (int64_t)(subject >> 3)
            : (int64_t)(map_put(&(struct map){0}, text_format("%s %s", text_or(code.function, ""),
                                                              text_or(seen->caller, "")))
                            ->hash >>
                        16);
    return work;
}

/* A new one takes the place of the one that has cost least, and of those the oldest. */
static struct compiled_subject *subject_place(struct recompile_watch *watch, int64_t id)
{
    struct compiled_subject *least = watch->subjects;
    for (struct compiled_subject *each = least; each < watch->subjects + MOST_SUBJECTS; each++) {
        if (each->id == id)
            return each;
        if (each->ns < least->ns || (each->ns == least->ns && each->seen_at < least->seen_at))
            least = each;
    }
    *least = (struct compiled_subject){.id = id};
    return least;
}

static void subject_count(struct span_log *log, struct member *member, struct recompile *seen,
                          uint64_t work, int64_t now)
{
    struct recompile_watch *watch = &member->caches.recompiles;
    struct compiled_subject *subject = subject_place(watch, seen->id);
    subject->compiles += work && work != subject->work;
    /* A stack that changes while it is read may lack the mark in the middle of one compile. */
    subject->work = work ? work : subject->work;
    subject->seen_at = now;
    /* What comes before a compile's own mark is the start of the next one. */
    if (subject->compiles + !work > 1)
        subject->ns += now - watch->seen_at;
    int64_t unwritten = subject->ns - subject->written_ns;
    if (subject->compiles < LEAST_COMPILES || unwritten < WRITE_NS ||
        unwritten < subject->ns / WRITE_PART)
        return;
    seen->compiles = subject->compiles;
    seen->ns = subject->written_ns = subject->ns;
    span_log_record(log, member, EVENT_RECOMPILE, now, schema_save(&recompile_schema, seen),
                    &(uint64_t){0});
}

void recompiles_follow(struct span_log *log, struct member *member, int64_t now)
{
    const struct compiler *compiler = member->span.doing.compiler;
    bool has_signs = compiler && compiler->repeats.cure;
    const struct stacks *stacks = has_signs ? image_stacks_of(&member->image, now) : NULL;
    /* A process that has not run, as while it waits for a child compiler, is where it was. */
    if (has_signs && !stacks)
        return;
    for (size_t i = 0; stacks && i < stacks->threads.count; i++) {
        struct recompile seen = {.compiler = compiler->name};
        uint64_t work = subject_read(&seen, member, &stacks->threads.items[i], &compiler->repeats);
        if (seen.function) {
            subject_count(log, member, &seen, work, now);
            break;
        }
    }
    member->caches.recompiles.seen_at = now;
}
