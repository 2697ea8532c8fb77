#include "report/packages/installation.h"

#include <fnmatch.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/parallel.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/wheels.h"
#include "report/packages/manifest.h"
#include "report/packages/metadata.h"
#include "report/packages/python.h"
#include "tracer/gpu/catalog.h"

/* How far a library lies below its root at most: targets/x86_64-linux/lib/stubs. */
enum { DEEPEST = 4 };

static const char *const system_folders[] = {
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/lib/*-linux-gnu*",
    "/lib/*-linux-gnu*",
    "/usr/lib/wsl/*",
    "/usr/lib/nvidia*",
    "/usr/local/nvidia/*",
    "/run/opengl-driver/*",
    "/.singularity.d/libs",
};

static const struct {
    const char *file;
    enum origin origin;
} landmarks[] = {
    {"conda-meta", ORIGIN_CONDA},       {"version.json", ORIGIN_TOOLKIT},
    {"version.txt", ORIGIN_TOOLKIT},    {"bin/nvcc", ORIGIN_TOOLKIT},
    {"include/cuda.h", ORIGIN_TOOLKIT}, {"dist-info", ORIGIN_TOOLKIT},
};

/* Only through folders that a toolkit or conda has, so that a project is not its parent's. */
static bool is_inner_folder(const char *folder)
{
    static const char *const names[] = {"lib",   "lib64", "stubs",        "targets", "extras",
                                        "CUPTI", "nvvm",  COMPAT_FOLDERS, NULL};
    return text_index(names, path_base(folder)) >= 0 || text_ends(path_folder(folder), "/targets");
}

struct installation installation_locate(const char *folder)
{
    const char *site = python_site_of(path_join(folder, ""));
    const char *wheels = strstr(folder, "/nvidia/");
    if (!site && wheels &&
        disk_glob(text_slice(folder, (size_t)(wheels - folder)), "*.dist-info").count)
        site = text_slice(folder, (size_t)(wheels - folder));
    if (site)
        return (struct installation){.root = site, .origin = ORIGIN_WHEEL};

    for (size_t i = 0; i < COUNT(system_folders); i++)
        if (fnmatch(system_folders[i], folder, 0) == 0)
            return (struct installation){.root = folder, .origin = ORIGIN_SYSTEM};

    const char *root = folder;
    for (int depth = 0; depth < DEEPEST && is_inner_folder(root); depth++)
        root = path_folder(root);
    for (size_t i = 0; i < COUNT(landmarks); i++)
        if (disk_has(path_join(root, landmarks[i].file)))
            return (struct installation){.root = root, .origin = landmarks[i].origin};
    bool named = text_starts(path_base(root), "cuda") && root != folder;
    return (struct installation){.root = root, .origin = named ? ORIGIN_TOOLKIT : ORIGIN_FOLDER};
}

struct wheel {
    struct package package;
    const char *record;
    listed_file_list files;
};

static void record_read(size_t index, void *wheels)
{
    struct wheel *wheel = (struct wheel *)wheels + index;
    const char *text = disk_read(wheel->record);
    wheel->files = manifest_record(text_or(text, "")).compiled;
    memory_free((void *)text);
}

static void wheels_read(struct installation *installation, const char *folder)
{
    LIST(struct wheel) wheels = {0};
    text_list names = disk_list(folder);
    EACH (name, names) {
        struct package package = {0};
        if (metadata_from_folder_name(*name, &package) && python_package_matters(package.name))
            *LIST_ADD(wheels) =
                (struct wheel){package, .record = text_format("%s/%s/RECORD", folder, *name)};
    }
    parallel_run(wheels.count, record_read, wheels.items);
    EACH (wheel, wheels) {
        EACH (file, wheel->files)
            *LIST_ADD(installation->claims) =
                (struct wheel_file){file->path, file->size, wheel->package};
        if (!wheel->files.count)
            *LIST_ADD(installation->wheels) = wheel->package;
    }
}

/* The runtime's version is the toolkit's. Without one, the folder's name may tell. */
static const char *toolkit_release(const struct installation *installation)
{
    static const char *const patterns[] = {"libcudart.so.*.*.*", "lib*/libcudart.so.*.*.*",
                                           "targets/*/lib/libcudart.so.*.*.*"};
    text_list releases = {0};
    for (size_t i = 0; i < COUNT(patterns); i++) {
        text_list files = disk_glob(installation->root, patterns[i]);
        EACH (file, files)
            texts_add_once(&releases, version_cut(copy_version_in_name(*file), 2));
    }
    EACH (claim, installation->claims)
        if (text_starts(claim->package.name, library_package("libcudart.so")->pip))
            texts_add_once(&releases, version_cut(claim->package.version, 2));
    const char *named = text_between(path_base(installation->root), "cuda-", "/");
    if (!releases.count && version_part(named, 1) >= 0)
        return text_format("%d.%d", version_part(named, 0), version_part(named, 1));
    return releases.count == 1 ? releases.items[0] : NULL;
}

void installation_read(struct installation *installation)
{
    const char *root = installation->root;
    if (installation->origin == ORIGIN_CONDA)
        installation->conda_records = disk_list(path_join(root, "conda-meta"));
    else if (installation->origin == ORIGIN_WHEEL)
        wheels_read(installation, root);
    else if (installation->origin != ORIGIN_SYSTEM)
        wheels_read(installation, path_join(root, "dist-info"));

    /* Wheels are installed one by one, so one's release says nothing of its neighbour's. */
    if (installation->origin != ORIGIN_WHEEL)
        installation->cuda = toolkit_release(installation);
}

/* A record is called NAME-VERSION-BUILD.json and lists its files in quotes. */
static void conda_owners(const struct installation *installation, const char *path,
                         owner_list *owners)
{
    const struct library_package *library = library_package(path);
    const char *listed = text_format("\"%s\"", path + strlen(installation->root) + 1);
    EACH (record, installation->conda_records) {
        if (!text_starts(*record, CONDA_WHOLE_TOOLKIT "-") &&
            !(library && library->conda && text_starts(*record, library->conda)))
            continue;
        text_list parts = texts_split(*record, "-");
        const char *text = disk_read(text_format("%s/conda-meta/%s", installation->root, *record));
        bool lists = text_has(text, listed);
        memory_free((void *)text);
        if (parts.count < 3 || !lists)
            continue;
        parts.count -= 2;
        *LIST_ADD(*owners) =
            (struct owner){texts_join(&parts, "-"), parts.items[parts.count], true};
    }
}

static int compare_certainty(const void *a, const void *b)
{
    return ((const struct owner *)b)->certain - ((const struct owner *)a)->certain;
}

owner_list installation_owners(const struct installation *installation, const char *path,
                               int64_t size)
{
    owner_list owners = {0};
    if (installation->origin == ORIGIN_CONDA)
        conda_owners(installation, path, &owners);

    /* In a tree that was moved out of site-packages, only the name and size are left to go by. */
    bool in_place = installation->origin == ORIGIN_WHEEL;
    EACH (claim, installation->claims) {
        if (!text_equal(path_base(claim->path), path_base(path)))
            continue;
        if (in_place ? text_equal(path_join(installation->root, claim->path), path)
                     : claim->size == size)
            *LIST_ADD(owners) = (struct owner){claim->package.name, claim->package.version,
                                               !claim->size || claim->size == size};
    }
    LIST_SORT(owners, compare_certainty);
    if (owners.count > 1 && owners.items[1].certain)
        owners.items[0].certain = false;

    const struct library_package *library = library_package(path);
    EACH (wheel, installation->wheels)
        if (!owners.count && library && library->pip && text_has(path, "/nvidia/") &&
            (text_equal(wheel->name, library->pip) ||
             text_starts(wheel->name, text_format("%s-cu", library->pip))))
            *LIST_ADD(owners) = (struct owner){wheel->name, wheel->version, true};
    return owners;
}
