#include "report/watch/sources/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/knowledge/peer_calls.h"
#include "report/knowledge/phases.h"
#include "report/watch/process/procfs.h"
#include "report/watch/sources/files.h"
#include "report/watch/sources/hosts.h"
#include "report/watch/sources/places.h"
#include "report/watch/sources/sockets.h"

/* A program works on each piece that it has read, so a source outlasts a short gap. */
enum { LONGEST_GAP_NS = 500000000, LOOK_PAUSE_NS = 250000000 };

/* A data set has millions of files. After the first few, only a long wait gets a record. */
enum { FIRST_RECORDS = 16, SHORTEST_RECORD_NS = 100000000, RECORD_PART = 16 };
static const int64_t record_pause_ns = 2000000000;

static int64_t labelled_number(const struct buffer *text, const char *label)
{
    return strtoll(text_or(text_between(text->bytes, label, "\n"), "0"), NULL, 10);
}

/* What a socket delivers is in no count of a process's, but what is saved of it is. */
static void bytes_count(struct member *member, int64_t waited_ns)
{
    struct open_source *open = &member->sources.open;
    struct mapping_watch *mappings = &member->sources.mappings;
    if (open->mapped) {
        mappings->waited_ns += waited_ns;
        file_being_read_find(member, false, member->read_at);
        open->bytes += mappings->grown;
        open->counted_ns += mappings->grown_ns;
        mappings->grown = mappings->grown_ns = 0;
        return;
    }
    struct buffer counts = procfs_read(member->pid, "io");
    int64_t counter = labelled_number(&counts, open->is_host ? "wchar:" : "rchar:");
    open->bytes += open->counter && counter > open->counter ? counter - open->counter : 0;
    open->counted_ns += waited_ns;
    open->counter = counter;
}

/* A thread that has not been switched out again has had nothing to read. */
static void silence_measure(struct member *member, int tid, int64_t now)
{
    struct open_source *open = &member->sources.open;
    struct buffer status = procfs_read(member->pid, text_format("task/%d/status", tid));
    int64_t wakes = labelled_number(&status, "\nvoluntary_ctxt_switches:");
    bool same = wakes && wakes == open->wakes && tid == open->tid;
    int64_t silent_ns = open->woke_at ? (same ? now : member->known_until) - open->woke_at : 0;
    open->silent_ns = silent_ns > open->silent_ns ? silent_ns : open->silent_ns;
    open->woke_at = !wakes ? 0 : same ? open->woke_at : now;
    open->wakes = wakes;
    open->tid = tid;
}

static void record_write(struct span_log *log, struct member *member, int64_t now)
{
    struct open_source *open = &member->sources.open;
    struct watched_source source = {open->what,
                                    open->is_host,
                                    open->waited_ns,
                                    .bytes = open->is_host && !*open->saved_to ? 0 : open->bytes,
                                    .counted_ns = open->counted_ns,
                                    .size = open->size,
                                    .mapped = open->mapped,
                                    .is_hub = open->is_hub,
                                    .hub_copy = open->hub_copy,
                                    .connects = open->connects,
                                    .may_idle = open->is_host && !open->awaited,
                                    .silent_ns = open->silent_ns,
                                    .saved_to = *open->saved_to ? open->saved_to : NULL};
    open->from = now;
    open->waited_ns = open->counted_ns = open->bytes = 0;
    if ((!source.ns && !source.bytes) || (member->sources.records >= FIRST_RECORDS &&
                                          source.ns < span_log_coarsen(log, SHORTEST_RECORD_NS)))
        return;
    member->sources.records++;
    source_place(&source, member);
    span_log_record(log, member, EVENT_SOURCE, now, schema_save(&watched_source_schema, &source),
                    &(uint64_t){0});
}

/* The last sample waited for the source, and that held `until` then. */
static void wait_add(struct member *member, int64_t until, int64_t now)
{
    struct open_source *open = &member->sources.open;
    int64_t waited_ns = until > open->seen_at ? until - open->seen_at : 0;
    bytes_count(member, waited_ns);
    open->waited_ns += waited_ns;
    open->seen_at = until;
    open->waits = false;
    if (open->is_host)
        silence_measure(member, open->tid, now);
}

void sources_close(struct span_log *log, struct member *member, int64_t end)
{
    struct open_source *open = &member->sources.open;
    if (!*open->what)
        return;
    if (open->waits)
        wait_add(member, end, end);
    record_write(log, member, end);
    *open = (struct open_source){0};
}

/* Brings the present source up to this sample, which is about `what`, or about none. */
static struct open_source *source_follow(const struct look *look, const char *what, bool is_host,
                                         bool mapped)
{
    struct member *member = look->member;
    struct open_source *open = &member->sources.open;
    int64_t change = span_log_change_time(member, look->now);
    if (open->waits)
        wait_add(member, change, look->now);
    /* A file that is first read and then mapped has its bytes counted in another way from there. */
    if (what ? !text_equal(what, open->what) || mapped != open->mapped
             : look->now - open->seen_at > LONGEST_GAP_NS)
        sources_close(look->log, member, change);
    if (!what)
        return NULL;
    if (!*open->what) {
        *open = (struct open_source){.is_host = is_host, .mapped = mapped, .from = change};
        snprintf(open->what, sizeof open->what, "%s", what);
        bytes_count(member, 0);
    }
    open->waits = true;
    open->seen_at = change;
    if (look->now - open->from >=
        span_log_coarsen(look->log, record_pause_ns + open->from / RECORD_PART))
        record_write(look->log, member, look->now);
    return open;
}

/* A server's loop waits for requests, and only keeps an eye on its idle connections to hosts. */
struct known_socket *sources_socket_of(const struct look *look, struct thread_wait *wait)
{
    const uint64_t *to_host = NULL;
    bool serves = false;
    EACH (inode, wait->sockets) {
        enum socket_end end = socket_know(look->member, look->job, *inode)->end;
        to_host = !to_host && end == END_HOST ? inode : to_host;
        serves |= end == END_SERVING;
    }
    if (to_host && !serves)
        return socket_know(look->member, look->job, *to_host);
    if (wait->state == THREAD_SOCKET)
        wait->state = serves || wait->in_event_loop ? THREAD_WAITING : THREAD_PROCESS;
    return NULL;
}

static void subject_set(struct doing *doing, enum activity activity, const char *what)
{
    doing->activity = activity;
    if (what != doing->what)
        snprintf(doing->what, sizeof doing->what, "%s", what);
}

/* Nothing has come yet that could be saved, so a file that grows then holds the job's own results.
 * A client of an API spends its time so. */
static bool awaits_reply(const python_stack *stack)
{
    for (size_t i = 0; stack && i < stack->count; i++)
        if (function_awaits_reply(stack->items[i].file, stack->items[i].function))
            return true;
    return false;
}

/* An event loop or a background thread also sits on connections on which nothing is due. */
static bool wants_answer(const struct look *look, const struct thread_wait *wait,
                         const struct known_socket *socket, const python_stack *stack)
{
    return !socket || socket->port == DNS_PORT || awaits_reply(stack) ||
           (wait->tid == look->member->pid && !wait->in_event_loop);
}

static void host_judge(const struct look *look, struct doing *doing, const struct thread_wait *wait,
                       struct known_socket *socket, const python_stack *stack)
{
    struct member *member = look->member;
    const struct open_source *last = &member->sources.open;
    bool by_client = doing->activity == ACTIVITY_NETWORK;
    bool is_hub = by_client && text_equal(doing->what, PHASE_HUB);
    bool goes_on = *last->what && last->is_host && last->is_hub == is_hub;
    struct request request = {0};
    if (socket ? !socket->named : !goes_on)
        request = request_find(member, stack, socket, look->now);
    subject_set(doing, ACTIVITY_NETWORK,
                socket ? socket->host : text_or(request.host, goes_on ? last->what : doing->what));

    struct open_source *open = source_follow(look, *doing->what ? doing->what : NULL, true, false);
    if (!open)
        return;
    if (!open->tid || open->tid != wait->tid)
        silence_measure(member, wait->tid, look->now);
    open->awaited |= by_client || wants_answer(look, wait, socket, stack);
    open->is_hub |= is_hub;
    open->connects = socket ? socket->connects && (open->connects || !goes_on) : open->connects;
    enum hub_copy copy =
        is_hub && request.path ? hub_copy_find(member, request.path) : COPY_UNKNOWN;
    open->hub_copy = copy > open->hub_copy ? copy : open->hub_copy;
    if (look->now >= open->next_look) {
        const char *written =
            !is_hub && awaits_reply(stack) ? NULL : file_being_written(member->pid);
        if (written)
            snprintf(open->saved_to, sizeof open->saved_to, "%s", written);
        open->next_look = look->now + LOOK_PAUSE_NS + (look->now - open->from) / 4;
    }
}

/* The pages that an import waits for are those of libraries. */
static void file_judge(const struct look *look, struct doing *doing, const struct thread_wait *wait)
{
    const struct mapping_watch *mappings = &look->member->sources.mappings;
    const struct open_source *last = &look->member->sources.open;
    bool loads = doing->activity == ACTIVITY_READ, mapped = false;
    const char *file = NULL;
    int64_t size = 0;
    if (file_is_data(wait->file)) {
        file = wait->file;
        size = file_size_of(look->member->pid, wait->descriptor);
    } else if (loads && !wait->faults && *last->what && !last->is_host && !last->mapped) {
        file = last->what;
        size = last->size;
    } else if (loads || (wait->faults && doing->activity != ACTIVITY_IMPORT)) {
        file_being_read_find(look->member, loads, look->now);
        file = *mappings->chosen ? mappings->chosen : NULL;
        size = mappings->chosen_size;
        mapped = mappings->chosen_is_mapped;
    }
    /* Following the source may look at the mappings again, and so change their choice. */
    file = file ? text_copy(file_usual_name(look->member, file)) : NULL;
    struct open_source *open = source_follow(look, file, false, mapped);
    if (open) {
        subject_set(doing, ACTIVITY_READ, file);
        open->size = size;
    }
}

void sources_judge(const struct look *look, struct doing *doing, struct thread_wait *wait,
                   const python_stack *stack)
{
    bool has_sockets = wait->sockets.count > 0;
    struct known_socket *socket = sources_socket_of(look, wait);
    doing->state = wait->state;
    if (doing->activity == ACTIVITY_NETWORK && has_sockets && wait->state == THREAD_PROCESS)
        subject_set(doing, ACTIVITY_OTHER, "");

    if (doing->activity == ACTIVITY_PEERS || doing->activity > ACTIVITY_NETWORK)
        source_follow(look, NULL, false, false);
    else if (socket || doing->activity == ACTIVITY_NETWORK)
        host_judge(look, doing, wait, socket, stack);
    else
        file_judge(look, doing, wait);
}
