#include "report/trial/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/trial/system/kernel.h"

enum { MOST_BYTES_AT_ONCE = 1 << 30 };

static bool bytes_copy(int from, int to)
{
    if (ioctl(to, CLONE_FILE, from) == 0)
        return true;
    ssize_t sent = 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, MOST_BYTES_AT_ONCE);
    return sent == 0;
}

/* Only root can give a file away, and for anyone else the copy is rightly their own. */
static bool status_copy(int file, const struct stat *status)
{
    return (geteuid() != 0 || fchown(file, status->st_uid, status->st_gid) == 0 ||
            errno == EINVAL || errno == EPERM) &&
           fchmod(file, status->st_mode & ALLPERMS) == 0 &&
           futimens(file, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
}

bool file_copy(const char *from, const char *to)
{
    struct stat status;
    if (lstat(from, &status) != 0)
        return false;
    if (S_ISLNK(status.st_mode))
        return symlink(text_or(disk_link_target(from), ""), to) == 0;
    int source = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (source < 0)
        return false;
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool done = copy >= 0 && bytes_copy(source, copy) && status_copy(copy, &status);
    close(source);
    return copy >= 0 && close(copy) == 0 && done;
}

static const char *draft_for(const char *path)
{
    const char *draft = path_join(path_folder(path), ".cudatrace-draft");
    unlink(draft);
    return draft;
}

/* Renaming a link to another link of the same file does nothing, so the draft may still be there.
 */
static bool draft_finish(const char *draft, const char *path, bool written)
{
    bool done = written && rename(draft, path) == 0;
    int error = errno;
    unlink(draft);
    errno = error;
    return done;
}

bool file_replace(const char *from, const char *to, bool may_link)
{
    const char *draft = draft_for(to);
    return draft_finish(draft, to, (may_link && link(from, draft) == 0) || file_copy(from, draft));
}

bool file_write(const char *path, const char *text, mode_t mode)
{
    const char *draft = draft_for(path);
    FILE *stream = fopen(draft, "wxe");
    if (!stream)
        return false;
    bool written = fputs(text, stream) >= 0 && fchmod(fileno(stream), mode) == 0;
    return draft_finish(draft, path, fclose(stream) == 0 && written);
}

bool file_remove(const char *path)
{
    struct stat status;
    if (unlink(path) == 0 || errno == ENOENT || errno == ENOTDIR)
        return true;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    text_list names = disk_list(path);
    EACH (name, names) {
        char *inner = text_format("%s/%s", path, *name);
        file_remove(inner);
        memory_free(inner);
    }
    return rmdir(path) == 0;
}

bool files_look_alike(const struct stat *one, const struct stat *other)
{
    return one->st_mode == other->st_mode && one->st_size == other->st_size &&
           one->st_mtim.tv_sec == other->st_mtim.tv_sec &&
           one->st_mtim.tv_nsec == other->st_mtim.tv_nsec;
}

bool files_link_cheaply(const char *from_folder, const char *to_folder)
{
    struct stat from, to;
    struct statfs system;
    return stat(from_folder, &from) == 0 && stat(to_folder, &to) == 0 && from.st_dev == to.st_dev &&
           statfs(from_folder, &system) == 0 && system.f_type != OVERLAY_FILE_SYSTEM;
}
