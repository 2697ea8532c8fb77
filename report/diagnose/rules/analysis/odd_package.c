#include "report/diagnose/rules/analysis/odd_package.h"

#include "report/diagnose/rules/analysis/build_choice.h"
#include "report/knowledge/frameworks.h"

text_list pinners_of(const struct package *host, const char *pin)
{
    text_list names = {0};
    EACH (requirer, host->required_by)
        if (!requirer->extra && text_starts(requirer->specifiers, "==") &&
            (pin ? text_equal(requirer->specifiers, pin)
                 : package_meets(host, requirer->specifiers)))
            texts_add(&names, requirer->name);
    return names;
}

/* A framework stays where it is, unless several packages agree against it and the builds that would
 * replace them are not all known. Any other host gives way if nothing else holds it. */
bool host_is_odd(const struct mismatch *mismatch)
{
    if (!mismatch->pin)
        return false;
    text_list against = pinners_of(mismatch->host, mismatch->pin);
    size_t in_favour = pinners_of(mismatch->host, NULL).count;
    const struct framework *framework = framework_of_package(mismatch->host->name);
    if (!framework || framework == framework_of_package(mismatch->package->name))
        return !in_favour || against.count > in_favour;
    bool all_known = true;
    EACH (name, against)
        all_known &= builds_is_companion(mismatch->host, *name);
    return against.count >= 2 && against.count > in_favour && !all_known;
}

text_list odd_package_dissenters(struct mismatch *mismatch)
{
    const struct package *host = mismatch->host;
    if (mismatch->kind != MISMATCH_RELEASE || !host || framework_of_package(host->name))
        return (text_list){0};
    struct mismatch shared = *mismatch;
    EACH (requirer, host->required_by)
        if (!shared.pin && !requirer->extra && text_starts(requirer->specifiers, "==") &&
            !package_meets(host, requirer->specifiers))
            shared.pin = requirer->specifiers;
    text_list names = host_is_odd(&shared) ? pinners_of(host, shared.pin) : (text_list){0};
    if (names.count < 2)
        return (text_list){0};
    *mismatch = shared;
    return names;
}

bool odd_package_is_curable(const struct mismatch *mismatch)
{
    const struct package *odd = mismatch->package;
    if (!mismatch->only_beside || mismatch->kind == MISMATCH_CUDNN)
        return true;
    if (!framework_of_package(odd->name))
        return false;
    struct demands demands = {.python = build_python(odd), .framework = mismatch->host};
    return !builds_of_package(odd->name) || build_choose(odd, &demands).build;
}
