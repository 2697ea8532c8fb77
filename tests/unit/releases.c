#include "report/knowledge/releases.h"

#include "report/base/version.h"
#include "tests/unit/unit.h"
#include "tracer/gpu/catalog.h"

static void tells_the_toolkit_of_a_library(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"libcudart.so.11.0", NULL, "11"},
        {"libcudart.so.11.0", "11.2.152", "11.2"},
        {"libcufft.so.10", NULL, NULL},
        {"libcufft.so.10", "10.1.1.243", "10"},
        {"libcufft.so.10", "10.2.1.245", "11"},
        {"libcufft.so.12", NULL, "13"},
        {"libcurand.so.10", "10.3.5.147", "12"},
        {"libcurand.so.10", "10.9.0.1", NULL},
        {"libcusolver.so.10", "10.6.0.245", "11.0"},
        {"libcusparse.so.12", "12.6.3.3", "13"},
        {"libcublas.so.10.0", NULL, "10.0"},
        {"libcupti.so.11.4", NULL, "11.4"},
        {"libcupti.so.2020.2.1", NULL, NULL},
        {"libcudart.so.14", NULL, NULL},
        {"libcudnn.so.8", "8.9.7", NULL},
        {"libcudart.so", NULL, NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_text(release_name(release_of_library(cases[i][0], cases[i][1])), cases[i][2]);
}

static void knows_drivers_and_no_more_than_it_does(void **state)
{
    (void)state;
    assert_text(release_of_driver("460.91.03"), "11.2");
    assert_text(release_of_driver("999.1"), NULL);
    assert_text(release_of_driver(NULL), NULL);
    assert_text(release_least_driver("11.8"), "450.80.02");
    assert_text(release_least_driver("10.1"), "418.39");
    assert_text(release_least_driver("14.0"), NULL);
}

static void tells_a_spelling_from_a_release(void **state)
{
    (void)state;
    assert_true(library_same_release("libcudart.so.11", "libcudart.so.11.0"));
    assert_true(library_same_release("libcublas.so.10.1", "libcublas.so.10"));
    assert_true(library_same_release("libcudnn.so", "/a/libcudnn.so.9"));
    assert_false(library_same_release("libcudart.so.10.1", "libcudart.so.10.2"));
    assert_false(library_same_release("libcudart.so.1", "libcudart.so.12"));
    assert_false(library_same_release("libcublas.so.10.0", "libcublas.so.10"));
    assert_false(library_same_release("libcublas.so.12", "libcublasLt.so.12"));
}

static void knows_gpu_libraries_by_name(void **state)
{
    (void)state;
    assert_text(catalog_find("/x/libcudart-d0da41ae.so.11.0")->stem, "libcudart");
    assert_text(catalog_find("libcudnn_ops_infer.so.8")->product, "cuDNN");
    assert_null(catalog_find("libcurl.so.4"));
    assert_null(catalog_find("libcudatrace.so"));
    assert_null(catalog_find("libcudart.a"));
}

static void compares_versions_as_pip_does(void **state)
{
    (void)state;
    assert_true(version_compare("12.10", "12.9") > 0);
    assert_true(version_compare("12", "12.0.0") == 0);
    assert_true(version_within("12.4.127", "==12.4.*"));
    assert_true(version_within("9.3", "<10.0, >=9.1"));
    assert_true(version_within("13.5", "~=13.0"));
    assert_false(version_within("14.0", "~=13.0"));
    assert_false(version_within("12.4", "!=12.4"));
    assert_false(version_within("12.4", ">12.4"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_the_toolkit_of_a_library),
        cmocka_unit_test(knows_drivers_and_no_more_than_it_does),
        cmocka_unit_test(tells_a_spelling_from_a_release),
        cmocka_unit_test(knows_gpu_libraries_by_name),
        cmocka_unit_test(compares_versions_as_pip_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
