#include "report/machine/loads/program.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/base/text.h"
#include "report/machine/loads/missing_symbol.h"
#include "report/machine/loads/retrace.h"
#include "report/machine/loads/search_context.h"

/* The kernel's own limits. */
enum { LONGEST_FIRST_LINE = 256, MOST_INTERPRETERS = 4 };

enum { MOST_CANDIDATES = 32 };
#define LIBRARY_PATH_WORD "LD_LIBRARY_PATH="

/* The words after "#!", or none. */
static text_list first_line_read(const char *path)
{
    char line[LONGEST_FIRST_LINE + 1] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (text_list){0};
    bool script = read(file, line, LONGEST_FIRST_LINE) > 0 && text_starts(line, "#!");
    close(file);
    return texts_split(script ? text_between(line, "#!", "\n") : NULL, " \t");
}

static const char *interpreter_of(const struct job *job, const char *path)
{
    text_list words = first_line_read(path);
    if (words.count > 1 && text_equal(path_base(words.items[0]), "env"))
        return job_find_program(job, words.items[1]);
    return words.count ? job_find_program(job, words.items[0]) : NULL;
}

struct program program_examine(const struct job *job)
{
    const char *path = job_find_program(job, job->argv0);
    for (int depth = 0; path && depth < MOST_INTERPRETERS; depth++)
        path = text_or(interpreter_of(job, path), path);

    struct program program = {.path = disk_real_path(path)};
    struct stat status;
    if (!disk_stat(program.path, &status))
        return program;
    program.setuid = ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
                     ((status.st_mode & S_ISGID) && status.st_gid != getgid());

    struct elf_file file;
    elf_file_open(&file, program.path);
    /* The loader itself has no interpreter either, but it has a soname. */
    program.is_static = file.state == ELF_OK && !file.interpreter && !file.soname;
    program.foreign = file.state == ELF_WRONG_CLASS || file.state == ELF_WRONG_MACHINE ||
                      text_has(file.interpreter, "ld-musl");
    elf_file_close(&file);
    return program;
}

struct lost_interpreter program_lost_interpreter(const char *path)
{
    text_list words = path ? first_line_read(path) : (text_list){0};
    if (!words.count || disk_has(words.items[0]))
        return (struct lost_interpreter){0};
    const char *beside = path_join(path_folder(path), path_base(words.items[0]));
    return (struct lost_interpreter){path, words.items[0], disk_has(beside) ? beside : NULL};
}

const char *program_explain_refusal(const struct job *job, const char *error)
{
    struct lost_interpreter lost = program_lost_interpreter(job_find_program(job, job->argv0));
    if (!lost.script || !text_equal(error, strerror(ENOENT)))
        return error;
    if (text_ends(lost.interpreter, "\r"))
        return text_format("it was saved with Windows line endings. To convert it: dos2unix %s",
                           quote_shell(lost.script));
    const char *gone = text_format("its first line names %s, which is not there", lost.interpreter);
    if (!lost.beside)
        return gone;
    return text_format("%s. Its environment seems to have been moved. Start the command with %s %s "
                       "instead, or make the environment again.",
                       gone, quote_shell(lost.beside), quote_shell(lost.script));
}

static struct retrace start_retrace(const char *path, const struct job *job,
                                    const char *library_path)
{
    struct retrace start = {
        .requester = path, .program = path, .library_path = library_path, .cwd = job->cwd};
    struct scene scene = scene_start(search_memory_make(), path, library_path);
    text_list preloads = texts_split(settings_get(&job->variables, "LD_PRELOAD"), ": ");
    EACH (preload, preloads) {
        if ((*preload)[0] != '/' || !disk_has(*preload))
            continue;
        start.requested = *preload;
        retrace_search(&scene, &start, true);
        scene_add(&scene, *preload, NULL, NULL);
    }
    start.requested = NULL;
    retrace_search(&scene, &start, true);
    missing_symbol_from_files(&start);
    return start;
}

static bool start_fails(const struct retrace *start)
{
    EACH (lookup, start->lookups)
        if (!lookup->found)
            return true;
    return start->missing.provider;
}

/* The text of the script that this word of the command line names, or "". */
static const char *script_named(const struct job *job, const text_list *argv,
                                const char *const *word)
{
    const char *path =
        word == argv->items || text_ends(*word, ".sh") ? job_find_program(job, *word) : NULL;
    bool script = path && (text_ends(path, ".sh") || interpreter_of(job, path));
    return text_or(script ? disk_read(path) : NULL, "");
}

static bool line_drops_preload(const char *line)
{
    static const char *const ways[] = {"LD_PRELOAD=", "unset LD_PRELOAD", "-u LD_PRELOAD",
                                       "env -i "};
    static const char *const keeps[] = {"$LD_PRELOAD", "${LD_PRELOAD", "libcudatrace",
                                        "cudatrace path"};
    bool drops = false;
    for (size_t i = 0; i < COUNT(ways); i++)
        drops |= text_has(line, ways[i]);
    for (size_t i = 0; i < COUNT(keeps); i++)
        drops &= !text_has(line, keeps[i]);
    return drops && line[strspn(line, " \t")] != '#';
}

bool program_drops_preload(const struct job *job, const text_list *argv)
{
    EACH (word, *argv) {
        /* A word with the next, as in "env -i". */
        const char *pair =
            text_format("%s %s ", *word, word + 1 < argv->items + argv->count ? word[1] : "");
        text_list lines =
            texts_split(text_format("%s\n%s", pair, script_named(job, argv, word)), "\n");
        EACH (line, lines)
            if (line_drops_preload(*line))
                return true;
    }
    return false;
}

/* The words of the command line and of its script, unless that sets a path that we cannot know. */
static text_list command_words(const struct job *job, const text_list *argv)
{
    struct buffer text = {0};
    EACH (word, *argv) {
        buffer_format(&text, "%s\n", script_named(job, argv, word));
        if (!text_starts(*word, LIBRARY_PATH_WORD) || strpbrk(*word, "$ "))
            buffer_format(&text, "%s\n", *word);
    }
    return texts_split(text_has(text.bytes, LIBRARY_PATH_WORD) ? NULL : text.bytes,
                       " \t\r\n;&|()'\"");
}

void program_retrace_start(struct program *program, const struct job *job, const text_list *argv)
{
    const char *library_path = settings_get(&job->variables, "LD_LIBRARY_PATH");
    program->start = start_retrace(program->path, job, library_path);
    if (!argv)
        return;
    EACH (word, *argv)
        if (text_starts(*word, LIBRARY_PATH_WORD))
            library_path = *word + strlen(LIBRARY_PATH_WORD);

    text_list words = command_words(job, argv), tried = {0};
    EACH (word, words) {
        if (start_fails(&program->start) || tried.count == MOST_CANDIDATES)
            return;
        struct job inner = *job;
        inner.argv0 = *word;
        struct program candidate = program_examine(&inner);
        if (!candidate.path || candidate.foreign || access(candidate.path, X_OK) != 0 ||
            !texts_add_once(&tried, candidate.path))
            continue;
        struct retrace start = start_retrace(candidate.path, job, library_path);
        if (start_fails(&start))
            program->start = start;
    }
}
