#include "report/machine/state/processes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/watchdog.h"

/* The fields of /proc/PID/stat after the command's name. */
enum { STATE_FIELD = 0, START_FIELD = 19, SIZE_FIELD = 20, CODE_FIELD = 23, VARIABLES_FIELD = 47 };
enum { FIRST_TIME_FIELD = 11, LAST_TIME_FIELD = 14 };
enum { WORDS_READ = 4, LONGEST_NAME = 40 };

static text_list fields_read(int pid)
{
    const char *status = disk_read(text_format("/proc/%d/stat", pid));
    return texts_split(status ? strrchr(status, ')') : NULL, ") ");
}

double process_birth_us(int pid)
{
    text_list fields = fields_read(pid);
    if (fields.count <= START_FIELD || strchr("ZX", fields.items[STATE_FIELD][0]))
        return -1;
    double since_boot = strtod(fields.items[START_FIELD], NULL) / (double)sysconf(_SC_CLK_TCK);
    return (clock_seconds(CLOCK_REALTIME) - clock_seconds(CLOCK_BOOTTIME) + since_boot) * 1e6;
}

double process_cpu_seconds(int pid)
{
    text_list fields = fields_read(pid);
    double ticks = 0;
    for (size_t i = FIRST_TIME_FIELD; i <= LAST_TIME_FIELD && i < fields.count; i++)
        ticks += strtod(fields.items[i], NULL);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

/* The kernel notes where a program's code starts once it has laid out the variables. */
const char *process_layout(int pid)
{
    text_list fields = fields_read(pid);
    if (fields.count <= VARIABLES_FIELD || text_equal(fields.items[SIZE_FIELD], "0"))
        return "";
    return text_equal(fields.items[CODE_FIELD], "0")
               ? NULL
               : text_format("%s %s", fields.items[CODE_FIELD], fields.items[VARIABLES_FIELD]);
}

static const char *kernel_name(const char *pid)
{
    return text_trim(text_or(disk_read(text_format("/proc/%s/comm", pid)), ""));
}

/* Arguments may hold keys, and may be another user's. Only the name of a script or a module is
 * taken from them. */
static const char *script_of(int pid)
{
    const char *path = text_format("/proc/%d/cmdline", pid), *script = NULL;
    FILE *stream = watchdog_admit(path) ? fopen(path, "re") : NULL;
    char *word = NULL;
    size_t room = 0;
    bool is_module = false;
    for (int i = 0; stream && !script && i < WORDS_READ && getdelim(&word, &room, 0, stream) > 0;
         i++) {
        if (i > 0 && (is_module || text_ends(word, ".py")) && !strpbrk(word, " =\n"))
            script = text_format("%s%s", is_module ? "-m " : "", path_base(word));
        is_module = text_equal(word, "-m");
    }
    free(word);
    if (stream)
        fclose(stream);
    return script;
}

bool occupant_describe(struct occupant *occupant, int pid, int64_t failed_us)
{
    occupant->pid = pid;
    double born = process_birth_us(pid);
    struct stat status;
    if (born < 0 || !disk_stat(text_format("/proc/%d", pid), &status))
        return true;
    const char *name = kernel_name(text_format("%d", pid));
    const char *script = text_starts(name, "python") ? script_of(pid) : NULL;
    occupant->program =
        script ? text_format("%s %s", name, text_shorten(script, LONGEST_NAME)) : name;
    occupant->other_user = status.st_uid != getuid();
    return born <= (double)failed_us;
}

int process_with_socket(const char *inode)
{
    const char *wanted = text_format("socket:[%s]", inode);
    text_list names = disk_list("/proc");
    EACH (name, names) {
        int pid = (int)strtol(*name, NULL, 10);
        const char *folder = text_format("/proc/%d/fd", pid);
        text_list descriptors = pid > 0 ? disk_list(folder) : (text_list){0};
        EACH (descriptor, descriptors)
            if (text_equal(disk_link_target(path_join(folder, *descriptor)), wanted))
                return pid;
    }
    return 0;
}

bool process_is_running(const char *name)
{
    text_list pids = disk_list("/proc");
    EACH (pid, pids)
        if (strtol(*pid, NULL, 10) > 0 && text_equal(kernel_name(*pid), name))
            return true;
    return false;
}
