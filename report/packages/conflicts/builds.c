/* Code that was compiled or generated for another release of the package that it runs on. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/conflicts/kinds.h"

enum { MOST_BINARIES = 8 };

/* NumPy's headers put into each binary the name of the module that it takes NumPy's functions
 * from. Those of NumPy 2 put the new name there too, and so does a pybind11 that knows NumPy 2. */
static bool is_built_for_numpy_1(const char *path)
{
    struct stat status;
    int file =
        disk_stat(path, &status) && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool old = memmem(bytes, size, "_ARRAY_API", strlen("_ARRAY_API")) &&
               memmem(bytes, size, "numpy.core", strlen("numpy.core")) &&
               !memmem(bytes, size, "numpy._core", strlen("numpy._core"));
    munmap(bytes, size);
    return old;
}

/* The traceback ends at the import of the binary, which may be another package's. So the files that
 * the process loaded last are asked. */
static void numpy_binary_find(const struct inquiry *inquiry, struct conflict *conflict)
{
    size_t asked = 0;
    for (size_t i = inquiry->loaded.count; i-- > 0 && asked < MOST_BINARIES;) {
        const char *file = inquiry->loaded.items[i];
        struct party owner = party_of_file(inquiry, file);
        if (owner.kind != PARTY_PACKAGE || parties_equal(&owner, &conflict->provider))
            continue;
        asked++;
        if (is_built_for_numpy_1(file)) {
            *conflict = (struct conflict){CONFLICT_BINARY, owner, conflict->provider, .file = file,
                                          .wanted = "<2"};
            return;
        }
    }
}

struct conflict conflict_of_build(const struct traceback *traceback)
{
    static const enum conflict_kind kinds[COMPLAINT_COUNT] = {
        [COMPLAINT_OPERATOR] = CONFLICT_OPERATOR,
        [COMPLAINT_GENERATED] = CONFLICT_GENERATED,
        [COMPLAINT_BINARY] = CONFLICT_BINARY,
    };
    const struct complaint *complaint = &traceback->complaint;
    struct party provider = party_of_module(traceback->inquiry, complaint->subject);
    const struct owned_frame *user = traceback_last_outside(traceback, &provider);
    if (!user || provider.kind != PARTY_PACKAGE)
        return (struct conflict){0};
    struct conflict conflict = conflict_at(kinds[complaint->kind], user, provider, complaint->name);
    /* A name that was made from a folder's must never be installed. The table's are real. */
    if (!provider.installed && strchr(complaint->subject, '.'))
        conflict.provider.name = strrchr(complaint->subject, '.') + 1;
    if (!provider.version || !version_satisfies(provider.version, complaint->wanted))
        conflict.wanted = complaint->wanted;
    if (conflict.kind == CONFLICT_BINARY && provider.version &&
        version_part(provider.version, 0) >= 2)
        numpy_binary_find(traceback->inquiry, &conflict);
    return conflict;
}
