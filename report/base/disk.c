#include "report/base/disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/memfd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/watchdog.h"

enum {
    LARGEST_TEXT = 64 << 20,
    UNTOLD_SIZE = 65536, /* a first guess for the files of /proc, which all claim to be empty */
};

bool disk_stat(const char *path, struct stat *status)
{
    return path && watchdog_admit(path) && stat(path, status) == 0;
}

bool disk_has(const char *path)
{
    struct stat status;
    return disk_stat(path, &status);
}

bool disk_has_folder(const char *path)
{
    struct stat status;
    return disk_stat(path, &status) && S_ISDIR(status.st_mode);
}

const char *disk_real_path(const char *path)
{
    char real[PATH_MAX];
    return path && watchdog_admit(path) ? text_copy(realpath(path, real)) : NULL;
}

const char *disk_link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = watchdog_admit(path) ? readlink(path, target, sizeof target) : -1;
    return length < 0 ? NULL : text_slice(target, (size_t)length);
}

const char *disk_read(const char *path)
{
    struct stat status;
    if (!disk_stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    size_t size = status.st_size < LARGEST_TEXT ? (size_t)status.st_size : LARGEST_TEXT;
    size_t length = 0, room = size ? size + 1 : UNTOLD_SIZE;
    char *text = memory_resize(NULL, room + 1);
    for (ssize_t got;
         length < LARGEST_TEXT && (got = read(file, text + length, room - length)) > 0;)
        if ((length += (size_t)got) == room)
            text = memory_resize(text, (room *= 2) + 1);
    close(file);
    text[length] = '\0';
    return memory_resize(text, length + 1);
}

text_list disk_list(const char *folder)
{
    text_list names = {0};
    DIR *stream = watchdog_admit(folder) ? opendir(folder) : NULL;
    if (!stream)
        return names;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            texts_add(&names, text_copy(entry->d_name));
    closedir(stream);
    texts_sort(&names);
    return names;
}

static void glob_below(const char *path, const char *pattern, text_list *found)
{
    size_t length = strcspn(pattern, "/");
    if (length == 0) {
        if (disk_has(path))
            texts_add(found, path);
        return;
    }
    const char *part = text_slice(pattern, length), *rest = pattern + length + !!pattern[length];
    if (!strpbrk(part, "*?[")) {
        glob_below(path_join(path, part), rest, found);
        return;
    }
    text_list names = disk_list(path);
    EACH (name, names)
        if (fnmatch(part, *name, FNM_PERIOD) == 0)
            glob_below(path_join(path, *name), rest, found);
}

text_list disk_glob(const char *folder, const char *pattern)
{
    text_list found = {0};
    if (folder)
        glob_below(folder, pattern, &found);
    return found;
}

int disk_memory_file(void)
{
    return (int)syscall(SYS_memfd_create, "cudatrace", MFD_CLOEXEC); /* glibc 2.17 lacks it */
}

const char *disk_path_of(int descriptor)
{
    return text_format("/proc/self/fd/%d", descriptor);
}
