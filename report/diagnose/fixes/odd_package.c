#include "report/diagnose/fixes/odd_package.h"

#include "report/base/version.h"
#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"

void odd_package_advise_again(struct finding *finding, const struct examination *exam,
                              const struct package *package)
{
    struct change change = {.near = package->site};
    texts_add(&change.reinstall, package->name);
    change_advise(finding, exam, "Install it again", &change);
}

void odd_package_advise_afresh(struct finding *finding, const struct examination *exam,
                               const struct package *package)
{
    if (builds_advise_rebuild(finding, exam, package, NULL))
        return;
    struct change change = {.near = package->site, .upgrade = true};
    texts_add(&change.install, package->name);
    texts_add_once(&change.conda, package->conda_name);
    change_advise(finding, exam, "Take its newest release", &change);
    odd_package_advise_again(finding, exam, package);
}

/* Of the host's requirers, those that hold it to one release: to `pin`, or to the installed one. */
static text_list pinners_of(const struct package *host, const char *pin)
{
    text_list names = {0};
    EACH (requirer, host->required_by)
        if (!requirer->extra && text_starts(requirer->specifiers, "==") &&
            (pin ? text_equal(requirer->specifiers, pin)
                 : version_satisfies(host->version, requirer->specifiers)))
            texts_add(&names, requirer->name);
    return names;
}

static void host_advise(struct finding *finding, const struct examination *exam,
                        const struct mismatch *mismatch)
{
    const struct package *host = mismatch->host;
    text_list pinners = pinners_of(host, mismatch->pin);
    texts_add_once(&pinners, mismatch->package->name);
    struct change change = {.near = host->site};
    texts_add(&change.install, text_format("%s%s", host->name, mismatch->pin));
    texts_add_once(&change.conda,
                   host->conda_name ? text_format("%s%s", host->conda_name, mismatch->pin) : NULL);
    change_advise(finding, exam,
                  text_format("%s to the %s that %s %s for",
                              finding->fixes.count ? "Or move" : "Move", wording_package_name(host),
                              texts_join_prose(&pinners), pinners.count > 1 ? "ask" : "asks"),
                  &change);
}

static bool for_host_advise(struct finding *finding, const struct examination *exam,
                            const struct mismatch *mismatch)
{
    return builds_advise_for_framework(finding, exam, mismatch->package, mismatch->host);
}

/* A framework stays where it is, unless several packages agree against it and the builds that would
 * replace them are not all known. Any other host gives way if nothing else holds it. */
static bool host_is_odd(const struct mismatch *mismatch)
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
            !version_satisfies(host->version, requirer->specifiers))
            shared.pin = requirer->specifiers;
    text_list names = host_is_odd(&shared) ? pinners_of(host, shared.pin) : (text_list){0};
    if (names.count < 2)
        return (text_list){0};
    *mismatch = shared;
    return names;
}

static void vendor_advise(struct finding *finding, const struct examination *exam,
                          const struct mismatch *mismatch)
{
    bool on_amd = exam->facts->system.amd_device && !exam_shows_gpu(exam);
    bool package_is_odd = (mismatch->kind == MISMATCH_FOR_AMD) != on_amd;
    const struct package *odd =
        package_is_odd || !mismatch->host ? mismatch->package : mismatch->host;
    if (on_amd)
        finding_advise(finding,
                       text_format("Install the build of %s for ROCm. Its makers keep that on an "
                                   "index of their own, for each release of ROCm.",
                                   wording_package_name(odd)),
                       NULL);
    else if (odd == mismatch->package && mismatch->host)
        for_host_advise(finding, exam, mismatch);
    else
        builds_advise_for_machine(finding, exam, odd);
}

void odd_package_advise(struct finding *finding, const struct examination *exam,
                        const struct mismatch *mismatch)
{
    if (mismatch->kind == MISMATCH_FOR_AMD || mismatch->kind == MISMATCH_FOR_NVIDIA) {
        vendor_advise(finding, exam, mismatch);
    } else if (!mismatch->host) {
        odd_package_advise_afresh(finding, exam, mismatch->package);
    } else if (mismatch->kind == MISMATCH_GPU) {
        builds_advise_for_machine(finding, exam, mismatch->host);
    } else if (host_is_odd(mismatch)) {
        packages_add_once(&finding->packages, mismatch->host);
        host_advise(finding, exam, mismatch);
    } else if (!for_host_advise(finding, exam, mismatch) && mismatch->pin) {
        host_advise(finding, exam, mismatch);
    }
    if (!finding->fixes.count)
        finding_advise(finding,
                       text_format("No build of %s is known that fits. Ask its makers for one, or "
                                   "give it an environment of its own.",
                                   wording_package_name(mismatch->package)),
                       NULL);
}

bool odd_package_is_curable(const struct examination *exam, const struct mismatch *mismatch)
{
    if (!mismatch->only_beside || mismatch->kind == MISMATCH_CUDNN)
        return true;
    return framework_of_package(mismatch->package->name) &&
           for_host_advise(&(struct finding){0}, exam, mismatch);
}
