#include "report/packages/origin.h"

#include "report/base/disk.h"
#include "report/base/parallel.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/base/watchdog.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/installation.h"
#include "report/packages/metadata.h"
#include "tracer/gpu/catalog.h"

static const struct installation *installation_of(struct origins *origins, const char *folder)
{
    struct map_entry *by_folder = map_put(&origins->by_folder, folder);
    if (!by_folder->value) {
        struct installation located = installation_locate(folder);
        struct map_entry *by_root = map_put(&origins->by_root, located.root);
        if (!by_root->value) {
            installation_read(&located);
            by_root->value = NEW(struct installation);
            *(struct installation *)by_root->value = located;
        }
        by_folder->value = by_root->value;
    }
    return by_folder->value;
}

static void header_read(struct copy *copy)
{
    if (!watchdog_admit(copy->path)) {
        copy->state = ELF_UNKNOWN;
        return;
    }
    struct elf_file file;
    elf_file_open(&file, copy->path);
    copy->state = file.state;
    copy->soname = text_copy(file.soname);
    copy->stub = file.state == ELF_OK && elf_file_is_stub(&file, copy->real);
    for (size_t i = 0; elf_file_needed(&file, i); i++)
        if (catalog_find(elf_file_needed(&file, i)))
            texts_add(&copy->needed, text_copy(elf_file_needed(&file, i)));
    copy->size = (int64_t)file.size;
    elf_file_close(&file);
}

/* A package's version is the file's only if the package is that library's own: cudatoolkit
 * 10.1.243 holds cuBLAS 10.2.1.243, and PyTorch's wheels hold whatever they like. */
static bool package_versions_library(const char *package, const char *path)
{
    const struct library_package *own = library_package(path);
    return own && ((own->pip && text_starts(package, own->pip)) ||
                   (own->conda && text_starts(package, own->conda)));
}

static const char *toolkit_of(const struct copy *copy, const struct installation *installation)
{
    const struct library *library = catalog_find(copy->path);
    if (!library || library->family == FAMILY_DRIVER)
        return NULL;
    struct release_range range = release_of_library(copy_own_name(copy), copy->version);
    if (library->family == FAMILY_TOOLKIT && installation->cuda &&
        release_within(installation->cuda, range))
        return installation->cuda;
    EACH (needed, copy->needed)
        range = release_narrow(range, release_of_library(*needed, NULL));
    return text_or(release_name(range), metadata_cuda_in_name(copy->package));
}

static void real_path_find(size_t index, void *copies)
{
    struct copy *copy = (struct copy *)copies + index;
    copy->real = text_or(disk_real_path(copy->path), copy->path);
}

static void header_read_at(size_t index, void *copies)
{
    header_read(((struct copy **)copies)[index]);
}

/* A library mostly has two links beside it, which lead to the same header. */
void origins_read_files(struct origins *origins, const text_list *paths)
{
    LIST(struct copy) copies = {0};
    EACH (path, *paths)
        if (!map_get(&origins->by_file, *path))
            LIST_ADD(copies)->path = *path;
    parallel_run(copies.count, real_path_find, copies.items);

    LIST(struct copy *) unread = {0};
    EACH (copy, copies) {
        struct copy *first = map_get(&origins->by_file, copy->real);
        if (!first)
            map_put(&origins->by_file, copy->real)->value = *LIST_ADD(unread) = first = copy;
        map_put(&origins->by_file, copy->path)->value = first;
    }
    parallel_run(unread.count, header_read_at, unread.items);
}

struct copy origin_identify(struct origins *origins, const char *path)
{
    origins_read_files(origins, &(text_list){.items = &path, .count = 1});
    struct copy copy = *(const struct copy *)map_get(&origins->by_file, path);
    copy.path = path;

    const struct installation *installation = installation_of(origins, path_folder(copy.real));
    copy.origin = installation->origin;
    copy.installation = installation->root;

    owner_list owners = installation_owners(installation, copy.real, copy.size);
    for (size_t i = 1; i < owners.count; i++)
        texts_add_once(&copy.rival_packages, owners.items[i].name);
    if (owners.count) {
        copy.package = owners.items[0].name;
        if (owners.items[0].certain && package_versions_library(copy.package, path))
            copy.version = owners.items[0].version;
    }
    copy.version = text_or(copy.version, copy_version_in_name(copy.real));
    copy.cuda = toolkit_of(&copy, installation);
    return copy;
}
