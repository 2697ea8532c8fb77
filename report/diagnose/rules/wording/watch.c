#include "report/diagnose/rules/wording/watch.h"

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/compilers.h"
#include "report/packages/site.h"
#include "tracer/gpu/catalog.h"
#include "tracer/python/layouts.h"

const char *wording_profile_subject(const struct profile_row *row)
{
    /* No module's code was running, so Python was searching for one or reading it. */
    if (row->activity == ACTIVITY_IMPORT && !row->what)
        return "(finding modules)";
    if (row->activity != ACTIVITY_COMPILE)
        return text_or(row->what, row->activity == ACTIVITY_OTHER ? "" : "unknown");
    return text_equal(row->what, "driver") ? "the driver" : compiler_title(row->what);
}

const char *wording_span(const struct watched_span *span)
{
    switch (span->activity) {
    case ACTIVITY_COMPILE:
        return text_format("compiling with %s", compiler_title(span->compiler));
    case ACTIVITY_WAIT:
        return text_format("waiting for a lock%s (%s)",
                           span->compiler ? text_format(" of %s", compiler_title(span->compiler))
                                          : "",
                           text_or(span->what, "unknown"));
    case ACTIVITY_GPU_START:
        return text_format("starting the GPU (%s)", text_or(span->what, "unknown"));
    case ACTIVITY_WARM_UP:
        return text_format("warming up (%s)", text_or(span->what, "unknown"));
    case ACTIVITY_NETWORK:
        return text_format("waiting for %s", text_or(span->what, "the network"));
    case ACTIVITY_READ:
        return text_format("reading %s", text_or(span->what, "a file"));
    case ACTIVITY_PEERS:
        return text_format("waiting for its peers (%s)", text_or(span->what, "unknown"));
    default:
        return text_format("importing %s", text_or(span->what, "a module"));
    }
}

static const char *obstacle_cause(const struct watched *watched)
{
    static const char *const causes[] = {
        [OBSTACLE_OTHER_USER] = "it belongs to another user",
        [OBSTACLE_NOT_DUMPABLE] = "it is marked as not dumpable",
        [OBSTACLE_YAMA_DESCENDANTS] = "kernel.yama.ptrace_scope is 1, which lets only its "
                                      "ancestors read it",
        [OBSTACLE_YAMA_ADMIN] = "kernel.yama.ptrace_scope is 2",
        [OBSTACLE_YAMA_NEVER] = "kernel.yama.ptrace_scope is 3, which lets nobody read a process "
                                "until the next boot",
        [OBSTACLE_REFUSED] =
            "the kernel refused (a container, a user namespace or a security module)",
    };
    if (watched->obstacle != OBSTACLE_UNKNOWN_PYTHON)
        return causes[watched->obstacle];
    return text_format("%s is not known to this cudatrace, which reads the releases of CPython "
                       "from 3.%d to 3.%d",
                       watched->python ? text_format("this Python %s", watched->python)
                                       : "its Python",
                       python_layouts[python_layout_count - 1].minor, python_layouts[0].minor);
}

static const char *obstacle_cure(const struct watched *watched)
{
    if (watched->obstacle == OBSTACLE_UNKNOWN_PYTHON || watched->obstacle == OBSTACLE_YAMA_NEVER)
        return "";
    const struct watch *watch = watched->watch;
    return text_format(
        " Root or CAP_SYS_PTRACE would allow it%s (in Docker, --cap-add SYS_PTRACE).%s",
        watch->attached ? text_format(": sudo cudatrace attach %d", watch->pid) : "",
        watch->attached && watched->obstacle == OBSTACLE_YAMA_DESCENDANTS
            ? " So would sysctl kernel.yama.ptrace_scope=0, or starting the job with cudatrace run."
            : "");
}

static void obstacles_say(text_list *caveats, const struct trace *trace)
{
    const struct watched *first[OBSTACLE_REFUSED + 1] = {0};
    size_t counts[OBSTACLE_REFUSED + 1] = {0};
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes)
            if (counts[(*each)->obstacle]++ == 0)
                first[(*each)->obstacle] = *each;
    for (size_t obstacle = OBSTACLE_NONE + 1; obstacle < COUNT(first); obstacle++) {
        const struct watched *watched = first[obstacle];
        if (!watched)
            continue;
        size_t more = counts[obstacle] - 1;
        texts_add(caveats, text_format("The stacks of process %d (%s)%s were not read, so compiles "
                                       "and imports there may be missing: %s.%s",
                                       watched->pid, text_or(watched->program, "?"),
                                       more ? text_format(" and %zu more", more) : "",
                                       obstacle_cause(watched), obstacle_cure(watched)));
    }
}

static void snapshots_say(text_list *caveats, const struct trace *trace)
{
    static const char *const limits[] = {
        [SNAPSHOT_LINK_MAP] = "A process that was started without cudatrace shows the libraries "
                              "that it holds, but no load that failed and no compile by the "
                              "driver. For those, start it with: cudatrace run -- COMMAND",
        [SNAPSHOT_MAPPINGS] = "The libraries come from the process's list of mappings, which does "
                              "not say how each was asked for, or which loads failed.",
        [SNAPSHOT_NOTHING] = "The libraries of a process that may not be read are unknown.",
    };
    text_list removed = {0};
    EACH (each, trace->processes) {
        const struct process *process = *each;
        if (!process->snapshot)
            continue;
        if (!trace->launches.count || process->snapshot != SNAPSHOT_LINK_MAP)
            texts_add_once(caveats, limits[process->snapshot]);
        if (process->other_root)
            texts_add_once(caveats, "The job sees other files than cudatrace did, as in a "
                                    "container, so its installation was not examined. For that, "
                                    "run cudatrace attach in there.");
        EACH (load, process->loads)
            if (text_ends(load->real, REMOVED_FILE_ENDING) &&
                (catalog_find(load->path) || python_site_of(load->path)))
                texts_add_once(&removed, path_base(load->path));
    }
    if (removed.count)
        texts_add(
            caveats,
            text_format("%s%s changed on disk after the job had loaded %s. It still runs the "
                        "old code: restart it, or the notebook's kernel, to use the new.",
                        removed.items[0],
                        removed.count > 1 ? text_format(" and %zu more", removed.count - 1) : "",
                        removed.count > 1 ? "them" : "it"));
}

void wording_watch_caveats(text_list *caveats, const struct trace *trace)
{
    obstacles_say(caveats, trace);
    snapshots_say(caveats, trace);
}
