#include "report/watch/locks/which.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/watch/locks/open_files.h"
#include "report/watch/process/frame_texts.h"

/* The kernel knows it where the process sleeps inside flock(). */
static const char *blocked_on(int pid)
{
    kernel_lock_list locks = kernel_locks_list();
    struct stat status;
    EACH (lock, locks) {
        open_file_list open =
            lock->waits && lock->pid == pid ? open_files_of(pid) : (open_file_list){0};
        EACH (file, open)
            if (open_file_stat(file, &status) && status.st_ino == lock->inode)
                return file->path;
    }
    return NULL;
}

/* The innermost one that waits, in the oldest thread that has one; else 0. */
static uint64_t waiting_frame(struct member *waiter, int64_t now, bool *in_background)
{
    struct stacks stacks = image_stacks(&waiter->image, waiter->pid, now);
    for (size_t i = stacks.threads.count; i-- > 0;)
        EACH (frame, stacks.threads.items[i])
            if (frame->match.role == ENTRY_WAITS &&
                text_equal(frame->match.what, waiter->span.doing.what)) {
                *in_background = i + 1 < stacks.threads.count;
                return frame->frame;
            }
    return 0;
}

/* The frame also leads to the names of source files, such as filelock's own. */
static bool is_named_as_lock(const char *path)
{
    return strcasestr(path_base(path), "lock") && !text_matches_any("*.py *.pyc *.so", path);
}

/* By their last parts, since a link or a container may change the rest. */
static text_list locked_names(void)
{
    text_list names = {0};
    open_file_list open = open_files_all();
    EACH (file, open)
        if (open_file_is_locked(file))
            texts_add_once(&names, path_base(file->path));
    return names;
}

struct wanted_lock {
    const struct cache_user *user;
    text_list locked_names;
};

static const char *lock_take(const char *text, const void *data)
{
    const struct wanted_lock *wanted = data;
    if (!is_named_as_lock(text) && !texts_have(&wanted->locked_names, path_base(text)))
        return NULL;
    const char *path = path_tidy(path_join(text_or(wanted->user->cwd, "/"), text));
    struct stat status;
    return disk_stat(folder_view_path(&wanted->user->view, path), &status) &&
                   S_ISREG(status.st_mode)
               ? path
               : NULL;
}

void lock_identify(struct watched_lock *lock, struct member *waiter, const struct cache_user *user,
                   int64_t now)
{
    uint64_t frame = waiter->image.cache ? waiting_frame(waiter, now, &lock->in_background) : 0;
    lock->path = lock->by_existing ? NULL : blocked_on(waiter->pid);
    struct remote remote;
    if (lock->path || !frame || !remote_open(&remote, waiter->pid))
        return;
    struct wanted_lock wanted = {user, lock->by_existing ? (text_list){0} : locked_names()};
    lock->path = frame_texts_search(&remote, &waiter->image.interpreter, frame, lock_take, &wanted);
    remote_close(&remote);
}
