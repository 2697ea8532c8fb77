#include "report/knowledge/peer_calls.h"

#include "report/base/memory.h"
#include "report/base/text.h"

struct functions {
    const char *files, *names; /* patterns, and words */
};

static const struct functions awaiting_collectives[] = {
    {"*/torch/autograd/graph.py */torch/autograd/__init__.py", "_engine_run_backward backward"},
    {"*/torch/cuda/__init__.py */torch/cuda/streams.py */torch/accelerator/__init__.py",
     "synchronize"},
    {"*/torch/nn/parallel/distributed.py", "_pre_forward _distributed_broadcast_coalesced"},
    {"*/torch/distributed/distributed_c10d.py", "destroy_process_group"},
    {"*/torch/distributed/_functional_collectives.py", "wait_tensor"},
    {"*/torch/futures/__init__.py", "wait"},
};

static const struct functions awaiting_requests[] = {
    {"*/socketserver.py", "serve_forever handle_request"},
    {"*/socket.py */multiprocessing/connection.py", "accept"},
    {"*/asyncio/base_events.py", "_run_once"},
    {"*/zmq/sugar/*.py", "poll recv_multipart recv_pyobj recv_json recv_string"},
    {"*/grpc/_server.py", "wait_for_termination"},
};

static const struct functions awaiting_replies[] = {
    {"*/http/client.py", "getresponse"},
    {"*/httpcore*/_sync/http*.py", "_receive_response_headers _receive_response"},
};

static bool is_among(const struct functions *table, size_t count, const char *file,
                     const char *function)
{
    for (size_t i = 0; i < count; i++)
        if (text_has_word(table[i].names, function) && text_matches_any(table[i].files, file))
            return true;
    return false;
}

bool function_awaits_collectives(const char *file, const char *function)
{
    return is_among(awaiting_collectives, COUNT(awaiting_collectives), file, function);
}

bool function_awaits_requests(const char *file, const char *function)
{
    return is_among(awaiting_requests, COUNT(awaiting_requests), file, function);
}

bool function_awaits_reply(const char *file, const char *function)
{
    return is_among(awaiting_replies, COUNT(awaiting_replies), file, function);
}

bool collective_receives(const char *name)
{
    return text_matches_any("broadcast* recv* scatter*", name);
}
