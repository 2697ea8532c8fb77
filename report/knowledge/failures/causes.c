#include "report/knowledge/failures/causes.h"

static const struct cause causes[CAUSE_COUNT] = {
#define CAUSE(id, text, ...) [CAUSE_##id] = {.statement = text, .cure = __VA_ARGS__},
#include "report/knowledge/failures/causes.def"
#undef CAUSE
};

const struct cause *cause_at(enum cause_id id)
{
    return &causes[id];
}
