#include "report/watch/sample.h"

#include <string.h>

#include "report/watch/process/arguments.h"
#include "report/watch/process/native_threads.h"
#include "report/watch/process/procfs.h"
#include "report/watch/process/sample_log.h"
#include "report/watch/process/thread_ids.h"
#include "report/watch/sources/sources.h"

/* A process that has used no CPU time is where it was, but some sandboxes keep no such clock. */
enum { LONGEST_UNREAD_NS = 1000000000 };

/* Samples that are lost for this long are no longer filled in. */
enum { LONGEST_GAP_NS = 1000000000 };

enum { MOST_THREADS_ASKED = 16 };

#define MODULE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/* A process that takes this much of a core is computing, in threads that run no Python. */
static const double least_busy_share = 0.2;

static bool has_run(struct member *member, int64_t now)
{
    int64_t cpu_ns = procfs_cpu_ns(member->pid);
    /* Who is behind a socket may become known a moment after the wait for it began. */
    bool settles =
        member->span.doing.state == THREAD_SOCKET && now - member->span.start < LONGEST_UNREAD_NS;
    if (cpu_ns && cpu_ns == member->cpu_ns && now - member->read_at < LONGEST_UNREAD_NS && !settles)
        return false;
    if (!member->first_read_at) {
        member->first_cpu_ns = cpu_ns;
        member->first_read_at = now;
    }
    if (member->cpu_ns && now > member->read_at)
        member->cpu_share = (double)(cpu_ns - member->cpu_ns) / (double)(now - member->read_at);
    member->cpu_ns = cpu_ns;
    member->read_at = now;
    return true;
}

static const struct compiler *tool_identify(const struct member *member, bool untraced)
{
    const char *program = member->image.program;
    bool is_tool = false;
    for (size_t i = 0; i < compiler_count && !is_tool; i++)
        is_tool = compiler_runs(&compilers[i], program);
    if (!is_tool)
        return NULL;
    text_list arguments = procfs_texts(member->pid, "cmdline");
    const struct compiler *marked = compiler_marked(texts_join(&arguments, " "), program);
    return marked || !untraced ? marked : compiler_timed_as(program);
}

/* A program that a compiler started is that compiler's, and may show that its cache missed. */
static struct doing tool_doing(struct member *member)
{
    struct member *owner = member_compiling_ancestor(member);
    member->delegated |= owner != NULL;
    if (owner)
        owner->tool_runs |= compiler_runs(owner->span.doing.compiler, member->image.program);
    if (member->delegated || !member->tool_of)
        return (struct doing){.activity = ACTIVITY_OTHER};
    return (struct doing){ACTIVITY_COMPILE, member->tool_of, .anew = true};
}

/* Completes what the stacks say with what the kernel says. */
static void wait_take(const struct look *look, struct doing *doing, struct thread_wait *wait,
                      const python_stack *stack)
{
    sources_judge(look, doing, wait, stack);
    if (doing->supervises && doing->state < THREAD_SOCKET)
        doing->state = THREAD_PROCESS;
    else if (doing->state == THREAD_WAITING && look->member->cpu_share >= least_busy_share)
        doing->state = THREAD_COMPUTING;
}

static void doing_log(const struct look *look, const struct doing *doing, const python_stack *stack)
{
    sample_log_change(look->log, look->member, doing, stack,
                      span_log_change_time(look->member, look->now));
    span_log_sample(look->log, look->member, doing, look->now);
}

/* A thread of a pool with nothing to do, as most threads are. */
static bool is_parked(const python_stack *stack)
{
    return text_matches_any("*/threading.py */queue.py */concurrent/futures/thread.py",
                            stack->items[0].file);
}

/* The main thread speaks for the process, unless it is idle while another one works. One that
 * sleeps or reads a terminal may be polling for a worker. But only one that waits for threads can
 * be held up by their sleeps and connections. */
static size_t leader_find(const struct look *look, const struct stacks *stacks,
                          struct thread_wait *wait)
{
    size_t main = stacks->threads.count - 1, leader = main, asked = 0;
    if (stacks->threads.count < 2 || wait->state > THREAD_SLEEPING)
        return main;
    bool awaits_threads = wait->state == THREAD_WAITING && is_parked(&stacks->threads.items[main]);
    enum thread_state least = awaits_threads ? THREAD_SLEEPING : THREAD_DISK;
    for (size_t i = 0; i < main && asked < MOST_THREADS_ASKED; i++) {
        if (is_parked(&stacks->threads.items[i]))
            continue;
        asked++;
        int tid =
            thread_id_find(look->member, &stacks->threads.items[main], &stacks->threads.items[i]);
        struct thread_wait other = tid ? thread_wait_read(look->member->pid, tid) : *wait;
        sources_socket_of(look, &other);
        if (other.state >= least && other.state > wait->state) {
            *wait = other;
            leader = i;
        }
    }
    return leader;
}

/* Finding, reading and compiling a module come before it has a frame, and are its own time too. */
static void sought_read(const struct member *member, struct doing *doing, const python_stack *stack)
{
    static const struct python_argument name = {.file = "*importlib?_bootstrap*",
                                                .function = "_find_and_load"};
    const struct interpreter *interpreter = &member->image.interpreter;
    struct remote remote;
    if (!remote_open(&remote, member->pid))
        return;
    const struct code_names *frame = argument_frame(stack, &name);
    uint64_t object = argument_read(&remote, interpreter, frame, &name);
    const char *module = object ? python_string_read(&remote, interpreter, object) : NULL;
    remote_close(&remote);
    size_t length = module ? strcspn(module, ".") : 0;
    if (length && length < sizeof doing->sought && strspn(module, MODULE_LETTERS) == strlen(module))
        memcpy(doing->sought, module, length);
}

/* A thread that could not be read may be the one whose activity counts. Then the sample is lost,
 * and the next one that is whole shares the time with the last. */
static void python_sample(const struct look *look)
{
    struct member *member = look->member;
    struct thread_wait wait = thread_wait_read(member->pid, member->pid);
    struct stacks stacks = image_stacks(&member->image, member->pid, look->now);
    size_t leader = leader_find(look, &stacks, &wait);
    if (wait.state == THREAD_WAITING)
        native_reader_find(member, &wait, look->now);
    struct doing doing = image_doing(&member->image, member->pid, &stacks, leader);
    const python_stack *stack = stacks.threads.count ? &stacks.threads.items[doing.thread] : NULL;
    member->stack_anew = doing.anew;
    doing.anew |= member->tool_runs && doing.activity == ACTIVITY_COMPILE;
    if (stacks.torn && (!stack || doing.activity < member->span.doing.activity) &&
        look->now - member->known_until < LONGEST_GAP_NS) {
        member->cpu_ns = 0;
        return;
    }
    if (stack && doing.activity == ACTIVITY_IMPORT)
        sought_read(member, &doing, stack);
    wait_take(look, &doing, &wait, stack);
    doing_log(look, &doing, stack);
}

/* The spans of a compiler cover the programs that it starts. */
static void program_sample(const struct look *look)
{
    struct member *member = look->member;
    struct doing doing = tool_doing(member);
    if (member->delegated ||
        (member->image.obstacle && member->parent && !member->image.is_python)) {
        span_log_sample(look->log, member, &doing, look->now);
        return;
    }
    struct thread_wait wait = thread_wait_read(member->pid, member->pid);
    wait_take(look, &doing, &wait, NULL);
    doing_log(look, &doing, NULL);
}

void sample_end(struct span_log *log, struct member *member, int64_t end, enum span_end how)
{
    span_log_close(log, member, end, how);
    sample_log_close(log, member, end);
    sources_close(log, member, end);
}

bool sample_take(struct span_log *log, struct member *member, const struct member *job, int64_t now,
                 bool untraced)
{
    struct image *image = &member->image;
    bool ran = has_run(member, now);
    enum image_change change = ran ? image_follow(image, member->pid, now) : IMAGE_SAME;
    if (change != IMAGE_SAME && member->known_until) {
        member->born = (member->known_until + now) / 2;
        member->known_until = 0;
        sample_end(log, member, member->born, change == IMAGE_GONE ? SPAN_CUT : SPAN_DONE);
    }
    if (change == IMAGE_GONE)
        return false;
    if (change == IMAGE_NEW) {
        member->announced = false;
        member->caches = (struct cache_watch){0};
        member->sources = (struct source_watch){0};
        member->handle_offset = 0;
        member->tool_of = tool_identify(member, untraced);
    }
    if (image->is_python || (image->obstacle && !member->parent))
        span_log_announce(log, member);

    struct look look = {log, member, job, now};
    if (image->cache && ran) {
        python_sample(&look);
    } else if (!image->cache && (ran || member->delegated || member->tool_of)) {
        program_sample(&look);
    } else {
        struct doing doing = member->span.doing;
        doing.anew = member->stack_anew || member->tool_runs;
        span_log_sample(log, member, &doing, now);
    }
    sample_log_extend(log, member, member->known_until);
    member->tool_runs = false;
    return true;
}
