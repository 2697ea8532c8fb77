#include "report/watch/sources/sockets.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/watch/process/procfs.h"

enum { OWN_COLUMN = 1, FAR_COLUMN = 2, STATE_COLUMN = 3, INODE_COLUMN = 9, WORD_DIGITS = 8 };
enum { MOST_LOOKS = 4, LOOK_PAUSE_NS = 200000000 };

/* An address is in the tables' own form: words of hexadecimal digits. */
struct socket_row {
    const char *own, *far;
    int own_port, far_port, state;
    uint64_t inode;
};
typedef LIST(struct socket_row) socket_table;

static const char *endpoint_split(const char *column, int *port)
{
    size_t length = strcspn(column, ":");
    *port = column[length] ? (int)strtol(column + length + 1, NULL, 16) : 0;
    return text_slice(column, length);
}

static void table_add(socket_table *table, int pid, const char *file)
{
    text_list lines = texts_split(procfs_read(pid, file).bytes, "\n");
    EACH (line, lines) {
        text_list columns = texts_split(*line, " ");
        if (columns.count <= INODE_COLUMN)
            continue;
        struct socket_row *row = LIST_ADD(*table);
        row->own = endpoint_split(columns.items[OWN_COLUMN], &row->own_port);
        row->far = endpoint_split(columns.items[FAR_COLUMN], &row->far_port);
        row->state = (int)strtol(columns.items[STATE_COLUMN], NULL, 16);
        row->inode = strtoull(columns.items[INODE_COLUMN], NULL, 10);
    }
}

static const struct socket_row *row_find(const socket_table *table, uint64_t inode)
{
    EACH (row, *table)
        if (row->inode == inode)
            return row;
    return NULL;
}

static const struct socket_row *listener_find(const socket_table *table, int port)
{
    EACH (row, *table)
        if (row->state == TCP_LISTEN && row->own_port == port)
            return row;
    return NULL;
}

static const char *address_text(const char *digits)
{
    struct in6_addr address = {0};
    size_t words = strlen(digits) / WORD_DIGITS;
    for (size_t i = 0; i < words && i < COUNT(address.s6_addr32); i++)
        address.s6_addr32[i] =
            (uint32_t)strtoul(text_slice(digits + i * WORD_DIGITS, WORD_DIGITS), NULL, 16);
    char text[INET6_ADDRSTRLEN];
    if (words == 1 || IN6_IS_ADDR_V4MAPPED(&address))
        return text_copy(
            inet_ntop(AF_INET, &address.s6_addr32[words == 1 ? 0 : 3], text, sizeof text));
    return text_format("[%s]", inet_ntop(AF_INET6, &address, text, sizeof text));
}

static bool holds_socket(int pid, uint64_t inode)
{
    const char *wanted = text_format("socket:[%llu]", (unsigned long long)inode);
    text_list descriptors = disk_list(text_format("/proc/%d/fd", pid));
    EACH (descriptor, descriptors)
        if (text_equal(procfs_link(pid, text_format("fd/%s", *descriptor)), wanted))
            return true;
    return false;
}

static bool is_here(const struct socket_row *row)
{
    return text_equal(row->own, row->far) || text_starts(address_text(row->far), "127.");
}

static bool leads_into_job(const socket_table *table, const struct socket_row *row,
                           const struct member *member, const struct member *job)
{
    const struct socket_row *listener = is_here(row) ? listener_find(table, row->far_port) : NULL;
    if (!listener)
        return false;
    for (; job; job = job->next)
        if (job != member && holds_socket(job->pid, listener->inode))
            return true;
    return false;
}

static void socket_look(struct known_socket *socket, const struct member *member,
                        const struct member *job)
{
    socket_table streams = {0}, datagrams = {0};
    table_add(&streams, member->pid, "net/tcp");
    table_add(&streams, member->pid, "net/tcp6");
    const struct socket_row *row = row_find(&streams, socket->inode);
    if (row) {
        socket->end = listener_find(&streams, row->own_port)       ? END_SERVING
                      : leads_into_job(&streams, row, member, job) ? END_LOCAL
                                                                   : END_HOST;
    } else {
        table_add(&datagrams, member->pid, "net/udp");
        table_add(&datagrams, member->pid, "net/udp6");
        row = row_find(&datagrams, socket->inode);
        socket->end = !row ? END_LOCAL : row->far_port ? END_HOST : END_SERVING;
    }
    bool first = !socket->looks++;
    /* The watcher may not yet have found a server that the job has only just started. */
    socket->look_again_at = socket->end == END_HOST && is_here(row) && socket->looks < MOST_LOOKS
                                ? member->read_at + (int64_t)socket->looks * LOOK_PAUSE_NS
                                : 0;
    if (socket->end != END_HOST || !first)
        return;
    socket->connects = row->state == TCP_SYN_SENT;
    socket->port = row->far_port;
    socket->named = row->far_port == DNS_PORT;
    snprintf(socket->host, sizeof socket->host, "%s:%d", address_text(row->far), row->far_port);
}

struct known_socket *socket_know(struct member *member, const struct member *job, uint64_t inode)
{
    struct source_watch *watch = &member->sources;
    for (size_t i = 0; i < SOCKETS_KEPT; i++)
        if (watch->sockets[i].inode == inode) {
            struct known_socket *known = &watch->sockets[i];
            if (known->look_again_at && member->read_at >= known->look_again_at)
                socket_look(known, member, job);
            return known;
        }
    struct known_socket *socket = &watch->sockets[watch->next_socket++ % SOCKETS_KEPT];
    *socket = (struct known_socket){.inode = inode};
    socket_look(socket, member, job);
    return socket;
}
