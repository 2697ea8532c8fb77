#include "report/watch/process/budget.h"

#include "report/base/clock.h"

enum { PAUSE_PER_COST = 300 };

static const int64_t longest_saved_ns = 10000000000;

int64_t budget_spend(int64_t allowed, int64_t now, int64_t cpu_before)
{
    int64_t from = allowed && allowed > now - longest_saved_ns ? allowed : now - longest_saved_ns;
    return from + (clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_before) * PAUSE_PER_COST;
}
