#include "report/redact/identities.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/json.h"

static const char *as_written(const char *text)
{
    json_t *value = json_text(text);
    const char *written = text_copy(json_string_value(value));
    json_decref(value);
    return written;
}

/* Under its real path too, since the trace has paths with their links resolved. */
static void local_home_learn(struct aliases *aliases, const char *folder)
{
    aliases_add_home(aliases, as_written(folder));
    if (text_starts(folder, "/"))
        aliases_add_home(aliases, as_written(disk_real_path(folder)));
}

/* A trace has no user name, only a number, which means something on its own host alone. */
static void local_account_learn(struct aliases *aliases, uid_t uid)
{
    const struct passwd *account = getpwuid(uid);
    if (!account)
        return;
    aliases_add_user(aliases, as_written(account->pw_name));
    local_home_learn(aliases, account->pw_dir);
}

void identities_find(struct aliases *aliases, const struct trace *trace)
{
    struct utsname machine;
    uname(&machine);
    int known_uid = NOT_KNOWN;
    EACH (each, trace->processes) {
        const struct process *process = *each;
        aliases_add_home(aliases, as_written(process_variable(process, "HOME")));
        aliases_add_host(aliases, as_written(process->host));
        if (!text_equal(process->host, machine.nodename))
            continue;
        local_home_learn(aliases, process_variable(process, "HOME"));
        if (process->uid != known_uid)
            local_account_learn(aliases, (uid_t)(known_uid = process->uid));
    }
    /* Whoever shares a trace usually made it, perhaps on another node or in a container. */
    local_account_learn(aliases, getuid());
    aliases_add_user(aliases, as_written(getenv("USER")));
    aliases_add_user(aliases, as_written(getenv("SUDO_USER")));
    aliases_add_host(aliases, as_written(machine.nodename));
}
