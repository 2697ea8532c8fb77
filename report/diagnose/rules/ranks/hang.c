#include "report/diagnose/rules/ranks/hang.h"

#include "report/base/map.h"
#include "report/base/units.h"
#include "report/diagnose/rules/wording/peers.h"

/* Each takes away one way in which ranks reach each other. Where it is not known which library
 * they use, it is taken for NCCL. */
static const struct {
    enum rank_link link;
    bool one_host, many_hosts;
    const char *name, *value, *summary;
} link_tests[] = {
    {LINK_NCCL, false, true, "NCCL_IB_DISABLE", "1",
     "Test the link. If the job goes through without InfiniBand, that is at fault:"},
    {LINK_NCCL, true, true, "NCCL_P2P_DISABLE", "1",
     "Test the link. If the job goes through without direct copies between GPUs, those are at "
     "fault, often by the BIOS's ACS or the IOMMU:"},
    {LINK_NCCL, true, false, "NCCL_SOCKET_IFNAME", "lo",
     "Keep NCCL off the network's interfaces, since all ranks are on one host:"},
    {LINK_GLOO, true, false, "GLOO_SOCKET_IFNAME", "lo",
     "Test the link. If the job goes through on the loopback interface, Gloo had chosen one that "
     "does not work:"},
};

static const char *doing_of(const struct standing *rank)
{
    const struct stand *stand = rank->stand;
    const struct process *process = rank->peer->process;
    if (rank->gone)
        return process && process->ending.known
                   ? text_format("ended, with %s", ending_describe(&process->ending, false))
                   : "ended";
    if (rank->stretch)
        return wording_stretch(rank->stretch, true);
    if (!stand)
        return "not watched";
    const char *users = wording_users_frames(stand);
    if (rank->waits && stand->place != STAND_NATIVE)
        return text_format("%s%s%s", wording_wait(stand), users ? ", from " : "",
                           text_or(users, ""));
    struct buffer words = {0};
    buffer_add(&words, stand->stopped ? "stopped by a signal or a debugger"
                       : stand->place == STAND_NATIVE
                           ? "held in compiled code"
                           : wording_occupation(stand->activity, stand->state, stand->what));
    const struct stand_frame *innermost = stand->frames.items;
    bool own_line = innermost && !innermost->users && !stand->activity;
    if (own_line)
        buffer_format(&words, " in %s", wording_function(innermost->file, innermost->function, 0));
    if (users)
        buffer_format(&words, "%s %s",
                      own_line          ? ", from"
                      : stand->activity ? ", in"
                                        : " in",
                      users);
    return buffer_text(&words);
}

static int compare_groups(const void *a, const void *b)
{
    const struct hang_group *x = a, *y = b;
    if (x->first->waits != y->first->waits)
        return x->first->waits - y->first->waits;
    return (x->peers.count > y->peers.count) - (x->peers.count < y->peers.count);
}

static void groups_make(struct hang *hang, const peer_list *all)
{
    struct map places = {0};
    EACH (rank, hang->standstill->ranks) {
        const char *doing = doing_of(rank);
        if (rank->workers_stretch)
            doing = text_format("%s; its worker is %s", doing,
                                wording_stretch(rank->workers_stretch, false));
        struct map_entry *place = map_put(&places, text_format("%d %s", rank->waits, doing));
        if (!place->value) {
            *LIST_ADD(hang->groups) = (struct hang_group){rank, .doing = doing};
            place->value = (void *)(uintptr_t)hang->groups.count;
        }
        struct hang_group *group = &hang->groups.items[(uintptr_t)place->value - 1];
        group->first = rank->seconds > group->first->seconds ? rank : group->first;
        *LIST_ADD(group->peers) = rank->peer;
    }
    EACH (group, hang->groups)
        group->who = wording_peers(&group->peers, all);
    LIST_SORT(hang->groups, compare_groups);
}

/* The numbers below the job's size that no rank has. */
static const char *unseen_words(const peer_list *all, size_t unseen)
{
    enum { MOST_NAMED = 4096 };
    const char *counted = text_count(unseen, "more rank");
    if (unseen > MOST_NAMED || !all->count || all->items[0]->number == NOT_KNOWN)
        return counted;
    peer_list missing = {0};
    size_t next = 0;
    for (int number = 0; missing.count < unseen; number++) {
        while (next < all->count && all->items[next]->number < number)
            next++;
        if (next < all->count && all->items[next]->number == number)
            continue;
        struct peer *peer = NEW(struct peer);
        peer->number = number;
        *LIST_ADD(missing) = peer;
    }
    return wording_peers(&missing, &(peer_list){0});
}

/* A send is answered by a receive. */
static const char *collective_of(const struct stand *stand)
{
    return text_matches_any("send* recv*", text_or(stand->what, "")) ? "in a send or a receive"
                                                                     : wording_wait(stand);
}

static text_list collectives_of(const struct standstill *standstill)
{
    enum { MOST_NAMED = 4 };
    text_list names = {0};
    EACH (rank, standstill->ranks)
        if (rank->waits && rank->stand->place >= STAND_COLLECTIVE && names.count < MOST_NAMED)
            texts_add_once(&names, collective_of(rank->stand));
    return names;
}

static const char *fate_of_absent(const struct standstill *standstill, bool many)
{
    bool all_gone = true;
    EACH (rank, standstill->ranks)
        all_gone &= rank->waits || rank->gone;
    const char *has = !standstill->lasts ? "had" : many ? "have" : "has";
    if (all_gone)
        return text_format("%s ended", has);
    return standstill->lasts || standstill->progress ? text_format("%s not arrived", has)
                                                     : "never arrived";
}

static const char *headline_of(const struct hang *hang, const peer_list *all)
{
    const struct standstill *standstill = hang->standstill;
    peer_list waiting = {0}, absent = {0};
    double shortest = standstill->first->seconds;
    EACH (rank, standstill->ranks) {
        peer_list *list = rank->waits ? &waiting : &absent;
        *LIST_ADD(*list) = rank->peer;
        shortest = rank->waits && rank->seconds < shortest ? rank->seconds : shortest;
    }
    bool all_wait = hang->kind >= HANG_MISMATCH;
    const char *has = !standstill->lasts ? "" : waiting.count > 1 ? "have " : "has ";
    const char *waited =
        text_format("%swaited %s%s", has, standstill->attached ? "at least " : "",
                    units_duration(all_wait ? shortest : standstill->first->seconds));
    const char *where = wording_wait(standstill->first->stand), *who = wording_peers(&waiting, all);
    const char *everyone =
        waiting.count == 2 ? "both ranks" : text_format("all %zu ranks", waiting.count);
    text_list collectives = collectives_of(standstill);
    switch (hang->kind) {
    case HANG_ABSENT:
        return text_format("%s %s %s for %s, which %s", who, waited, where,
                           wording_peers(&absent, all),
                           fate_of_absent(standstill, absent.count > 1));
    case HANG_UNSEEN:
        return text_format("%s %s %s, and %s %s not seen here", who, waited, where,
                           text_or(hang->unseen, "the other ranks"),
                           standstill->unseen == 1 ? "is" : "are");
    case HANG_MISMATCH:
        return text_format("%s %s for each other in different collectives: %s", everyone, waited,
                           text_replace(texts_join_prose(&collectives), " in ", " ") + sizeof "in");
    case HANG_INSIDE:
        break;
    }
    return text_format("%s %s %s, and no rank is missing", everyone, waited, where);
}

static enum hang_kind kind_of(const struct standstill *standstill)
{
    if (standstill->waiting < standstill->ranks.count)
        return HANG_ABSENT;
    if (standstill->unseen || standstill->ranks.count == 1)
        return HANG_UNSEEN;
    return collectives_of(standstill).count > 1 ? HANG_MISMATCH : HANG_INSIDE;
}

/* NCCL's collectives return at once, so a rank that waits for the GPU may well be inside one. */
static bool all_may_be_inside(const struct standstill *standstill)
{
    EACH (rank, standstill->ranks)
        if (!rank->waits && !(rank->seconds > 0 && rank->stand->place == STAND_NATIVE &&
                              rank->stand->link == LINK_NCCL))
            return false;
    return !standstill->unseen && standstill->ranks.count > 1;
}

static void link_tests_add(struct hang *hang)
{
    enum rank_link link = LINK_UNKNOWN;
    bool one_host = true;
    EACH (rank, hang->standstill->ranks) {
        link = rank->stand->link > link ? rank->stand->link : link;
        one_host &= text_equal(rank->peer->host, hang->standstill->first->peer->host);
    }
    /* Neither library has its threads before the rendezvous is over, and NCCL does not connect in
     * it. */
    if (!link)
        link = hang->standstill->first->stand->place == STAND_RENDEZVOUS ? LINK_GLOO : LINK_NCCL;
    const struct process *process = hang->standstill->first->peer->process;
    for (size_t i = 0; i < COUNT(link_tests); i++)
        if (link_tests[i].link == link &&
            (one_host ? link_tests[i].one_host : link_tests[i].many_hosts) &&
            !(process &&
              text_equal(process_variable(process, link_tests[i].name), link_tests[i].value)))
            *LIST_ADD(hang->link_tests) = fix_of_step(
                link_tests[i].summary, step_set(link_tests[i].name, link_tests[i].value));
}

struct hang hang_describe(const struct standstill *standstill)
{
    peer_list all = {0};
    EACH (rank, standstill->ranks)
        *LIST_ADD(all) = rank->peer;
    struct hang hang = {standstill, .kind = kind_of(standstill)};
    hang.unseen = standstill->unseen ? unseen_words(&all, standstill->unseen) : NULL;
    groups_make(&hang, &all);
    hang.headline = headline_of(&hang, &all);
    if (all_may_be_inside(standstill))
        link_tests_add(&hang);
    return hang;
}
