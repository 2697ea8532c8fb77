#include "report/diagnose/rules/table.h"

/* The order of precedence: of two rules that could explain one thing, the earlier does. */
/* clang-format off */
#define RULES(ROW) \
    /* The driver comes first: where the wrong one answers, every later fault may only follow from \
     * that. A stub also differs from the kernel module, and a mismatched driver also finds no GPU, so \
     * the narrower cause goes before the wider. */ \
    ROW(stub_driver) \
    ROW(driver_mismatch) \
    ROW(driver_too_old) \
    ROW(no_device) \
    ROW(jit_compiler_missing) \
    /* Failures that name their own cause, whichever files were involved. */ \
    ROW(illegal_instruction) \
    ROW(static_tls) \
    ROW(exec_stack) \
    ROW(folder_unusable) \
    /* A file was found and would not do. A damaged or overwritten file also lacks symbols, and \
     * another copy that has the symbol is a cheaper cure than a new release. */ \
    ROW(wheel_clash) \
    ROW(broken_file) \
    ROW(shadowed) \
    ROW(symbol_version) \
    /* A package that is the wrong build, or has lost a file, lacks libraries that no path or \
     * download should supply. A symbol is a package's own only if it is like no other package's. */ \
    ROW(package_mismatch) \
    ROW(broken_build) \
    ROW(module_shadowed) \
    ROW(module_missing) \
    ROW(bad_setting) \
    /* Nothing was found, but the right file is on the machine. Each of these is also off the \
     * path, so that rule takes what is left. */ \
    ROW(stale_ld_cache) \
    ROW(path_mistake) \
    ROW(name_mismatch) \
    ROW(off_path) \
    /* The right file is nowhere. No package supplies the driver, so it goes before the rules that \
     * advise one. */ \
    ROW(no_driver) \
    ROW(wrong_version) \
    ROW(library_missing) \
    /* Every load succeeded. A mixed set is news only if no fix above replaces its libraries. */ \
    ROW(cpu_build) \
    ROW(mixed_install) \
    /* Whatever failed and is still unexplained. */ \
    ROW(load_failed) \
    /* GPU code matters only once the GPU can be used. Forced compiling causes the errors that the \
     * next two would blame on the build, and code that cannot run causes no stall. */ \
    ROW(forced_jit) \
    ROW(ptx_too_new) \
    ROW(no_kernel_image) \
    ROW(toolchain_missing) \
    ROW(stuck_lock) \
    ROW(recompiled) \
    ROW(jit_stall) \
    ROW(jit_cache) \
    ROW(no_bytecode) \
    ROW(slow_host) \
    ROW(repeated_download) \
    ROW(slow_read) \
    ROW(slow_warm_up) \
    /* A crash that nothing above accounts for. */ \
    ROW(native_crash) \
    /* These come from what the job said and from the calls that failed, once all rules have had \
     * their turn: see causes/failure.h. */ \
    ROW(gpu_unavailable) \
    ROW(gpu_memory) \
    ROW(gpu_call_failed) \
    ROW(host_memory) \
    ROW(system_limit) \
    ROW(program_missing) \
    ROW(rank_setup) \
    ROW(model_files) \
    ROW(model_unsupported) \
    ROW(build_failed) \
    /* These explain nothing that another rule could. */ \
    ROW(import_failed) \
    ROW(not_traced) \
    ROW(rank_hang) \
    ROW(slow_rank) \
    ROW(odd_rank)
/* clang-format on */

#define DECLARE(name) extern const struct rule rule_##name;
RULES(DECLARE)

#define ADDRESS(name) &rule_##name,
const struct rule *const rules[] = {RULES(ADDRESS) NULL};

const struct rule *rule_find(const char *id)
{
    for (const struct rule *const *rule = rules; *rule; rule++)
        if (text_equal((*rule)->id, id))
            return *rule;
    return NULL;
}
