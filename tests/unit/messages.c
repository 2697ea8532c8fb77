/* The texts that others write: the loader's errors and packages' metadata. */
#include "report/machine/loads/load_error.h"
#include "report/packages/metadata.h"
#include "tests/unit/unit.h"

static void reads_symbol_errors_of_old_and_new_loaders(void **state)
{
    (void)state;
    static const char *const messages[] = {
        "/a b/libx.so: undefined symbol: f, version liby.so.12",
        "/a b/libx.so: symbol f, version liby.so.12 not defined in file liby.so.12 with link time "
        "reference",
        "/a b/libx.so: symbol f version liby.so.12 not defined in file liby.so.12 with link time "
        "reference",
    };
    for (size_t i = 0; i < COUNT(messages); i++) {
        struct load_error error = load_error_read(messages[i]);
        assert_int_equal(error.kind, LOAD_ERROR_SYMBOL);
        assert_text(error.needer, "/a b/libx.so");
        assert_text(error.symbol, "f");
        assert_text(error.version, "liby.so.12");
    }
}

static void reads_a_version_error(void **state)
{
    (void)state;
    struct load_error error = load_error_read(
        "/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by /a (1)/x.so)");
    assert_text(error.provider, "/lib/libstdc++.so.6");
    assert_text(error.version, "GLIBCXX_3.4.30");
    assert_text(error.needer, "/a (1)/x.so");
    assert_int_equal(load_error_read("something else").kind, LOAD_ERROR_OTHER);
}

static void reads_requirements(void **state)
{
    (void)state;
    struct requirement old =
        metadata_requirement("nvidia_cublas_cu12 (==12.4.5.8) ; os_name == 'x'");
    assert_text(old.name, "nvidia-cublas-cu12");
    assert_text(old.specifiers, "==12.4.5.8");
    assert_int_equal(old.extras.count, 0);
    struct requirement extras =
        metadata_requirement("cuda-toolkit[cublas,cufft]==13.*; extra == 'ctk'");
    assert_text(extras.specifiers, "==13.*");
    assert_text(texts_join(&extras.extras, " "), "cublas cufft");
    assert_true(text_has(extras.marker, "'ctk'"));
    assert_text(metadata_cuda_in_name("cupy-cuda13x"), "13");
    assert_text(metadata_cuda_in_name("nvidia-cuda-cupti"), NULL);
}

static void reads_what_a_framework_was_built_for(void **state)
{
    (void)state;
    assert_text(
        metadata_build_value("__all__ = ['cuda', 'hip']\ncuda: Optional[str] = '13.2'\n", "cuda"),
        "13.2");
    assert_text(metadata_build_value("cuda = None\ngit_version = '3136'\n", "cuda"), NULL);
    assert_text(metadata_build_value("[('cuda_version', '11.0'), ('x', '8')]", "cuda_version"),
                "11.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_symbol_errors_of_old_and_new_loaders),
        cmocka_unit_test(reads_a_version_error),
        cmocka_unit_test(reads_requirements),
        cmocka_unit_test(reads_what_a_framework_was_built_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
