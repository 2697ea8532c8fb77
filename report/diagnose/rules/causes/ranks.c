/* Ports, addresses and interfaces. */
#include <string.h>

#include "report/base/version.h"
#include "report/diagnose/rules/causes/inquiry.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/releases.h"
#include "tracer/gpu/catalog.h"

enum { FIRST_OPEN_PORT = 1024 };

static void spare_port_advise(struct finding *draft, const struct inquiry *inquiry)
{
    const struct port_use *port = &inquiry->state->port;
    const struct process *leader = trace_leader(inquiry->exam->trace);
    const char *spare = text_format("%d", (int)port->spare), *job = texts_join(&leader->argv, " ");
    const char *set = process_variable(leader, "MASTER_PORT");
    if (!port->spare)
        return;
    if (text_has(job, "torchrun") || text_has(job, "torch.distributed.")) {
        finding_advise(draft, text_format("Give torchrun a port that is free: --master-port=%s, or "
                                          "that port in --rdzv-endpoint.",
                                          spare));
    } else if (text_equal(set, text_format("%d", (int)port->number))) {
        finding_advise_step(draft, "Use a port that is free:", step_set("MASTER_PORT", spare));
    } else {
        finding_advise(draft, text_format("Give the program another port; %s is free.", spare));
    }
}

static enum proof port_held(const struct inquiry *inquiry, struct finding *draft)
{
    const struct port_use *port = &inquiry->state->port;
    const struct occupant *occupant = &port->occupant;
    if (!port->taken) {
        if (port->number)
            finding_say(draft, "", "Port %d has been let go since, so the job may start now.",
                        (int)port->number);
        return PROOF_NONE;
    }
    if (port->guessed) {
        draft->basis = BASIS_INFERRED;
        finding_say(draft, "",
                    "The message names no port. This is the one that the job would use.");
    }
    spare_port_advise(draft, inquiry);
    if (occupant->program && !occupant->other_user)
        finding_advise(draft, text_format("If process %d is left from an earlier run, end it.",
                                          (int)occupant->pid));
    return proved(draft, "port %d is taken by %s", (int)port->number,
                  occupant->pid ? wording_occupant(occupant)
                                : "a process of another user or another container");
}

static enum proof port_twice(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    bool alone = inquiry_knows_variables(inquiry) && inquiry->exam->trace->processes.count == 1;
    return alone ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof port_privileged(const struct inquiry *inquiry, struct finding *draft)
{
    int port = message_port(inquiry->message);
    if (!port || port >= FIRST_OPEN_PORT || !strcasestr(inquiry->message, "permission denied"))
        return PROOF_NONE;
    return proved(draft, "port %d is below 1024, and only root may listen on it", port);
}

static void world_say(struct finding *draft, const struct inquiry *inquiry)
{
    static const char *const names[] = {"MASTER_ADDR", "MASTER_PORT", "WORLD_SIZE"};
    text_list settings = {0};
    for (size_t i = 0; i < COUNT(names); i++)
        if (inquiry_variable(inquiry, names[i]))
            texts_add(&settings,
                      text_format("%s=%s", names[i], inquiry_variable(inquiry, names[i])));
    if (settings.count)
        finding_say(draft, "set", "%s", texts_join(&settings, " "));
}

static bool is_loopback(const char *address)
{
    return text_starts(address, "127.") || text_equal(address, "localhost") ||
           text_equal(address, "::1");
}

static enum proof ranks_absent(const struct inquiry *inquiry, struct finding *draft)
{
    world_say(draft, inquiry);
    const char *joined = text_between(inquiry->message, "waiting for clients. ", " clients joined");
    if (joined)
        finding_say(draft, "joined", "%s", text_replace(joined, "/", " of "));
    return PROOF_NONE;
}

static enum proof master_unreachable(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    return is_loopback(inquiry_variable(inquiry, "MASTER_ADDR")) ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof master_loopback(const struct inquiry *inquiry, struct finding *draft)
{
    const char *address = inquiry_variable(inquiry, "MASTER_ADDR");
    int world = inquiry_number(inquiry, "WORLD_SIZE", 0);
    int local = inquiry_number(inquiry, "LOCAL_WORLD_SIZE", world);
    if (!address)
        return PROOF_NONE;
    if (!is_loopback(address) || local >= world)
        return PROOF_AGAINST;
    world_say(draft, inquiry);
    return PROOF_FOR;
}

static void launcher_advise(struct finding *draft, const struct inquiry *inquiry)
{
    const text_list *job = &trace_leader(inquiry->exam->trace)->argv;
    size_t script = 1;
    while (script < job->count && text_has_word("-u -B", job->items[script]))
        script++;
    if (script >= job->count || !text_has(job->items[0], "python") ||
        !text_ends(job->items[script], ".py"))
        return;
    text_list launcher =
        texts_split("-m torch.distributed.run --standalone --nproc-per-node=1", " ");
    struct step step = {.kind = STEP_RUN};
    for (size_t i = 0; i < job->count; i++) {
        if (i == script)
            step.words = texts_joined(step.words, launcher);
        texts_add(&step.words, job->items[i]);
    }
    finding_advise_step(draft, "Start it through torchrun, here with one rank:", step);
}

static enum proof no_launcher(const struct inquiry *inquiry, struct finding *draft)
{
    bool launched = inquiry_variable(inquiry, "WORLD_SIZE");
    if (text_has(inquiry->message, "expected, but not set")) {
        launcher_advise(draft, inquiry);
        return PROOF_FOR;
    }
    if (launched || !text_equal(inquiry->topic->name, "launcher-variable"))
        return launched ? PROOF_AGAINST : PROOF_NONE;
    if (inquiry->process->facts && facts_package(inquiry->process->facts, "torch", NULL))
        launcher_advise(draft, inquiry);
    return PROOF_FOR;
}

static const char *nccl_setting(const struct inquiry *inquiry, const char *name)
{
    const char *value = inquiry_variable(inquiry, name);
    EACH (line, inquiry->state->nccl_settings)
        if (!value && text_starts(*line, text_format("%s=", name)))
            value = strchr(*line, '=') + 1;
    return value && *value ? value : NULL;
}

/* NCCL takes a list of beginnings, or after "=" of whole names, and needs one. Gloo needs all. */
static bool names_interfaces(const char *value, const text_list *interfaces, bool for_nccl)
{
    bool whole = !for_nccl || *value == '=';
    size_t found = 0;
    text_list names = texts_split(value, ",=");
    EACH (name, names) {
        const char *wanted = text_slice(*name, strcspn(*name, ":"));
        bool exists = false;
        EACH (interface, *interfaces)
            exists |= whole ? text_equal(*interface, wanted) : text_starts(*interface, wanted);
        found += exists;
    }
    return for_nccl ? found || *value == '^' : found == names.count;
}

static enum proof interface_unknown(const struct inquiry *inquiry, struct finding *draft)
{
    const text_list *interfaces = &inquiry->state->interfaces;
    bool for_nccl =
        !strcasestr(inquiry->message, "gloo") && !text_has(inquiry->message, "address for");
    const char *name = for_nccl ? "NCCL_SOCKET_IFNAME" : "GLOO_SOCKET_IFNAME";
    const char *value = nccl_setting(inquiry, name);
    if (!for_nccl && !value)
        value = text_between(inquiry->message, "Unable to find address for: ", "\n");
    if (!interfaces->count)
        return PROOF_NONE;
    if (!value || names_interfaces(value, interfaces, for_nccl))
        return PROOF_AGAINST;
    finding_say(draft, "has", "%s", text_shorten(texts_join(interfaces, ", "), 200));
    if (process_variable(inquiry->process, name))
        finding_advise_step(draft, "Name one of those, or let it choose:", step_set(name, NULL));
    return proved(draft, "%s is %s, and this machine has no such interface", name, value);
}

static enum proof nccl_file_unfit(const struct inquiry *inquiry, struct finding *draft)
{
    const char *file =
        text_or(nccl_setting(inquiry, "NCCL_TOPO_FILE"), nccl_setting(inquiry, "NCCL_GRAPH_FILE"));
    if (file)
        finding_say(draft, "set", "NCCL is to read %s", file);
    return !file && inquiry->state->known ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof nccl_for_newer_cuda(const struct inquiry *inquiry, struct finding *draft)
{
    const struct driver *driver = &inquiry->exam->driver;
    EACH (held, inquiry->exam->held) {
        if (!library_same_stem(held->name, "libnccl.so") || !held->copy || !held->copy->cuda ||
            !driver->cuda)
            continue;
        if (release_runs_on(held->copy->cuda, driver->version, driver->cuda))
            return PROOF_AGAINST;
        finding_say(draft, "loaded", "%s", wording_path(inquiry->process, held->load->real));
        return proved(draft, "NCCL is built for CUDA %s, but the driver runs CUDA %s at most",
                      held->copy->cuda, driver->cuda);
    }
    return PROOF_NONE;
}

cause_tests rank_tests = {
    [CAUSE_PORT_HELD] = port_held,
    [CAUSE_PORT_TWICE] = port_twice,
    [CAUSE_PORT_PRIVILEGED] = port_privileged,
    [CAUSE_RANKS_ABSENT] = ranks_absent,
    [CAUSE_MASTER_UNREACHABLE] = master_unreachable,
    [CAUSE_MASTER_LOOPBACK] = master_loopback,
    [CAUSE_NO_LAUNCHER] = no_launcher,
    [CAUSE_INTERFACE_UNKNOWN] = interface_unknown,
    [CAUSE_NCCL_FILE_UNFIT] = nccl_file_unfit,
    [CAUSE_NCCL_FOR_NEWER_CUDA] = nccl_for_newer_cuda,
};
