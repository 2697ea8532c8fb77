/* The tables of report/knowledge agree with each other, and with the catalog. */
#include <string.h>

#include "report/base/version.h"
#include "report/knowledge/builds.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/installers.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "tests/unit/unit.h"
#include "tracer/gpu/catalog.h"

#define assert_holds(condition, ...)                                                               \
    if (!(condition))                                                                              \
    assert_text(text_format(__VA_ARGS__), "no such complaint")

/* The table of releases begins later than the first GPUs did. */
static bool is_release(const char *name)
{
    for (size_t i = 0; release_at(i); i++)
        if (text_equal(release_at(i)->name, name))
            return true;
    return version_compare(name, release_at(0)->name) < 0;
}

static void stems_are_in_the_catalog(const char *stems)
{
    text_list list = texts_split(stems, " ");
    EACH (stem, list) {
        const struct library *library = catalog_find(text_format("%s.so", *stem));
        assert_text(library ? library->stem : NULL, *stem);
    }
}

static void releases_rise_with_their_drivers_and_ptx(void **state)
{
    (void)state;
    const char *driver = "0";
    for (size_t i = 1; release_at(i); i++) {
        const struct cuda_release *release = release_at(i), *before = release_at(i - 1);
        assert_holds(version_compare(release->name, before->name) > 0 &&
                         release->ptx >= before->ptx &&
                         (!release->driver || version_compare(release->driver, driver) > 0),
                     "%s is out of order", release->name);
        driver = text_or(release->driver, driver);
    }
}

static void each_release_has_sonames_and_runs_on_its_own_driver(void **state)
{
    (void)state;
    for (size_t i = 0; release_at(i); i++) {
        const char *name = release_at(i)->name, *driver = release_at(i)->driver;
        assert_holds(release_least_driver(name), "no driver is known to run %s", name);
        if (driver) {
            assert_text(release_of_driver(driver), name);
            assert_true(release_runs_on(name, driver, NULL) && release_runs_on(name, NULL, name));
        }
        assert_holds(release_soname(name, "libcudart"), "%s is in no series", name);
        for (size_t j = 0; catalog_at(j); j++) {
            const char *soname = release_soname(name, catalog_at(j)->stem);
            struct release_range range = release_of_library(soname, NULL);
            assert_holds(!soname || (range.first && release_within(name, range)),
                         "%s does not lead back to %s", soname, name);
        }
    }
}

static void gpus_name_known_releases_and_their_cards_lead_back(void **state)
{
    (void)state;
    for (size_t i = 0; gpu_generation_at(i); i++) {
        const struct gpu_generation *gpu = gpu_generation_at(i);
        assert_true(i == 0 || gpu->sm > gpu_generation_at(i - 1)->sm);
        assert_holds(is_release(gpu->first_toolkit) && is_release(gpu->last_toolkit),
                     "sm_%u names an unknown release", gpu->sm);
        text_list cards = texts_split(gpu->cards, ",");
        EACH (card, cards) {
            unsigned sm = 0;
            assert_holds(gpu_parse(*card, &sm, &(struct failure){0}) && sm == gpu->sm,
                         "%s is read as sm_%u", *card, sm);
        }
    }
}

static void each_library_is_in_one_package_and_the_essential_ones_have_wheels(void **state)
{
    (void)state;
    text_list seen = {0};
    for (size_t i = 0; library_package_at(i); i++) {
        stems_are_in_the_catalog(library_package_at(i)->stems);
        text_list stems = texts_split(library_package_at(i)->stems, " ");
        EACH (stem, stems)
            assert_holds(texts_add_once(&seen, *stem), "%s is in two packages", *stem);
    }
    for (size_t i = 0; release_at(i); i++) {
        const char *major = version_cut(release_at(i)->name, 1);
        for (size_t j = 0; catalog_at(j) && release_wheel_naming(major); j++) {
            const char *soname = release_soname(major, catalog_at(j)->stem);
            assert_holds(!soname || wheel_name(soname, version_part(major, 0)),
                         "%s has no wheel for CUDA %s", soname, major);
        }
    }
}

static void frameworks_lead_back_and_name_known_releases_and_libraries(void **state)
{
    (void)state;
    for (size_t i = 0; framework_at(i); i++) {
        const struct framework *framework = framework_at(i);
        text_list packages = texts_split(framework->packages, " "),
                  folders = texts_split(framework->folders, " ");
        EACH (package, packages)
            assert_ptr_equal(framework_of_package(*package), framework);
        EACH (folder, folders)
            assert_ptr_equal(framework_of_folder(*folder, strlen(*folder)), framework);
        for (const struct tested_build *build = framework->tested_builds; build && build->versions;
             build++)
            assert_holds(is_release(build->cuda), "%s is no release", build->cuda);
        for (const struct load_step *step = framework->steps; step && step->action; step++)
            if (step->action == LOAD_BY_NAME || step->action == LOAD_PATHFINDER)
                stems_are_in_the_catalog(step->what);
        assert_true(!framework->build_file == !framework->cuda_key);
    }
}

/* After `make tables`, this names the builds that are still to be described by hand. */
static void builds_agree_with_what_is_published(void **state)
{
    (void)state;
    for (size_t i = 0; builds_at(i); i++) {
        const struct package_builds *builds = builds_at(i);
        for (const struct package_build *build = builds->builds; build && build->cuda; build++) {
            published_list releases = build_releases(builds, build);
            assert_holds(releases.count, "no release of %s is %s", builds->packages,
                         build->versions);
            const char *newest = published_releases(releases.items[0]->name).items[0]->version;
            assert_holds(version_compare(builds_newest(builds), newest) >= 0,
                         "%s %s comes in no build", releases.items[0]->name, newest);
            EACH (release, releases) {
                const char *cuda = published_cuda(*release);
                assert_holds(build->index || !cuda ||
                                 version_part(cuda, 0) == version_part(build->cuda, 0),
                             "%s %s is for CUDA %s", (*release)->name, (*release)->version, cuda);
            }
        }
    }
}

static void each_release_of_pytorch_has_the_build_that_is_on_pypi(void **state)
{
    (void)state;
    published_list releases = published_releases("torch");
    assert_true(releases.count > 0);
    EACH (release, releases) {
        const struct package_build *build = builds_of_package("torch")->builds;
        while (build->cuda && !(text_equal(build->cuda, published_cuda(*release)) &&
                                version_within((*release)->version, build->versions)))
            build++;
        assert_holds(build->cuda, "torch %s lacks that build", (*release)->version);
    }
}

static void installers_are_whole_and_only_the_last_needs_no_mark(void **state)
{
    (void)state;
    for (size_t i = 0; installer_at(i); i++) {
        const struct installer *installer = installer_at(i);
        assert_ptr_equal(installer_find(installer->name), installer);
        assert_true(installer->wheels.install && installer->wheels.reinstall);
        assert_true(!(installer->mark_file || installer->lock_file) == !installer_at(i + 1));
    }
}

static void a_word_of_a_row_is_found_only_whole(void **state)
{
    (void)state;
    assert_true(text_has_word("cuda cu gpu", "cu"));
    assert_true(text_has_word("cuda cu gpu", "gpu"));
    assert_false(text_has_word("cuda gpu", "cu"));
    assert_false(text_has_word("cuda gpu", "pu"));
    assert_false(text_has_word("cuda gpu", "cuda gpu"));
    assert_false(text_has_word("cuda gpu", ""));
}

static void each_stem_of_the_catalog_starts_with_lib(void **state)
{
    (void)state;
    for (size_t i = 0; catalog_at(i); i++)
        assert_true(text_starts(catalog_at(i)->stem, "lib"));
    assert_null(catalog_find("my_cudart.so.12"));
    assert_null(catalog_find("a.so"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(releases_rise_with_their_drivers_and_ptx),
        cmocka_unit_test(each_release_has_sonames_and_runs_on_its_own_driver),
        cmocka_unit_test(gpus_name_known_releases_and_their_cards_lead_back),
        cmocka_unit_test(each_library_is_in_one_package_and_the_essential_ones_have_wheels),
        cmocka_unit_test(frameworks_lead_back_and_name_known_releases_and_libraries),
        cmocka_unit_test(builds_agree_with_what_is_published),
        cmocka_unit_test(each_release_of_pytorch_has_the_build_that_is_on_pypi),
        cmocka_unit_test(installers_are_whole_and_only_the_last_needs_no_mark),
        cmocka_unit_test(a_word_of_a_row_is_found_only_whole),
        cmocka_unit_test(each_stem_of_the_catalog_starts_with_lib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
