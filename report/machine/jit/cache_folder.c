#include "report/machine/jit/cache_folder.h"

#include <errno.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"

const char *folder_view_path(const struct folder_view *view, const char *path)
{
    return view->root ? text_format("%s%s", view->root, path) : path;
}

/* The group's bits also stand for an access list, so whoever they may admit counts as admitted. */
static bool modes_admit(const struct folder_view *view, const struct stat *status)
{
    mode_t bits = (int)status->st_uid == view->uid ? S_IWUSR : S_IWGRP | S_IWOTH;
    return view->ignores_modes || (status->st_mode & bits);
}

static int write_error(const struct folder_view *view, const char *folder,
                       const struct stat *status, const struct statfs *disk)
{
    if (disk->f_flags & ST_RDONLY)
        return EROFS;
    if (view->other_user)
        return modes_admit(view, status) ? 0 : EACCES;
    return access(folder_view_path(view, folder), W_OK | X_OK) == 0 ? 0 : errno;
}

static const char *write_refusal(const struct folder_view *view, const char *folder,
                                 const struct stat *status, const struct statfs *disk)
{
    if (!S_ISDIR(status->st_mode))
        return text_format("%s is not a folder", folder);
    int error = write_error(view, folder, status, disk);
    if (error)
        return text_format("%s: %s", folder, strerror(error));
    if (disk->f_type == PROC_SUPER_MAGIC || disk->f_type == SYSFS_MAGIC)
        return text_format("%s cannot hold files", folder);
    return disk->f_blocks && !disk->f_bavail ? text_format("the disk of %s is full", folder) : NULL;
}

static bool is_in_tmp(const struct folder_view *view, const char *folder, const struct stat *status)
{
    struct stat tmp;
    return path_within(view->root ? folder : text_or(disk_real_path(folder), folder), "/tmp") &&
           disk_stat(folder_view_path(view, "/tmp"), &tmp) && tmp.st_dev == status->st_dev;
}

struct folder_state folder_look(const struct folder_view *view, const char *path)
{
    struct stat status = {0};
    const char *nearest = path;
    while (!disk_stat(folder_view_path(view, nearest), &status) && !text_equal(nearest, "/"))
        nearest = path_folder(nearest);
    struct statfs disk = {0};
    statfs(folder_view_path(view, nearest), &disk);

    struct folder_state state = {
        .exists = nearest == path,
        .refusal = write_refusal(view, nearest, &status, &disk),
        .in_tmp = is_in_tmp(view, nearest, &status),
    };
    if (disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC)
        state.storage = STORAGE_MEMORY;
    if (disk.f_type == OVERLAYFS_SUPER_MAGIC)
        state.storage = STORAGE_CONTAINER;
    return state;
}
