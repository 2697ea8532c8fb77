#include "report/watch/process/member.h"

struct member *member_compiling_ancestor(const struct member *member)
{
    struct member *owner = member->parent;
    while (owner && owner->span.doing.activity != ACTIVITY_COMPILE)
        owner = owner->parent;
    return owner;
}
