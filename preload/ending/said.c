#include "preload/ending/said.h"

#include "preload/arch/spare_stack.h"
#include "preload/base/environment.h"
#include "preload/base/large.h"
#include "preload/record/process.h"
#include "preload/record/trace.h"
#include "tracer/base/pages.h"

#include <errno.h>
#include <sys/resource.h>

/* A script or a scheduler may give the job other limits than the command has that reads this. */
static void limit_write(struct line *line, const char *name, int resource)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur <= INT64_MAX)
        line_number(line, name, (int64_t)limit.rlim_cur);
}

static void write_said(void *data)
{
    const struct excerpt *excerpt = data;
    struct line line;
    trace_begin(&line, EVENT_SAID);
    line_number(&line, "id", excerpt->number);
    line_number(&line, "fd", excerpt->descriptor);
    line_flag(&line, "unmarked", excerpt->unmarked);
    limit_write(&line, "open_files", RLIMIT_NOFILE);
    limit_write(&line, "address_space", RLIMIT_AS);
    limit_write(&line, "locked_memory", RLIMIT_MEMLOCK);
    line_string(&line, "text", excerpt->text);
    trace_write_replaceable(&line);
}

static void write_wrote_on(void *unused)
{
    (void)unused;
    struct line line;
    trace_begin(&line, EVENT_WROTE_ON);
    trace_write_replaceable(&line);
}

static void record(void (*write)(void *data), void *data)
{
    int saved = errno;
    if (process_is_own())
        spare_stack_run(write, data);
    errno = saved;
}

static void keep(const struct excerpt *excerpt)
{
    record(write_said, (void *)excerpt);
}

static void wrote_on(void)
{
    record(write_wrote_on, NULL);
}

static void note_all(struct secrets *secrets, char *const *variables)
{
    for (; variables && *variables; variables++)
        secrets_note(secrets, *variables);
}

static bool secrets_known;

/* A program may set a secret itself, as dotenv does, or unset one that it was given. */
static const struct secrets *secrets_now(void)
{
    LARGE static struct secrets secrets;
    static uint64_t fingerprint;
    uint64_t now = environment_fingerprint();
    if (!secrets_known || now != fingerprint) {
        int saved = errno;
        char **variables = environment_now();
        secrets.count = 0;
        note_all(&secrets, environment_at_exec());
        note_all(&secrets, variables);
        pages_free(variables);
        fingerprint = now;
        secrets_known = true;
        errno = saved;
    }
    return &secrets;
}

const struct filter_output said_output = {keep, wrote_on, secrets_now};

void said_after_fork(void)
{
    secrets_known = false;
}
