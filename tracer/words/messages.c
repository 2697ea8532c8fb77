#include "tracer/words/messages.h"

const struct message messages[] = {
    {ROLE_NOISE, "noise", "Unable to register cuDNN factory", NULL},
    {ROLE_CAUSE, "no-driver", "Found no NVIDIA driver on your system", NULL},
    {ROLE_WRAPPER, "worker-failed", "Engine core initialization failed", NULL},
    {ROLE_WRAPPER, "worker-failed", "ChildFailedError", NULL},
    {ROLE_CASCADE, "peer-lost", "Connection closed by peer", NULL},
};
const size_t message_count = sizeof messages / sizeof *messages;
