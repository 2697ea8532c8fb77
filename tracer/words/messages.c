#include "tracer/words/messages.h"

#define ROW(role, topic, fragment, also, ...) {role, topic, fragment, also},
#define CAUSE(...) ROW(ROLE_CAUSE, __VA_ARGS__, NULL, )
#define WRAPPER(...) ROW(ROLE_WRAPPER, __VA_ARGS__, NULL, )
#define CASCADE(...) ROW(ROLE_CASCADE, __VA_ARGS__, NULL, )
#define NOISE(...) ROW(ROLE_NOISE, "noise", __VA_ARGS__, NULL, )

const struct message messages[] = {
#include "tracer/words/messages.def"
};
const size_t message_count = sizeof messages / sizeof *messages;
