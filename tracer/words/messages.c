#include "tracer/words/messages.h"

#define ROW(role, topic, fragment, also, ...) {role, topic, fragment, also},
#define CAUSE(...) ROW(ROLE_CAUSE, __VA_ARGS__, NULL, )
#define WRAPPER(...) ROW(ROLE_WRAPPER, __VA_ARGS__, NULL, )
#define CASCADE(...) ROW(ROLE_CASCADE, __VA_ARGS__, NULL, )
#define NOISE(...) ROW(ROLE_NOISE, "noise", __VA_ARGS__, NULL, )

/* A line that matches a row is written to the trace, so no fragment may be one that ordinary output
 * holds. The topics are those of report/knowledge/topics/. A narrow wording goes before a wider one
 * that the same line would match. */
/* clang-format off */
const struct message messages[] = {
#include "tracer/words/noise.def"
#include "tracer/words/builds.def"
#include "tracer/words/devices.def"
#include "tracer/words/libraries.def"
#include "tracer/words/models.def"
#include "tracer/words/resources.def"
#include "tracer/words/ranks.def"
#include "tracer/words/vague.def"
};
/* clang-format on */
const size_t message_count = sizeof messages / sizeof *messages;
