/* Reads any bytes as each kind of package metadata, and as a message of the loader. */
#include "report/packages/metadata.h"

#include <assert.h>
#include <string.h>

#include "report/base/text.h"
#include "report/base/version.h"
#include "report/machine/loads/load_error.h"
#include "report/packages/conda_record.h"
#include "report/packages/site_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void code_check(const struct listed_file *file, void *data)
{
    assert(*file->path && file->size >= 0 && !data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = text_slice((const char *)data, size);
    struct marker_setting setting = {"3.11", "x86_64", NULL};
    text_list sources[] = {manifest_field(text, "Requires-Dist"), manifest_egg_requirements(text)};
    for (size_t i = 0; i < COUNT(sources); i++) {
        metadata_gpu_requirements(&sources[i]);
        need_list needs = manifest_needs(&sources[i], &setting);
        EACH (need, needs) {
            assert(*need->name && !text_has(need->specifiers, ";"));
            version_satisfies("12.4.127", text_or(need->specifiers, ""));
        }
    }
    marker_holds(text, &setting);
    struct listing listing = manifest_record(text);
    EACH (file, listing.compiled)
        assert(manifest_is_compiled(file->path) && file->size >= 0);
    manifest_record_visit_code(text_slice(text, strlen(text)), code_check, NULL);
    path_entry_list entries = pth_entries(text, "/site");
    EACH (entry, entries)
        assert(*entry->folder == '/');
    pyvenv_sees_system(text);

    struct conda_record record = {0};
    conda_record_read(text, &record);
    for (size_t i = 0; i < record.compiled.count && i < 4; i++)
        assert(conda_record_size(text, record.compiled.items[i].path) >= 0);

    struct package package = {0};
    manifest_direct_url(text, &package);
    conda_record_name(text, &package);
    if (metadata_from_folder_name(text, &package))
        metadata_cuda_in_name(package.name);
    const char *value = metadata_build_value(text, "cuda");
    assert(!value || strstr(text, value));
    struct load_error error = load_error_read(text);
    assert(!error.subject || text_starts(text, error.subject));
    memory_release_all();
    return 0;
}
