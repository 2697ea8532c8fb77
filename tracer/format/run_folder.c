#include "tracer/format/run_folder.h"

#include "tracer/base/file_status.h"
#include "tracer/base/pages.h"
#include "tracer/format/header.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LEAST_FREE_BYTES = 4 << 20 };

static bool join(char *path, const char *head, const char *tail)
{
    if (strlen(head) + 1 + strlen(tail) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    char *end = path == head ? strchr(path, '\0') : stpcpy(path, head);
    stpcpy(stpcpy(end, "/"), tail);
    return true;
}

static const char *absolute_variable(char *const *environment, const char *name)
{
    const char *value = environment_find(environment, name);
    return value && *value == '/' ? value : NULL;
}

bool run_root_path(char *path, enum run_root root, char *const *environment)
{
    if (root == RUN_ROOT_TEMPORARY) {
        const char *temporary = absolute_variable(environment, "TMPDIR");
        char name[32];
        snprintf(name, sizeof name, "cudatrace-%u", geteuid());
        return join(path, temporary ? temporary : "/tmp", name);
    }
    const char *state = absolute_variable(environment, "XDG_STATE_HOME");
    const char *home = absolute_variable(environment, "HOME");
    if (state)
        return join(path, state, "cudatrace");
    return home && join(path, home, ".local/state/cudatrace");
}

bool run_root_is_private(const char *path, enum run_root root)
{
    /* At home a link is the user's own choice. In a shared folder anybody may have planted it. */
    bool shared = root == RUN_ROOT_TEMPORARY;
    struct stat status;
    if (!file_status(path, shared ? AT_SYMLINK_NOFOLLOW : 0, &status))
        return false;
    errno = EPERM;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(shared && status.st_mode & (S_IWGRP | S_IWOTH));
}

static char *put_digits(char *text, int64_t value, int count)
{
    for (int i = count; i-- > 0; value /= 10)
        text[i] = (char)('0' + value % 10);
    return text + count;
}

/* As 20260314. gmtime would read the time zone before the program has had its turn to set it. */
static int date_of(int64_t days)
{
    int year = 1970;
    for (;; year++) {
        int leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        if (days >= 365 + leap) {
            days -= 365 + leap;
            continue;
        }
        const int lengths[] = {31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
        int month = 0;
        while (month < 11 && days >= lengths[month])
            days -= lengths[month++];
        return year * 10000 + (month + 1) * 100 + (int)days + 1;
    }
}

void run_name_make(char name[RUN_NAME_SIZE], int64_t microseconds, int pid)
{
    int64_t seconds = microseconds / 1000000;
    int64_t clock = seconds / 3600 % 24 * 10000 + seconds / 60 % 60 * 100 + seconds % 60;
    int pid_digits = 1;
    for (int rest = pid; rest >= 10; rest /= 10)
        pid_digits++;

    char *end = put_digits(name, date_of(seconds / 86400), 8);
    *end++ = '-';
    end = put_digits(end, clock, 6);
    *end++ = '.';
    end = put_digits(end, microseconds % 1000000, 6);
    *end++ = '-';
    *put_digits(end, pid, pid_digits) = '\0';
}

bool run_name_is_valid(const char *name)
{
    size_t length = strspn(name, "0123456789-.");
    return !name[length] && length < RUN_NAME_SIZE &&
           fnmatch("????????"
                   "-??????.??????"
                   "-?*",
                   name, 0) == 0;
}

static bool make_one(const char *path)
{
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool folder_create(const char *path)
{
    if (make_one(path))
        return true;
    if (errno != ENOENT || !*path)
        return false;
    char *partial = pages_take(strlen(path) + 1);
    if (!partial)
        return false;
    stpcpy(partial, path);
    bool made = true;
    for (char *slash = partial; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = make_one(partial);
        *slash = '/';
    }
    pages_free(partial);
    return made && make_one(path);
}

/* Never makes a home that is absent, nor root's folders in the home of whoever ran sudo. */
static bool may_create_state(char *const *environment)
{
    const char *home = absolute_variable(environment, "HOME");
    return absolute_variable(environment, "XDG_STATE_HOME") ||
           (home && run_root_is_private(home, RUN_ROOT_STATE));
}

/* Only a write tells of a quota, and over NFS only the close after it. */
static bool takes_a_write(const char *root)
{
    static const char block[512];
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < sizeof block)
        return true; /* no other place would do better */
    char *name = pages_take(PATH_MAX);
    int file = name && join(name, root, ".room-XXXXXX") ? mkostemp(name, O_CLOEXEC) : -1;
    bool written = file >= 0 && write(file, block, sizeof block) == sizeof block;
    if (file >= 0) {
        written &= close(file) == 0;
        unlink(name);
    }
    pages_free(name);
    return written;
}

static bool has_room(const char *root)
{
    struct statvfs space;
    bool sized = statvfs(root, &space) == 0 && space.f_blocks > 0;
    return !(sized && space.f_bavail * space.f_frsize < LEAST_FREE_BYTES) && takes_a_write(root);
}

/* A folder can be made on a disk that is full. The run's first process looks for room, and the
 * others go where it went. The last root is taken as it is. */
static bool create_under(char *path, enum run_root root, const char *name)
{
    size_t root_length = strlen(path);
    if (!folder_create(path) || !run_root_is_private(path, root) || !join(path, path, name))
        return false;
    if (root == RUN_ROOT_COUNT - 1 || access(path, F_OK) == 0)
        return make_one(path);
    path[root_length] = '\0';
    return has_room(path) && join(path, path, name) && make_one(path);
}

bool run_folder_create(char *path, const char *name, char *const *environment)
{
    enum run_root root = may_create_state(environment) ? RUN_ROOT_STATE : RUN_ROOT_TEMPORARY;
    for (; root < RUN_ROOT_COUNT; root++)
        if (run_root_path(path, root, environment) && create_under(path, root, name))
            return true;
    return false;
}

int trace_file_create(char *path, const char *folder, int pid, int64_t microseconds)
{
    struct utsname machine = {.nodename = "unknown"};
    uname(&machine);
    for (char *slash = machine.nodename; (slash = strchr(slash, '/'));)
        *slash = '_';

    /* Containers repeat both host names and pids, so only O_EXCL makes a name unique. */
    for (;; microseconds++) {
        char name[sizeof machine.nodename + 48];
        snprintf(name, sizeof name, "%s-%d-%llx.jsonl", machine.nodename, pid,
                 (unsigned long long)microseconds);
        if (!join(path, folder, name))
            return -1;
        int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}
