/* Tools that a build says it lacks. Where the machine is known, their cure is a command. */
#include "report/diagnose/rules/causes/inquiry.h"

static enum proof need_advise(const struct inquiry *inquiry, struct finding *draft,
                              enum need_kind kind, const char *name)
{
    struct build build = {0};
    *LIST_ADD(build.needs) = (struct build_need){kind, .name = name};
    if (inquiry->process->facts)
        finding_wants(draft, (struct remedy){REMEDY_TOOLCHAIN, .build = build});
    return PROOF_NONE;
}

static enum proof ninja_absent(const struct inquiry *inquiry, struct finding *draft)
{
    return need_advise(inquiry, draft, NEED_PROGRAM, "ninja");
}

/* The C++ compiler's package brings the C compiler too. */
static enum proof compiler_absent(const struct inquiry *inquiry, struct finding *draft)
{
    return need_advise(inquiry, draft, NEED_PROGRAM, "g++");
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
