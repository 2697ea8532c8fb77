#include "report/redact/fields.h"

#include "report/base/list.h"
#include "report/base/text.h"

#define PACKAGES ".packages .other_packages .checks.package"
#define PARTIES ".conflicts.user .conflicts.provider"
#define RETRACES ".retraces .program.start"

/* The words that the schemas give to an enum are harmless in any field, and need no row. */
static const struct {
    enum field_privacy privacy;
    const char *records; /* how the key ends, before the field's own name */
    const char *fields;  /* patterns */
} rows[] = {
    {FIELD_IS_PLAIN, "",
     "ev action arch compiler effect fit fn images kind installer manager origin rung outcome "
     "owner_by state storage via verdict when activity obstacle likeness winner route snapshot "
     "holder work variable off_by set_by"},
    {FIELD_IS_PLAIN, ".redirect .lookups.places", "source"},
    {FIELD_IS_PLAIN, ".gpu .gpus", "name"},
    {FIELD_IS_PLAIN, ".system", "processor instructions"},

    /* Events */
    {FIELD_IS_NAME, ".process .run", "version libc"},
    {FIELD_IS_NAME, ".build", "program"},
    {FIELD_IS_NAME, ".watched", "python"},
    {FIELD_IS_PLAIN, ".source.seen", "file_system hub_copy"},
    {FIELD_IS_PLACE, ".source.seen", "hub_cache"},
    {FIELD_IS_SOFTWARE, ".process .run", "exe"},
    {FIELD_IS_SOFTWARE, ".dlopen .dlopen_end .object .redirect .dlsym .call .driver",
     "name by path real error target reason lib owner"},
    {FIELD_IS_SOFTWARE, ".build .crash", "includes may_include libraries"},
    {FIELD_IS_MESSAGE, ".run_end .dropped", "error reason"},
    {FIELD_IS_PLACE, ".process .run .env " RETRACES, "cwd"},
    {FIELD_IS_MESSAGE, ".seen .uses .caches .places .shm", "refusal"},
    {FIELD_IS_PLACE, ".seen .uses .places .shm .weights", "spare lasting_spare mount checkout"},

    /* Bytecode, and the keys of caches */
    {FIELD_IS_PLACE, ".bytecode .bytecode.seen", "root prefix spare"},
    {FIELD_IS_MESSAGE, ".bytecode .changed", "refusal name before after"},
    {FIELD_IS_NAME, ".bytecode", "package"},

    /* Variables */
    {FIELD_IS_SOFTWARE, ".env",
     "LD_* DYLD_* GLIBC_TUNABLES PATH LIBRARY_PATH HOME VIRTUAL_ENV CONDA_PREFIX PYTHONUSERBASE "
     "CUDA_HOME CUDA_PATH CUDA_ROOT CUDNN_PATH ROCM_PATH CUDA_MODULE_* CUDA_DEVICE_ORDER "
     "CUDA_VISIBLE_DEVICES NVIDIA_* CUBLAS_* CC CXX CPATH *_INCLUDE_PATH TRITON_LIBCUDA_PATH "
     "TRITON_PTXAS_PATH TORCH_CUDA_ARCH_LIST OCL_ICD_VENDORS CUDATRACE_*"},
    {FIELD_IS_PLACE, ".env", "TMPDIR XDG_*"},
    {FIELD_IS_MESSAGE, ".env", "XLA_FLAGS *_SOCKET_IFNAME PYTORCH_*ALLOC_CONF"},

    /* Libraries and tools */
    {FIELD_IS_SOFTWARE, ".system", "kernel_module cache_folders distribution cudatrace"},
    {FIELD_IS_SOFTWARE, ".copies", "path real soname installation needed"},
    {FIELD_IS_NAME, ".copies", "version cuda package rival_packages"},
    {FIELD_IS_SOFTWARE, RETRACES, "requested requester error program library_path"},
    {FIELD_IS_SOFTWARE, ".lookups .lookups.places", "name requester found owner folder path"},
    {FIELD_IS_SOFTWARE, ".lack .nearest", "symbol version needer provider newest definers file"},
    {FIELD_IS_SOFTWARE, ".program .code .tools .toolkits .host_compilers", "path root nvcc"},
    {FIELD_IS_NAME, ".tools .toolkits .builds .needs", "name release builder cuda program"},
    {FIELD_IS_SOFTWARE, ".needs", "looked have least_release"},
    {FIELD_IS_MESSAGE, ".facts .checks", "unknown reason"},

    /* Packages */
    {FIELD_IS_SOFTWARE, ".pythons", "prefix executable tool sites anchors"},
    {FIELD_IS_PLACE, ".pythons", "manifest"},
    {FIELD_IS_NAME, ".checks", "rests_on"},
    {FIELD_IS_NAME, ".pythons .declarations", "declared name"},
    {FIELD_IS_SOFTWARE, ".declarations", "extras marker"},
    {FIELD_IS_NAME, PACKAGES " " PARTIES " .requires .required_by .rivals .unmet .held .changes",
     "name version cuda cudnn conda_name requirer requirer_version before after"},
    {FIELD_IS_SOFTWARE, PACKAGES " " PARTIES " .rivals",
     "site requirements conda_build channel tag file files lost_files binaries_for "
     "metadata_format"},
    {FIELD_IS_SOFTWARE, ".requires .required_by .unmet .held", "specifiers extra"},
    {FIELD_IS_MESSAGE, PACKAGES " .pythons", "from flaw"},
    {FIELD_IS_SOFTWARE, ".conflicts", "wanted requirements extra elsewhere installed_last"},
    {FIELD_IS_MESSAGE, ".conflicts", "name callee file hidden folders"},
    {FIELD_IS_MESSAGE, ".conflicts.setting", "names"},

    /* The state of a host */
    {FIELD_IS_SOFTWARE, ".state .gpu_uses .weights",
     "uuid interfaces hub_program program_folder sought_compiler spare_compiler format"},
    {FIELD_IS_PLACE, ".state.places .shm", "path"},
    {FIELD_IS_MESSAGE, ".state", "nccl_settings"},
};

static bool is_among(const char *record, const char *endings)
{
    text_list each = texts_split(endings, " ");
    EACH (ending, each)
        if (text_ends(record, *ending))
            return true;
    return !each.count;
}

static enum field_privacy privacy_of(const char *record, const char *name)
{
    for (size_t i = 0; i < COUNT(rows); i++)
        if (is_among(record, rows[i].records) && text_matches_any(rows[i].fields, name))
            return rows[i].privacy;
    return FIELD_IS_PRIVATE;
}

struct trace_field *field_member(struct trace_field *record, const char *name)
{
    struct map_entry *entry = map_put(&record->members, name);
    if (!entry->value) {
        const char *above = text_or(record->key, "");
        struct trace_field *field = entry->value = NEW(struct trace_field);
        *field = (struct trace_field){entry->key, text_format("%s.%s", above, name),
                                      .privacy = privacy_of(above, name)};
    }
    return entry->value;
}
