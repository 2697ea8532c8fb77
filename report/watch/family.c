/* A process has a list of children for each thread, of which a framework starts hundreds. So the
 * machine's processes are listed instead, and only the new ones are looked at. */
#include "report/watch/family.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/watch/process/procfs.h"

/* A search takes at most a 300th of a core. */
enum { PAUSE_PER_COST = 300, LONGEST_PAUSE_NS = 1000000000 };

struct newcomer {
    int pid;
    struct procfs_status status;
};
typedef LIST(struct newcomer) newcomer_list;

static int compare_pids(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static pid_list pids_list(void)
{
    pid_list pids = {0};
    DIR *folder = opendir("/proc");
    if (!folder)
        return pids;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int pid = (int)strtol(entry->d_name, NULL, 10);
        if (pid > 0)
            *LIST_ADD(pids) = pid;
    }
    closedir(folder);
    if (pids.count)
        qsort(pids.items, pids.count, sizeof(int), compare_pids);
    return pids;
}

static newcomer_list newcomers_list(struct family *family)
{
    pid_list pids = pids_list();
    newcomer_list newcomers = {0};
    struct procfs_status status;
    EACH (pid, pids)
        if (!(family->pids &&
              bsearch(pid, family->pids, family->pid_count, sizeof *pid, compare_pids)) &&
            procfs_status(*pid, &status))
            *LIST_ADD(newcomers) = (struct newcomer){*pid, status};
    int *kept = pids.count ? realloc(family->pids, pids.count * sizeof *kept) : NULL;
    if (kept) {
        family->pids = memcpy(kept, pids.items, pids.count * sizeof *kept);
        family->pid_count = pids.count;
    }
    return newcomers;
}

/* The place that holds the member with this pid, or else the end of the list. */
static struct member **link_find(struct family *family, int pid)
{
    struct member **link = &family->members;
    while (*link && (*link)->pid != pid)
        link = &(*link)->next;
    return link;
}

/* Whoever adopts an orphan of the job is ourselves, or an ancestor of ours. */
static pid_list adopters_list(void)
{
    enum { DEEPEST = 64 };
    pid_list adopters = {0};
    struct procfs_status status;
    for (int pid = getpid(); adopters.count < DEEPEST && procfs_status(pid, &status);
         pid = status.ppid)
        *LIST_ADD(adopters) = pid;
    return adopters;
}

static bool is_orphan(const struct family *family, const struct newcomer *newcomer, int64_t now,
                      pid_list *adopters)
{
    if (!family->mark || newcomer->status.age_ns > now)
        return false;
    if (!adopters->count)
        *adopters = adopters_list();
    EACH (adopter, *adopters)
        if (*adopter == newcomer->status.ppid) {
            text_list variables = procfs_texts(newcomer->pid, "environ");
            return texts_have(&variables, family->mark);
        }
    return false;
}

/* What all the ranks of one job have alike, or NULL for a process that is no rank. An address means
 * the same only within one network. */
static const char *group_of(int pid)
{
    static const char *const shared[] = {
        "MASTER_ADDR=", "MASTER_PORT=", "WORLD_SIZE=", "TORCHELASTIC_RUN_ID=", "SLURM_JOB_ID="};
    text_list variables = procfs_texts(pid, "environ"), group = {0};
    bool ranked = false, meets = false;
    EACH (variable, variables) {
        ranked |= text_starts(*variable, "RANK=");
        meets |= text_starts(*variable, "MASTER_PORT=");
        for (size_t i = 0; i < COUNT(shared); i++)
            texts_add_once(&group, text_starts(*variable, shared[i]) ? *variable : NULL);
    }
    texts_sort(&group);
    texts_add(&group, text_or(procfs_link(pid, "ns/net"), ""));
    return ranked && meets ? texts_join(&group, "\n") : NULL;
}

/* Whoever attaches to one rank of a job that hangs needs to see the others. Only the same user's
 * processes of the same program are asked, since reading the variables of a process that hangs may
 * hang too. */
static bool is_fellow_rank(const struct family *family, const struct newcomer *newcomer,
                           const char *group)
{
    int pid = newcomer->pid;
    return group && procfs_user(pid) == procfs_user(family->root) &&
           text_equal(procfs_link(pid, "exe"), procfs_link(family->root, "exe")) &&
           text_equal(group_of(pid), group);
}

static bool member_add(struct family *family, const struct newcomer *newcomer, int64_t now)
{
    struct member **end = link_find(family, newcomer->pid);
    if (*end || !(*end = calloc(1, sizeof **end)))
        return false;
    int64_t born = now - newcomer->status.age_ns;
    (*end)->pid = newcomer->pid;
    (*end)->ppid = newcomer->status.ppid;
    (*end)->parent = *link_find(family, newcomer->status.ppid);
    (*end)->born = born < 0 ? 0 : born < now ? born : now;
    return true;
}

/* Pids start again from the lowest, so a child may be listed before its parent. */
static void newcomers_add(struct family *family, const newcomer_list *newcomers, int64_t now)
{
    pid_list adopters = {0};
    EACH (newcomer, *newcomers)
        if (newcomer->pid == family->root || is_orphan(family, newcomer, now, &adopters))
            member_add(family, newcomer, now);
    const char *group = family->mark || !newcomers->count ? NULL : group_of(family->root);
    EACH (newcomer, *newcomers)
        if (is_fellow_rank(family, newcomer, group))
            member_add(family, newcomer, now);
    for (bool added = true; added;) {
        added = false;
        EACH (newcomer, *newcomers)
            if (newcomer->pid != getpid() && *link_find(family, newcomer->status.ppid))
                added |= member_add(family, newcomer, now);
    }
}

void family_search(struct family *family, int64_t now)
{
    if (now < family->next_search)
        return;
    const char *last_field = strrchr(text_or(disk_read("/proc/loadavg"), ""), ' ');
    long newest_pid = last_field ? strtol(last_field, NULL, 10) : 0;
    if (newest_pid && newest_pid == family->newest_pid &&
        now - family->searched_at < LONGEST_PAUSE_NS)
        return;
    int64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    bool first = !family->pids;
    newcomer_list newcomers = newcomers_list(family);
    newcomers_add(family, &newcomers, now);
    family->newest_pid = newest_pid;
    family->searched_at = now;
    if (!first)
        family->next_search = now + (clock_ns(CLOCK_THREAD_CPUTIME_ID) - before) * PAUSE_PER_COST;
}

void family_remove(struct family *family, struct member **link)
{
    struct member *member = *link;
    *link = member->next;
    for (struct member *other = family->members; other; other = other->next)
        other->parent = other->parent == member ? member->parent : other->parent;
    image_release(&member->image);
    free(member);
}

void family_release(struct family *family)
{
    while (family->members)
        family_remove(family, &family->members);
    free(family->pids);
}
