/* The system calls that change a file, and the filter that holds them. */
#ifndef REPORT_TRIAL_SYSTEM_GUARDED_CALLS_H
#define REPORT_TRIAL_SYSTEM_GUARDED_CALLS_H

#include <linux/filter.h>
#include <stdbool.h>

enum { NO_ARGUMENT = -1 };

enum call_effect {
    CHANGES_FILE, /* its bytes, mode, owner or times, and so through any link */
    CHANGES_NAME, /* an entry of a folder */
};

/* The members after `effect` are positions among the call's arguments. */
struct guarded_call {
    int number;
    enum call_effect effect;
    int folder; /* the descriptor at which a relative path starts, or that is itself the file */
    int path;
    int flags; /* open's, which tell whether it writes */
};

/* The row after `previous`, which may be NULL, for that call. A rename has two. */
const struct guarded_call *guarded_call_next(int number, const struct guarded_call *previous);

struct sock_fprog guarded_calls_filter(void);

#endif
