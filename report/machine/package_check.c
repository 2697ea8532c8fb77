#include "report/machine/package_check.h"

const char *const check_state_names[] = {"fails", "doubtful", "not-checked", "loads", NULL};

/* clang-format off */
#define RECORD struct package_check
const struct schema package_check_schema = SCHEMA(
    FIELD(package, FIELD_RECORD, &package_schema), FIELD(state, FIELD_WORD, check_state_names),
    FIELD(reason, FIELD_TEXT), FIELD(files, FIELD_NUMBER), FIELD(files_loaded, FIELD_NUMBER),
    FIELD(pid, FIELD_NUMBER), FIELD(is_stack, FIELD_FLAG), FIELD(modules, FIELD_TEXTS),
    FIELD(builds_on, FIELD_NUMBER), FIELD(rests_on, FIELD_TEXTS));
#undef RECORD
/* clang-format on */

struct package_check package_check_start(const struct installed *installed)
{
    struct package described = installed_package(installed);
    return (struct package_check){
        {described.name, described.version, described.site, .installer = described.installer},
        CHECK_LOADS,
        .files = (int64_t)installed->compiled.count};
}
