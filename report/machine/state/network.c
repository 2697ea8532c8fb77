/* Nothing here sends a packet, or looks a name up. */
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/machine/state/processes.h"
#include "report/machine/state/survey.h"

/* The columns of /proc/net/tcp. */
enum { ADDRESS_COLUMN = 1, STATE_COLUMN = 3, INODE_COLUMN = 9 };
enum { PORTS = 65536, FIRST_OPEN_PORT = 1024, USUAL_PORT = 29500 };

static const char listening[] = "0A";

/* NCCL reads these, where the environment does not have the variable. */
static void nccl_file_read(struct host_state *state, const char *file)
{
    text_list lines = texts_split(disk_read(file), "\r\n");
    EACH (line, lines)
        if (text_starts(*line, "NCCL_") && strchr(*line, '='))
            texts_add(&state->nccl_settings, *line);
}

void state_survey_network(struct host_state *state, const char *home)
{
    text_list lines = texts_split(disk_read("/proc/net/dev"), "\n");
    EACH (line, lines)
        if (strchr(*line, ':'))
            texts_add(&state->interfaces, text_trim(text_slice(*line, strcspn(*line, ":"))));
    if (home)
        nccl_file_read(state, path_join(home, ".nccl.conf"));
    nccl_file_read(state, "/etc/nccl.conf");
}

/* Marks each port that is in use, and gives the inode of the socket that listens on `port`. */
static const char *sockets_read(const char *table, int port, bool *used)
{
    const char *inode = NULL;
    text_list lines = texts_split(disk_read(table), "\n");
    EACH (line, lines) {
        text_list columns = texts_split(*line, " ");
        const char *colon =
            columns.count > INODE_COLUMN ? strchr(columns.items[ADDRESS_COLUMN], ':') : NULL;
        if (!colon)
            continue;
        int own = (int)(strtoul(colon + 1, NULL, 16) % PORTS);
        used[own] = true;
        if (own == port && text_equal(columns.items[STATE_COLUMN], listening))
            inode = columns.items[INODE_COLUMN];
    }
    return inode;
}

struct port_use port_survey(int number, int64_t failed_us)
{
    bool *used = memory_alloc(PORTS * sizeof *used);
    const char *inode = sockets_read("/proc/net/tcp", number, used);
    inode = text_or(sockets_read("/proc/net/tcp6", number, used), inode);
    struct port_use port = {.number = number, .taken = inode != NULL};
    int pid = inode ? process_with_socket(inode) : 0;
    if (pid && !occupant_describe(&port.occupant, pid, failed_us))
        port = (struct port_use){.number = number};
    for (int spare = number < FIRST_OPEN_PORT ? USUAL_PORT : number + 1;
         !port.spare && spare < PORTS; spare++)
        port.spare = used[spare] ? 0 : spare;
    memory_free(used);
    return port;
}
