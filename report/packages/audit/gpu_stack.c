#include "report/packages/audit/gpu_stack.h"

#include <strings.h>

#include "report/base/text.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/known_packages.h"
#include "report/knowledge/wheels.h"
#include "report/packages/python.h"

/* The package `jax` has no compiled file, so the table knows it only by the framework's title. */
unsigned framework_set_of(const char *name)
{
    const struct framework *own = framework_of_package(name);
    for (size_t i = 0; framework_at(i); i++)
        if (framework_at(i) == own || strcasecmp(framework_at(i)->title, name) == 0)
            return 1U << i;
    return 0;
}

static struct stack_role own_role(const struct installed *installed)
{
    const char *name = installed->package.name;
    unsigned own = framework_set_of(name);
    struct stack_role role = {own || python_package_matters(name) || package_is_known(name),
                              .builds_on = own, .serves = own};
    EACH (need, installed->needs)
        role.uses_gpu =
            role.uses_gpu || ((framework_set_of(need->name) || wheel_holds_gpu_tools(need->name)) &&
                              !extra_is_for_developers(need->extra));
    role.needed = role.uses_gpu;
    return role;
}

/* False if the requirement tells nothing new of either package. */
static bool roles_pass_on(struct stack_role *requirer, struct stack_role *required)
{
    bool news = (required->builds_on & ~requirer->builds_on) ||
                (requirer->serves & ~required->serves) || requirer->needed > required->needed;
    requirer->builds_on |= required->builds_on;
    requirer->uses_gpu |= requirer->builds_on != 0;
    requirer->needed |= requirer->uses_gpu;
    required->serves |= requirer->serves;
    required->needed |= requirer->needed;
    return news;
}

const struct stack_role *stack_roles_find(const struct package_index *index,
                                          const relation_list *relations)
{
    LIST(struct stack_role) roles = {0};
    EACH (each, index->packages)
        *LIST_ADD(roles) = own_role(*each);
    for (bool news = roles.count; news;) {
        news = false;
        EACH (relation, *relations)
            if (relation->firm && relation->required)
                news |= roles_pass_on(&roles.items[relation->requirer->number],
                                      &roles.items[relation->required->number]);
    }
    return roles.items;
}
