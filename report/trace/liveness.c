#include "report/trace/liveness.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/machine/state/processes.h"

/* How far the two clocks may differ. */
enum { SLACK_US = 2000000 };
enum { EXEC_PATIENCE_MS = 100 };

bool liveness_check(int pid, int64_t start_us)
{
    double born = process_birth_us(pid);
    return born >= 0 && born <= (double)start_us + SLACK_US;
}

static bool environment_holds(int pid, const char *entry)
{
    FILE *stream = fopen(text_format("/proc/%d/environ", pid), "re");
    char *each = NULL;
    size_t room = 0;
    bool found = false;
    while (stream && !found && getdelim(&each, &room, '\0', stream) > 0)
        found = text_equal(each, entry);
    free(each);
    if (stream)
        fclose(stream);
    return found;
}

/* An exec hides the variables for a moment, so a miss counts only if none came between. */
static bool settled_environment_holds(int pid, const char *entry)
{
    for (int waited_ms = 0; waited_ms < EXEC_PATIENCE_MS; waited_ms++) {
        const char *layout = process_layout(pid);
        if (environment_holds(pid, entry))
            return true;
        if (layout && text_equal(layout, process_layout(pid)))
            break;
        poll(NULL, 0, 1);
    }
    return false;
}

/* Older processes are left alone: reading the environment of one that hangs may hang too. */
bool liveness_is_marked(int pid, const char *entry, int64_t since_us)
{
    return pid > 0 && process_birth_us(pid) >= (double)since_us - SLACK_US &&
           settled_environment_holds(pid, entry);
}

size_t liveness_count_marked(const char *entry, int64_t since_us)
{
    size_t count = 0;
    text_list names = disk_list("/proc");
    EACH (name, names)
        count += liveness_is_marked((int)strtol(*name, NULL, 10), entry, since_us);
    return count;
}
