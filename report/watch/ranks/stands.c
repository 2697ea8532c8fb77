#include "report/watch/ranks/stands.h"

#include <stdlib.h>

#include "report/knowledge/phases.h"
#include "report/watch/process/procfs.h"
#include "report/watch/ranks/identity.h"
#include "report/watch/ranks/place.h"

static const int64_t second = 1000000000;

/* A stand is noted after this many seconds. That grows with each eight stands of a process, so that
 * a job with a slow step does not fill the trace. */
enum { IN_COLLECTIVE_SECONDS = 1, ELSEWHERE_SECONDS = 3, STANDS_PER_STEP = 8, LATEST_SECONDS = 60 };

/* While a stand lasts, a line says so after each eighth of its length, and the ranks that move are
 * looked at again whenever that has doubled. */
enum { CONFIRMING_PART = 8 };

static int64_t counter_read(int pid, const char *file, const char *label)
{
    return strtoll(text_or(text_between(procfs_read(pid, file).bytes, label, "\n"), ""), NULL, 10);
}

/* A rank that spends nearly all its time in a collective looks the same at every sample. But then
 * its thread wakes and it sends. One that hangs may poll, or log from another thread, but seldom
 * does both. */
static bool has_exchanged(struct stand_watch *watch, int pid)
{
    int64_t wakeups = counter_read(pid, "status", "\nvoluntary_ctxt_switches:");
    int64_t written = counter_read(pid, "io", "\nwchar:");
    bool exchanged = watch->wakeups && wakeups != watch->wakeups && written != watch->written;
    watch->wakeups = wakeups;
    watch->written = written;
    return exchanged;
}

/* A rendezvous polls and logs, and is never a loop of the job's. */
static int64_t last_move(struct member *member, int64_t now)
{
    struct stand_watch *watch = &member->stand;
    const struct doing *doing = &member->span.doing;
    if (doing->activity == ACTIVITY_PEERS && text_equal(doing->what, PHASE_RENDEZVOUS))
        return member->span.start;
    if (member->image.moved_at > watch->since) {
        watch->wakeups = 0;
        watch->counted_at = member->image.moved_at;
        return member->image.moved_at;
    }
    if (now - watch->counted_at < second / (watch->noted ? 1 : 4) ||
        (watch->identity.known && !identity_is_distributed(member)))
        return watch->since;
    watch->counted_at = now;
    return has_exchanged(watch, member->pid) ? now : watch->since;
}

static void stand_confirm(struct span_log *log, struct member *member, int64_t now,
                          enum stand_end end)
{
    struct line line;
    line_begin(&line, EVENT_STAND_ON, member->pid, member->pid, now);
    line_string(&line, "outcome", stand_end_names[end]);
    span_log_write(log, &line);
    member->stand.confirmed_at = now;
    member->stand.noted = end == STAND_GOES_ON;
}

static void stand_note(struct span_log *log, struct member *member, int64_t now)
{
    struct stand_watch *watch = &member->stand;
    if (watch->noted) {
        stand_confirm(log, member, now, STAND_GOES_ON);
        return;
    }
    struct stand stand = place_read(member, now);
    stand.moving = now - watch->since < second || !member->image.cache;
    stand.from = stand.moving ? now : watch->since;
    span_log_record(log, member, EVENT_STAND, now, schema_save(&stand_schema, &stand),
                    &(uint64_t){0});
    watch->is_rank = true;
    watch->noted = !stand.moving;
    watch->stands += watch->noted;
    watch->confirmed_at = now;
}

/* A rank may have dozens of workers that load its data, and each look takes milliseconds. */
static bool is_settled(const struct member *member)
{
    const struct stand_watch *watch = &member->stand;
    if (watch->identity.link == LINK_NCCL)
        return true;
    return watch->bystander && member->parent && member->parent->stand.identity.link;
}

static void identities_refresh(struct member *job)
{
    for (struct member *member = job; member; member = member->next)
        if (member->image.is_python && !is_settled(member)) {
            identity_refresh(member);
            member->stand.identity.known = true;
        }
}

static void roll_call(struct span_log *log, struct member *job, int64_t now)
{
    identities_refresh(job);
    for (struct member *member = job; member; member = member->next) {
        member->stand.bystander = !identity_is_rank(member, job);
        member->stand.next_call = now + (now - member->stand.since);
        if (!member->stand.bystander)
            stand_note(log, member, now);
    }
}

static bool wants_roll_call(const struct member *member, int64_t now)
{
    const struct stand_watch *watch = &member->stand;
    bool in_collective = member->span.doing.activity == ACTIVITY_PEERS;
    if (watch->noted)
        return now >= watch->next_call;
    if (watch->bystander && !in_collective)
        return false;
    int64_t patience = (in_collective ? IN_COLLECTIVE_SECONDS : ELSEWHERE_SECONDS) *
                       (1 + watch->stands / STANDS_PER_STEP);
    return now - watch->since >= (patience < LATEST_SECONDS ? patience : LATEST_SECONDS) * second;
}

static void member_follow(struct span_log *log, struct member *member, int64_t now)
{
    struct stand_watch *watch = &member->stand;
    if (member->span.doing.activity == ACTIVITY_PEERS) {
        watch->joined = true;
        watch->bystander = false;
    }
    int64_t since = last_move(member, now), unconfirmed = now - watch->confirmed_at;
    if (watch->noted && since > watch->since)
        stand_confirm(log, member, since, STAND_MOVED);
    else if (watch->noted && unconfirmed >= second &&
             unconfirmed >= (now - since) / CONFIRMING_PART)
        stand_confirm(log, member, now, STAND_GOES_ON);
    watch->since = since;
}

void stands_follow(struct span_log *log, struct member *job, int64_t now)
{
    bool wanted = false;
    for (struct member *member = job; member; member = member->next)
        if (member->image.cache) {
            member_follow(log, member, now);
            wanted |= wants_roll_call(member, now);
        }
    if (wanted)
        roll_call(log, job, now);
}

void stands_leave(struct span_log *log, struct member *member, int64_t now)
{
    if (member->stand.is_rank)
        stand_confirm(log, member, now, STAND_GONE);
}

void stands_close(struct span_log *log, struct member *job, int64_t now, bool attached)
{
    if (attached)
        roll_call(log, job, now);
    for (struct member *member = job; member && !attached; member = member->next)
        if (member->stand.noted)
            stand_confirm(log, member, now, STAND_GOES_ON);
}
