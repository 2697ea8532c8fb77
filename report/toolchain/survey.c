#include "report/toolchain/survey.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/builders.h"
#include "report/knowledge/compilers.h"
#include "report/packages/metadata.h"
#include "report/toolchain/search.h"
#include "tracer/gpu/catalog.h"

/* A configure script fails hundreds of builds on purpose. What ended a job is among the last. */
enum { MOST_BUILDS = 24 };

typedef LIST(const struct process *) process_list;
typedef LIST(const struct builder_package *) builder_list;

struct build_survey {
    struct facts *facts;
    process_list builds, others; /* by their start */
    builder_list installed;
    const char *cuda;
};

static int64_t end_of(const struct process *process)
{
    return process->start_us + process->latest / 1000;
}

static const char *installed_version(const struct facts *facts, const char *name)
{
    const char *pattern = text_format("%s-[0-9]*.dist-info", text_replace(name, "-", "_"));
    EACH (python, facts->pythons)
        EACH (site, python->sites) {
            text_list found = disk_glob(*site, pattern);
            struct package package;
            if (found.count && metadata_from_folder_name(path_base(found.items[0]), &package))
                return package.version;
        }
    return NULL;
}

static builder_list builders_installed(const struct facts *facts)
{
    builder_list installed = {0};
    text_list titles = {0};
    const struct builder_package *builder;
    for (size_t i = 0; (builder = builder_at(i)); i++) {
        const char *version = builder->package ? installed_version(facts, builder->package) : "";
        if (version && (!builder->versions || version_within(version, builder->versions)) &&
            !(builder->prebuilt && installed_version(facts, builder->prebuilt)) &&
            texts_add_once(&titles, builder->title))
            *LIST_ADD(installed) = builder;
    }
    return installed;
}

static const char *frameworks_cuda(const struct facts *facts)
{
    EACH (python, facts->pythons)
        EACH (package, python->packages)
            if (package->cuda)
                return package->cuda;
    return NULL;
}

/* A program may set CUDA_HOME or PATH for its builds while it runs. */
static struct job surroundings_of(const struct process *process)
{
    const struct environment *environment = process_last_environment(process);
    return (struct job){process->exe, .cwd = environment->cwd, .variables = environment->variables};
}

static void library_search(const struct build_search *search, const char *name, const char *toolkit)
{
    struct build_command command = {0};
    if (toolkit) {
        texts_add(&command.library_folders, path_join(toolkit, "lib64"));
        texts_add(&command.library_folders, path_join(toolkit, "lib64/stubs"));
    }
    build_search_library(search, &command, build_command_library_file(name), toolkit);
}

/* `toolkit` is the one that the build is to have, where its nvcc has been looked for already. */
static void needs_search(const struct build_search *search, const char *needs, const char *toolkit,
                         bool nvcc_sought)
{
    text_list words = texts_split(needs, " ");
    EACH (word, words)
        if (text_starts(*word, "-l"))
            library_search(search, *word + strlen("-l"), toolkit);
        else if (text_ends(*word, ".h"))
            build_search_python_header(search);
        else if (build_tool_of(*word) != TOOL_NVCC)
            build_search_program(search, *word);
        else if (!nvcc_sought)
            toolkit = build_search_nvcc(search, NULL);
}

static const struct process *parent_among(const process_list *processes,
                                          const struct process *child)
{
    const struct process *parent = NULL;
    EACH (each, *processes)
        if ((*each)->pid == child->ppid && (*each)->start_us <= child->start_us)
            parent = *each;
    return parent;
}

/* Shells and `make` leave no record. Behind one, it is taken to be the youngest process alive. */
static const struct process *asker_of(const struct build_survey *survey,
                                      const struct process *build)
{
    const struct process *outermost = build, *outer;
    for (size_t i = 0; i < MOST_BUILDS && (outer = parent_among(&survey->builds, outermost)); i++)
        outermost = outer;
    const struct process *asker = parent_among(&survey->others, outermost), *youngest = build;
    EACH (each, survey->others)
        if ((*each)->start_us <= build->start_us &&
            (!(*each)->ending.known || end_of(*each) >= build->start_us))
            youngest = *each;
    return asker ? asker : youngest;
}

static const char *builder_of(const struct process *process)
{
    const struct compiler *marked =
        compiler_marked(text_format("%s/ %s", text_or(process->environment->cwd, ""),
                                    texts_join(&process->argv, " ")),
                        NULL);
    return marked ? compiler_title(marked->name) : NULL;
}

static bool failed_in_child(const struct build_survey *survey, const struct process *process)
{
    EACH (each, survey->builds)
        if ((*each)->ppid == process->pid && (*each)->build->outcome == BUILD_FAILED)
            return true;
    return false;
}

/* A linker's arguments hold every folder of the compiler that ran it. A compiler's own hold too few
 * to miss any library by, but those that no compiler brings. */
static void failure_search(struct build_search *search, const struct process *process)
{
    struct build_command command = build_command_read(&process->argv, search->job.cwd);
    enum build_tool tool = build_tool_of(process->build->program);
    search->build->loadable = command.shared || !command.links || tool == TOOL_NVCC;
    if (command.incomplete || tool == TOOL_NINJA)
        return;
    if (tool == TOOL_NVCC) {
        build_search_nvcc_release(search, process->exe, command.newest_sm);
        build_search_program(search, text_or(command.host_compiler, "g++"));
    } else if (tool == TOOL_C && command.language > TOOL_C &&
               text_ends(process->build->program, "gcc")) {
        /* gcc passes C++ on to a part that is installed with g++. */
        build_search_program(search, "c++");
    }
    if (tool == TOOL_C || tool == TOOL_CXX)
        build_search_headers(search, &command, process->build);
    search->later = search->build->needs.count > 0;
    EACH (file, command.libraries)
        if (command.links && (tool == TOOL_LINKER || (tool != TOOL_NVCC && catalog_find(*file))))
            build_search_library(search, &command, *file, NULL);
}

/* PyTorch looks for the C++ compiler, and then gives up for want of nvcc without another trace. */
static void absence_search(struct build_search *search, const struct process *process)
{
    const struct build_event *event = process->build;
    bool is_nvcc = build_tool_of(event->program) == TOOL_NVCC;
    text_list words = texts_split(texts_join(&process->argv, " "), " ");
    struct build_command command = build_command_read(&words, search->job.cwd);
    search->build->loadable = command.language != TOOL_NONE || command.shared;
    if (event->outcome == BUILD_FOUND) {
        if (build_tool_of(event->program) == TOOL_CXX && search->build->cuda)
            build_search_nvcc(search, NULL);
    } else if (is_nvcc) {
        build_search_nvcc(search, event->outcome == BUILD_NOT_STARTED ? event->program : NULL);
    } else {
        build_search_program(search, event->program);
    }
}

/* So that one paste cures: all else that the build would go on to miss. */
static void later_needs_search(const struct build_survey *survey, struct build_search *search)
{
    const struct build_need *first = search->build->needs.items;
    bool for_nvcc = first->kind == NEED_NVCC;
    const char *toolkit = for_nvcc ? first->have : NULL;
    search->later = true;
    if (for_nvcc)
        needs_search(search, CUDA_BUILD_NEEDS, toolkit, true);
    EACH (builder, survey->installed)
        if (search->build->builder ? text_equal((*builder)->title, search->build->builder)
                                   : for_nvcc && text_has((*builder)->needs, "nvcc"))
            needs_search(search, (*builder)->needs, toolkit, for_nvcc);
}

static void event_survey(const struct build_survey *survey, const struct process *process)
{
    const struct build_event *event = process->build;
    const struct process *asker = asker_of(survey, process);
    struct build build = {
        .builder = builder_of(process),
        .cuda = survey->cuda,
        .program = event->program,
        .folder = process->environment->cwd,
        .outcome = event->outcome,
        .asker = asker->pid,
        .ended = end_of(process),
    };
    struct build_search search = {&build, survey->facts, asker, .job = surroundings_of(process)};
    if (event->outcome != BUILD_FAILED)
        absence_search(&search, process);
    else if (!failed_in_child(survey, process))
        failure_search(&search, process);
    if (build.needs.count)
        later_needs_search(survey, &search);
    *LIST_ADD(survey->facts->builds) = build;
}

void builds_survey(struct facts *facts, const struct trace *trace, const struct process *process)
{
    struct build_survey survey = {facts, .cuda = frameworks_cuda(facts)};
    EACH (each, trace->processes)
        if (!(*each)->facts && text_equal((*each)->host, process->host))
            *((*each)->build ? LIST_ADD(survey.builds) : LIST_ADD(survey.others)) = *each;
    bool may_fail = trace->predicted || trace_may_have_failed(trace);
    if (!survey.builds.count && !may_fail)
        return;
    survey.installed = builders_installed(facts);

    size_t count = survey.builds.count;
    for (size_t i = count > MOST_BUILDS ? count - MOST_BUILDS : 0; i < count; i++)
        event_survey(&survey, survey.builds.items[i]);
    EACH (builder, survey.installed) {
        struct build build = {(*builder)->title, .cuda = survey.cuda};
        struct build_search search = {&build, facts, process, .job = surroundings_of(process)};
        if (may_fail && (*builder)->package)
            needs_search(&search, (*builder)->needs, NULL, false);
        if (build.needs.count)
            *LIST_ADD(facts->builds) = build;
    }
}
