#include "report/diagnose/fixes/driver.h"

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/analysis/links.h"
#include "report/knowledge/driver_searches.h"
#include "report/knowledge/gpus.h"

void driver_advise_match(struct finding *finding, const struct examination *exam,
                         const char *release)
{
    const struct driver *driver = &exam->driver;
    const char *least = release_least_driver(release);
    if (exam->framework && builds_advise_for_machine(finding, exam, exam->framework))
        packages_add_once(&finding->packages, exam->framework);
    bool has_build = finding->fixes.count;
    const struct gpu_generation *generation =
        exam->gpu ? gpu_generation_find((unsigned)exam->gpu->sm) : NULL;
    if (has_build && generation && generation->last_toolkit &&
        version_compare(release, generation->last_toolkit) > 0)
        return;
    fix_add(finding, text_format("Update the NVIDIA driver%s%s.",
                                 least ? text_format(" to %s or newer", least) : "",
                                 exam->facts->system.wsl         ? ", in Windows"
                                 : exam->facts->system.container ? ", on the host"
                                                                 : ""));
    if (driver->cuda && !has_build)
        fix_add(finding, text_format("Without root, install a build for CUDA %s.",
                                     release_newest_run_by(driver->cuda)));
}

void driver_advise_listing(struct finding *finding, const struct examination *exam,
                           const struct package *package, const char *driver)
{
    const struct driver_search *search = driver_search_find(package->name, package->version);
    const char *folder = path_folder(driver);
    bool whole = lies_beside(exam, driver, "libcuda.so");
    struct paste paste = {.exam = exam};
    if (search->variable) {
        if (!whole) {
            paste_link(&paste, NULL, driver, "libcuda.so");
            folder = paste_link(&paste, NULL, driver, "libcuda.so.1");
        }
        texts_add(&paste.phrases, "name a folder that has the driver under both its names");
        paste_set(&paste, search->variable, folder);
    } else {
        struct step listing = step_run_as_root("ldconfig");
        texts_add(&listing.words, folder);
        if (!whole)
            paste_run(&paste, (struct step){STEP_LINK, .path = path_join(folder, search->name),
                                            .target = driver, .needs_root = true});
        texts_add(&paste.phrases, text_format("list %s in ld.so.cache", search->name));
        paste_run(&paste, listing);
    }
    paste_advise(&paste, finding);
}
