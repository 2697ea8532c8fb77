#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/cli/command.h"
#include "report/packages/index.h"
#include "report/packages/metadata.h"
#include "report/packages/project_edit.h"
#include "report/watch/locks/holder.h"

static bool lock_remove(const char *path, struct failure *failure)
{
    struct watched_lock lock = {.path = path, .by_existing = true};
    if (!holder_find(&lock, &(struct folder_view){0}, NULL)) {
        printf("%s is gone already.\n", quote_terminal(path));
        return disk_has_folder(path_folder(path)) ||
               fail(failure, "its folder cannot be seen from here; if the job ran in a container, "
                             "run this command there");
    }
    if (lock.holder == HOLDER_PROCESS)
        return fail(failure, "%s stays: process %lld (%s) holds it now", path, (long long)lock.pid,
                    lock.program);
    if (lock.holder != HOLDER_NOBODY)
        return fail(failure,
                    "%s stays: a build in another container or on another host may hold it", path);
    return unlink(path) == 0 || fail_errno(failure, "remove", path);
}

static bool unlock(text_list words, struct failure *failure)
{
    signal(SIGIO, SIG_IGN); /* which tells of a broken lease */
    EACH (path, words)
        if (!lock_remove(*path, failure))
            return false;
    return true;
}

static bool origin(text_list words, struct failure *failure)
{
    struct package_index index = {0};
    const char *site = text_or(disk_real_path(words.items[0]), words.items[0]);
    const char *name = metadata_normal_name(words.items[1]);
    index_add_site(&index, site);
    const struct installed *installed = index_find(&index, site, name);
    const char *address =
        installed && installed->metadata
            ? manifest_direct_address(disk_read(path_join(installed->metadata, "direct_url.json")))
            : NULL;
    if (!address)
        return fail(failure, "%s has no record of where %s came from", site, name);
    texts_add(&words, address);
    texts_add(&words, NULL);
    execvp(words.items[2], (char **)words.items + 2);
    return fail_errno(failure, "run", words.items[2]);
}

static bool uv_exclude(text_list words, struct failure *failure)
{
    struct toml_file file;
    bool fine = toml_file_read(&file, words.items[0], failure);
    for (size_t i = 1; fine && i < words.count; i++)
        fine = project_exclude(&file, metadata_normal_name(words.items[i]), failure);
    return fine && toml_file_save(&file, failure);
}

static bool index_give(text_list words, __typeof__(project_index_for_uv) *edit,
                       struct failure *failure)
{
    struct toml_file file;
    bool fine = toml_file_read(&file, words.items[0], failure);
    for (size_t i = 2; fine && i < words.count; i++)
        fine = edit(&file, words.items[1], metadata_normal_name(words.items[i]), failure);
    return fine && toml_file_save(&file, failure);
}

static bool uv_index(text_list words, struct failure *failure)
{
    return index_give(words, project_index_for_uv, failure);
}

static bool pixi_index(text_list words, struct failure *failure)
{
    return index_give(words, project_index_for_pixi, failure);
}

static const struct verb {
    const char *name, *operands;
    bool (*run)(text_list words, struct failure *failure);
} verbs[] = {
    {"unlock", "FILE...", unlock},
    {"origin", "SITE PACKAGE COMMAND...", origin},
    {"uv-exclude", "MANIFEST PACKAGE...", uv_exclude},
    {"uv-index", "MANIFEST INDEX PACKAGE...", uv_index},
    {"pixi-index", "MANIFEST INDEX PACKAGE...", pixi_index},
};

static int step_command_run(const struct options *options)
{
    const char *name = options->operands.items[0];
    text_list words = {0};
    for (size_t i = 1; i < options->operands.count; i++)
        texts_add(&words, options->operands.items[i]);
    for (const struct verb *verb = verbs; verb < verbs + COUNT(verbs); verb++) {
        struct failure failure;
        if (!text_equal(verb->name, name))
            continue;
        if (words.count < texts_split(verb->operands, " ").count)
            return command_complain("step %s needs %s", name, verb->operands);
        return verb->run(words, &failure) ? EXIT_FINE : command_complain("%s", failure.message);
    }
    return command_complain("there is no step '%s'; see cudatrace step --help", name);
}

const struct command command_step = {
    .name = "step",
    .operands = "STEP OPERAND...",
    .summary = "Take a step of a fix for which no other tool has a command",
    .details =
        "A report writes these commands for you. 'unlock FILE...' removes a build's lock, if "
        "nobody holds it by then. 'origin SITE PACKAGE COMMAND...' runs an installer's command "
        "with the address that the package came from. 'uv-exclude MANIFEST PACKAGE...' has a "
        "project do without packages. 'uv-index MANIFEST INDEX PACKAGE...' has it take just those "
        "packages from an index, and 'pixi-index' does the same for pixi.",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operands_end_options = true,
    .run = step_command_run,
};
