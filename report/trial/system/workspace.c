#include "report/trial/system/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trial/system/files.h"
#include "tracer/format/run_folder.h"

#define WORKSPACE_NAME "trial-"

enum { CLAIM_TRIES = 30, CLAIM_PAUSE_MS = 100, TIDY_END = -1 };

text_list workspace_roots(void)
{
    text_list roots = {0};
    for (enum run_root root = 0; root < RUN_ROOT_COUNT; root++) {
        char folder[PATH_MAX];
        if (run_root_path(folder, root, environ) && folder_create(folder) &&
            run_root_is_private(folder, root) && access(folder, W_OK) == 0)
            texts_add_once(&roots, disk_real_path(folder));
    }
    return roots;
}

/* -1 with EWOULDBLOCK if another process holds it. A file system without locks lets everyone in. */
static int lock_take(const char *path, int flags, int kind)
{
    int file = open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || flock(file, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return file;
    close(file);
    errno = EWOULDBLOCK;
    return -1;
}

/* The lock is on the folder itself, which adds no file to it and holds between users too. The
 * pause gives the keeper of a killed `fix` time to finish. */
static bool environment_claim(struct workspace *workspace, const char *prefix, int kind,
                              struct failure *failure)
{
    for (int i = 0; i < CLAIM_TRIES; i++) {
        workspace->claim = prefix ? lock_take(prefix, O_RDONLY, kind) : -1;
        if (!prefix || workspace->claim >= 0 || errno != EWOULDBLOCK)
            return true;
        poll(NULL, 0, CLAIM_PAUSE_MS);
    }
    return fail(failure, "another `cudatrace fix` is at work on %s; wait for it to end", prefix);
}

/* The lock goes last, so that a removal which is cut short is taken up by the next sweep. */
static void folder_clear(const char *folder, const struct brood *brood)
{
    brood_kill(brood);
    text_list names = disk_list(folder);
    EACH (name, names)
        if (!text_equal(*name, "lock"))
            file_remove(path_join(folder, *name));
    file_remove(folder);
}

void workspaces_sweep(void)
{
    text_list roots = workspace_roots();
    EACH (root, roots) {
        text_list folders = disk_glob(*root, WORKSPACE_NAME "??????");
        EACH (folder, folders) {
            int lock = lock_take(path_join(*folder, "lock"), O_RDWR, LOCK_EX);
            if (lock < 0)
                continue;
            folder_clear(*folder, &(struct brood){.mark = *folder});
            close(lock);
        }
    }
}

/* A script's first line cannot hold a space, nor a search path a colon. */
static int root_merit(const char *root, const char *prefix)
{
    return 2 * !strpbrk(root, " :") + (prefix && files_link_cheaply(prefix, root));
}

static bool folder_make(struct workspace *workspace, const char *prefix, struct failure *failure)
{
    text_list roots = workspace_roots();
    const char *best = NULL;
    EACH (root, roots)
        if (!path_within(*root, prefix) &&
            (!best || root_merit(*root, prefix) > root_merit(best, prefix)))
            best = *root;
    if (!best)
        return fail(failure, "there is no folder to work in; set TMPDIR to one that you can write");
    workspace->folder = mkdtemp(text_format("%s/" WORKSPACE_NAME "XXXXXX", best));
    if (!workspace->folder)
        return fail_errno(failure, "make a folder in", best);
    /* No sweep may find the lock before we hold it. */
    const char *draft = path_join(workspace->folder, "new-lock");
    workspace->lock = lock_take(draft, O_RDWR | O_CREAT, LOCK_EX);
    if (workspace->lock >= 0 && rename(draft, path_join(workspace->folder, "lock")) == 0)
        return true;
    fail_errno(failure, "write to", best);
    file_remove(workspace->folder);
    return false;
}

static _Noreturn void keep(struct workspace *workspace, int news, const char *prefix,
                           const struct claim_terms *terms)
{
    setsid();
    pid_t told = 0;
    while (told != TIDY_END && read(news, &told, sizeof told) == sizeof told)
        workspace->brood.session = told == TIDY_END ? 0 : told;
    brood_kill(&workspace->brood);
    if (told != TIDY_END && prefix && terms->after_death)
        terms->after_death(prefix);
    folder_clear(workspace->folder, &workspace->brood);
    _exit(0);
}

bool workspace_open(struct workspace *workspace, const char *prefix,
                    const struct claim_terms *terms, struct failure *failure)
{
    *workspace = (struct workspace){.to_keeper = -1, .lock = -1};
    workspaces_sweep();
    if (!environment_claim(workspace, prefix, terms->changes_it ? LOCK_EX : LOCK_SH, failure) ||
        (prefix && terms->admits && !terms->admits(prefix, failure)) ||
        !folder_make(workspace, prefix, failure))
        return false;
    workspace->brood = (struct brood){0, workspace->folder, clock_ns(CLOCK_REALTIME) / 1000};
    int ends[2];
    workspace->keeper = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (workspace->keeper < 0) {
        fail_errno(failure, "start a process to look after", workspace->folder);
        file_remove(workspace->folder);
        return false;
    }
    close(ends[workspace->keeper == 0]);
    if (workspace->keeper == 0)
        keep(workspace, ends[0], prefix, terms);
    workspace->to_keeper = ends[1];
    return true;
}

void workspace_note_session(struct workspace *workspace, pid_t session)
{
    workspace->brood.session = session;
    send(workspace->to_keeper, &session, sizeof session, MSG_NOSIGNAL);
}

void workspace_close(struct workspace *workspace)
{
    workspace_note_session(workspace, TIDY_END);
    close(workspace->to_keeper);
    waitpid(workspace->keeper, NULL, 0);
    file_remove(workspace->folder); /* in case the keeper was killed */
    close(workspace->lock);
    close(workspace->claim);
}
