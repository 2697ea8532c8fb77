#include "report/watch/ranks/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/knowledge/peer_calls.h"
#include "report/watch/process/procfs.h"
#include "tracer/format/variables.h"

static const char *const size_variables[] = {
    "WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_NTASKS", NULL};

static const char *value_of(const text_list *variables, const char *name)
{
    size_t length = strlen(name);
    EACH (variable, *variables)
        if (text_starts(*variable, name) && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

/* That of the first of the names that is set, or -1. */
static int number_of(const text_list *variables, const char *const *names)
{
    enum { MOST_DIGITS = 9 };
    for (; *names; names++) {
        const char *value = value_of(variables, *names);
        if (value && *value && !value[strspn(value, "0123456789")] && strlen(value) <= MOST_DIGITS)
            return (int)strtol(value, NULL, 10);
    }
    return -1;
}

/* A job on GPUs often has a group on Gloo too. */
static enum rank_link link_of(int pid)
{
    enum rank_link link = LINK_UNKNOWN;
    text_list threads = disk_list(text_format("/proc/%d/task", pid));
    EACH (thread, threads) {
        struct buffer name = procfs_read(pid, text_format("task/%s/comm", *thread));
        if (text_matches_any(NCCL_THREADS, buffer_text(&name)))
            return LINK_NCCL;
        link = text_matches_any(GLOO_THREADS, buffer_text(&name)) ? LINK_GLOO : link;
    }
    return link;
}

void identity_refresh(struct member *member)
{
    struct rank_identity *identity = &member->stand.identity;
    text_list variables = image_variables(&member->image, member->pid);
    if (!variables.count)
        variables = procfs_texts(member->pid, "environ");
    int rank = number_of(&variables, rank_variables), size = number_of(&variables, size_variables);
    const char *host = value_of(&variables, "MASTER_ADDR"),
               *port = value_of(&variables, "MASTER_PORT");
    const struct member *parent = member->parent;
    const struct rank_identity *above =
        parent && parent->image.is_python ? &parent->stand.identity : NULL;

    identity->variable = rank + 1;
    identity->numbered = rank >= 0 && (!above || above->variable != identity->variable);
    identity->world_size = size > 0 ? size : 0;
    identity->link = link_of(member->pid);
    snprintf(identity->master, sizeof identity->master, "%s",
             host && port ? text_format("%s:%s", host, port) : "");
}

static bool has_joined(const struct member *member)
{
    return member->stand.joined || member->stand.identity.link;
}

bool identity_is_distributed(const struct member *member)
{
    const struct rank_identity *identity = &member->stand.identity;
    return has_joined(member) || (identity->numbered && identity->world_size != 1);
}

static bool launches_ranks(const struct member *member, const struct member *job)
{
    for (const struct member *other = job; other; other = other->next)
        for (const struct member *above = other->parent; above; above = above->parent)
            if (above == member && identity_is_distributed(other))
                return true;
    return false;
}

/* Workers that a program numbers by itself are known by a sibling that has joined the group. */
static bool is_like_a_rank(const struct member *member, const struct member *job)
{
    text_list arguments = procfs_texts(member->pid, "cmdline");
    const char *command = texts_join(&arguments, " ");
    if (!member->parent || text_has(command, "resource_tracker"))
        return false;
    for (const struct member *other = job; other; other = other->next) {
        if (other->parent != member->parent || !has_joined(other))
            continue;
        text_list others = procfs_texts(other->pid, "cmdline");
        return text_has(command, "--multiprocessing-fork") ||
               text_equal(command, texts_join(&others, " "));
    }
    return false;
}

/* Under Lightning rank 0 starts the others, whereas torchrun only waits for other hosts. */
bool identity_is_rank(const struct member *member, const struct member *job)
{
    if (!member->image.is_python)
        return false;
    if (member->stand.identity.link || member->span.doing.activity == ACTIVITY_PEERS)
        return true;
    return !launches_ranks(member, job) &&
           (identity_is_distributed(member) || is_like_a_rank(member, job));
}
