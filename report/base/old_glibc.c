#include "report/base/old_glibc.h"

#include <errno.h>
#include <unistd.h>

/* glibc has this from 2.28, and the kernel from 4.11. Without it, only the size and the time of
 * the last change are filled in. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status)
{
    struct stat plain;
    if (syscall(SYS_statx, folder, path, flags, mask, status) == 0)
        return 0;
    if (errno != ENOSYS || fstatat(folder, path, &plain, flags & ~AT_STATX_DONT_SYNC) != 0)
        return -1;
    *status = (struct statx){.stx_mode = (uint16_t)plain.st_mode,
                             .stx_size = (uint64_t)plain.st_size,
                             .stx_mtime.tv_sec = plain.st_mtime};
    return 0;
}
