/* What report/watch/sources/ remembers of one process. A zeroed one knows nothing. */
#ifndef REPORT_WATCH_PROCESS_SOURCE_WATCH_H
#define REPORT_WATCH_PROCESS_SOURCE_WATCH_H

#include "report/watch/process/doing.h"

enum { SOCKETS_KEPT = 32, MAPPINGS_KEPT = 256, LONGEST_HOST = 288 };

enum socket_end {
    END_UNKNOWN,
    END_LOCAL,   /* a Unix socket, or a connection to another process of the job */
    END_SERVING, /* it listens, or was accepted */
    END_HOST,
};

struct known_socket {
    uint64_t inode;
    enum socket_end end;
    bool connects, named;
    int port, looks;
    int64_t look_again_at;   /* or 0 */
    char host[LONGEST_HOST]; /* its address, until its name is found */
};

/* How much of each mapped file was in memory at the last look. */
struct mapping_watch {
    int64_t looked_at, next_look, library_bytes;
    struct {
        uint64_t hash;
        int64_t bytes;
    } files[MAPPINGS_KEPT];
    char chosen[LONGEST_SUBJECT];
    int64_t chosen_size;
    int64_t waited_ns;       /* for pages of data since the last look */
    int64_t grown, grown_ns; /* the bytes that came in such waits, which no source has yet */
    bool chosen_is_mapped;
};

/* The host or file that the process is busy with. Times are those of the watch. */
struct open_source {
    char what[LONGEST_SUBJECT]; /* empty for none */
    bool is_host, is_hub, connects, mapped, waits;
    bool awaited; /* something showed that the job wanted an answer */
    enum hub_copy hub_copy;
    int tid;
    int64_t waited_ns, counted_ns; /* since `from`, up to `seen_at` */
    int64_t from, seen_at, size;
    int64_t counter, bytes;            /* the kernel's count at the last look, and our sum */
    int64_t wakes, woke_at, silent_ns; /* of the thread */
    int64_t next_look;
    char saved_to[LONGEST_SUBJECT];
};

struct source_watch {
    struct known_socket sockets[SOCKETS_KEPT];
    size_t next_socket;
    struct mapping_watch mappings;
    struct open_source open;
    size_t records;
    int64_t next_naming;
    uint64_t blob; /* a hash of the last file that was read from the Hub's cache, */
    char blob_name[LONGEST_SUBJECT]; /* and the link by which the program knows it */
};

#endif
