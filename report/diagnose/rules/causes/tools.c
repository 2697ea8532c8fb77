/* Tools that a build says it lacks. Where the machine is known, their cure is a command. */
#include "report/diagnose/rules/causes/inquiry.h"

static enum proof need_advise(const struct inquiry *inquiry, struct finding *draft,
                              const char *name, const char *have)
{
    struct build build = {0};
    *LIST_ADD(build.needs) = (struct build_need){NEED_PROGRAM, .name = name, .have = have};
    if (inquiry->process->facts)
        finding_wants(draft, (struct remedy){REMEDY_TOOLCHAIN, .build = build});
    return PROOF_NONE;
}

static enum proof ninja_absent(const struct inquiry *inquiry, struct finding *draft)
{
    return need_advise(inquiry, draft, "ninja", NULL);
}

/* The C++ compiler's package brings the C compiler too. */
static enum proof compiler_absent(const struct inquiry *inquiry, struct finding *draft)
{
    const char *sought = inquiry->state->sought_compiler, *spare = inquiry->state->spare_compiler;
    if (!sought || !spare)
        return need_advise(inquiry, draft, "g++", NULL);
    need_advise(inquiry, draft, sought, spare);
    return proved(draft, "the build found no %s on PATH, though %s is installed", sought, spare);
}

static enum proof wheel_absent(const struct inquiry *inquiry, struct finding *draft)
{
    struct change change = {0};
    texts_add(&change.install, "wheel");
    if (facts_python(inquiry->process->facts, NULL))
        finding_wants(draft,
                      (struct remedy){REMEDY_CHANGE, .summary = "Install it", .change = change});
    finding_advise_otherwise(draft, cause_at(CAUSE_WHEEL_ABSENT)->cure);
    return PROOF_NONE;
}

cause_tests tool_tests = {
    [CAUSE_NINJA_ABSENT] = ninja_absent,
    [CAUSE_COMPILER_ABSENT] = compiler_absent,
    [CAUSE_WHEEL_ABSENT] = wheel_absent,
};
