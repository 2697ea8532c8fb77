#include "report/diagnose/fixes/odd_package.h"

#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"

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
    if (package->route == ROUTE_INDEX)
        fix_add_trial(finding, exam,
                      "Find a release that works, by trying them in a copy, and install it:");
    struct change change = {.near = package->site, .upgrade = true};
    texts_add(&change.install, package->name);
    texts_add_once(&change.conda, package->conda_name);
    change_advise(finding, exam, "Take its newest release", &change);
    odd_package_advise_again(finding, exam, package);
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

static void vendor_advise(struct finding *finding, const struct examination *exam,
                          const struct mismatch *mismatch)
{
    bool on_amd = exam->facts->system.amd_device && !exam_shows_gpu(exam);
    bool package_is_odd = (mismatch->kind == MISMATCH_FOR_AMD) != on_amd;
    const struct package *odd =
        package_is_odd || !mismatch->host ? mismatch->package : mismatch->host;
    if (on_amd)
        fix_add(finding, text_format("Install the build of %s for ROCm. Its makers keep that on an "
                                     "index of their own, for each release of ROCm.",
                                     wording_package_name(odd)));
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
        fix_add(finding,
                text_format("No build of %s is known that fits. Ask its makers for one, or "
                            "give it an environment of its own.",
                            wording_package_name(mismatch->package)));
}
