/* Code that was compiled or generated for another release of the package that it runs on. */
#include <string.h>

#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/conflicts/kinds.h"
#include "report/packages/numpy_abi.h"

enum { MOST_BINARIES = 8 };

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
        if (numpy_1_use_of(symbols_read(file))) {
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
