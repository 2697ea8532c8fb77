#include "report/packages/installed.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/units.h"
#include "report/base/version.h"
#include "report/knowledge/package_files.h"
#include "report/packages/conda_record.h"
#include "report/packages/metadata.h"
#include "report/packages/site_files.h"

enum {
    LARGEST_METADATA = 4000 * 1000,
    LARGEST_LISTING = 60 * 1000 * 1000,
    MOST_REQUIREMENTS = 5000,
    LONGEST_REQUIREMENT = 2000,
    MOST_FOLDERS = 1000, /* of one package */
    MOST_PROJECTS = 20,
    MOST_ENTRIES = 50000 /* in one search for a package's compiled files */
};

static void flaw_note(struct package *package, const char *path, const char *flaw)
{
    package->flaw = text_or(package->flaw, text_format("%s %s", path_base(path), flaw));
}

/* NULL for a file that is absent or flawed. The text is a block of its own, to be freed. */
static char *text_read(struct package *package, const char *path, size_t limit)
{
    struct stat status;
    if (!disk_stat(path, &status))
        return NULL;
    if ((size_t)status.st_size > limit) {
        flaw_note(package, path, text_format("is larger than %s", units_bytes(limit)));
        return NULL;
    }
    const char *text = disk_read(path);
    if (!text || strlen(text) < (size_t)status.st_size) {
        flaw_note(package, path, text ? "is not text" : "cannot be read");
        return NULL;
    }
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *rest = text_starts(text, byte_order_mark) ? text + strlen(byte_order_mark) : NULL;
    return rest ? memmove((char *)text, rest, strlen(rest) + 1) : (char *)text;
}

static char *member_read(struct installed *installed, const char *name, size_t limit)
{
    return text_read(&installed->package, path_join(installed->metadata, name), limit);
}

static const char *first_field(const char *text, const char *name)
{
    text_list values = manifest_field(text_or(text, ""), name);
    return values.count ? values.items[0] : NULL;
}

static void needs_read(struct installed *installed, const char *file, const text_list *lines)
{
    bool too_much = lines->count > MOST_REQUIREMENTS;
    EACH (line, *lines)
        too_much |= strlen(*line) > LONGEST_REQUIREMENT;
    if (too_much) {
        flaw_note(&installed->package, file, "has too many requirements, or too long a one");
        return;
    }
    const char *python = text_between(installed->package.site, "/python3.", "/");
    struct marker_setting setting =
        marker_setting_here(python ? text_format("3.%d", version_part(python, 0)) : NULL);
    installed->needs = manifest_needs(lines, &setting);
}

/* An egg's folder need not have a version in its name, and its egg-info may be just this file. */
static void description_read(struct installed *installed, const char *file)
{
    struct package *package = &installed->package;
    char *text = text_read(package, file, LARGEST_METADATA);
    const char *version = first_field(text, "Version");
    if (!version)
        flaw_note(package, file, text ? "names no version" : "is missing");
    package->version = text_or(package->version, text_or(version, "unknown"));

    const char *pythons = first_field(text, "Requires-Python");
    installed->pythons = pythons ? text_replace(pythons, " ", "") : NULL;
    text_list lines = manifest_field(text_or(text, ""), "Requires-Dist");
    if (!lines.count && !text_ends(installed->metadata, ".dist-info"))
        lines = manifest_egg_requirements(member_read(installed, "requires.txt", LARGEST_METADATA));
    needs_read(installed, file, &lines);
    if (installed->needs.count)
        installed->gpu_requirements = metadata_gpu_requirements(&lines);
    memory_free(text);
}

static void folder_add(text_list *folders, const char *folder)
{
    if (folders->count < MOST_FOLDERS && disk_has_folder(folder))
        texts_add_once(folders, disk_real_path(folder));
}

/* `stem` is the path of a module without its ending: a folder, a source file or a compiled one. */
static void module_add(struct installed *installed, const char *stem)
{
    const char *source = text_format("%s.py", stem);
    bool is_source = disk_has(source);
    text_list *files = is_source ? &installed->modules : &installed->compiled_stems;
    folder_add(&installed->folders, stem);
    if (files->count < MOST_FOLDERS && (is_source || !disk_has(stem)))
        texts_add_once(files, is_source ? source : stem);
}

/* What a source tree offers for import, where nothing names its modules. */
static text_list modules_offered(const char *base)
{
    text_list names = {0}, starts = disk_glob(base, "*/__init__.py");
    EACH (start, starts)
        if (!path_is_beside_code(path_base(path_folder(*start))))
            texts_add(&names, path_base(path_folder(*start)));
    return names;
}

/* Where no list of files tells, a package holds the modules that it names, or else its namesake. */
static void modules_add(struct installed *installed, const char *base)
{
    text_list names =
        texts_split(member_read(installed, "top_level.txt", LARGEST_METADATA), "\r\n");
    if (!names.count && !path_within(base, installed->package.site))
        names = modules_offered(base);
    if (!names.count)
        texts_add(&names, text_replace(installed->package.name, "-", "_"));
    for (size_t i = 0; i < names.count && i < MOST_FOLDERS; i++)
        if (!strpbrk(names.items[i], "./"))
            module_add(installed, path_join(base, names.items[i]));
}

/* Each build backend writes its own kind of finder, but all spell out where the modules are: as a
 * folder, as a source file, or without an ending. */
static void finder_follow(struct installed *installed, const char *text)
{
    text_list paths = source_quoted_paths(text);
    for (size_t i = 0; i < paths.count && i < MOST_FOLDERS; i++) {
        const char *path = paths.items[i];
        path = text_ends(path, "/__init__.py") ? path_folder(path)
               : text_ends(path, ".py")        ? text_slice(path, strlen(path) - strlen(".py"))
                                               : path;
        bool known = path_within(path, installed->package.site);
        EACH (folder, installed->folders)
            known |= path_within(path, *folder);
        if (!known) {
            installed->package.route = ROUTE_EDITABLE;
            module_add(installed, path);
        }
    }
}

/* A .pth file names the folder above the modules. That may be another environment's site. */
static void pth_follow(struct installed *installed, const char *text)
{
    path_entry_list entries = pth_entries(text, installed->package.site);
    EACH (entry, entries)
        if (!entry->is_site && !path_within(entry->folder, installed->package.site) &&
            !text_ends(entry->folder, "-packages") && installed->projects.count < MOST_PROJECTS &&
            disk_has_folder(entry->folder)) {
            installed->package.route = ROUTE_EDITABLE;
            folder_add(&installed->projects, entry->folder);
            modules_add(installed, entry->folder);
        }
}

static void pointer_follow(struct installed *installed, const char *file)
{
    const char *text = text_read(&installed->package, file, LARGEST_METADATA);
    (text_ends(file, ".py") ? finder_follow : pth_follow)(installed, text);
}

static void record_read(struct installed *installed)
{
    const char *site = installed->package.site;
    char *text = member_read(installed, "RECORD", LARGEST_LISTING);
    if (text && *text && !strchr(text, ','))
        flaw_note(&installed->package, "RECORD", "is no list of files");
    installed->listed = text_has(text, ",");
    struct listing listing = manifest_record(installed->listed ? text : "");
    memory_free(text);

    installed->compiled = listing.compiled;
    EACH (file, installed->compiled) {
        file->path = path_join(site, file->path);
        file->path = strstr(file->path, "./") ? path_tidy(file->path) : file->path;
    }
    EACH (top, listing.tops)
        if (**top && !strchr(*top, '.') && !text_equal(*top, "__pycache__") &&
            installed->folders.count < MOST_FOLDERS)
            texts_add_once(&installed->folders, path_join(site, *top));
        else if (text_ends(*top, ".py") && installed->modules.count < MOST_FOLDERS)
            texts_add(&installed->modules, path_join(site, *top));
    if (!installed->listed)
        modules_add(installed, site);
    for (size_t i = 0; i < listing.pointers.count && i < MOST_FOLDERS; i++)
        pointer_follow(installed, path_join(site, listing.pointers.items[i]));
}

static void wheel_read(struct installed *installed)
{
    struct package *package = &installed->package;
    description_read(installed, path_join(installed->metadata, "METADATA"));
    record_read(installed);
    const char *source = member_read(installed, "direct_url.json", LARGEST_METADATA);
    if (source && !manifest_direct_url(source, package))
        flaw_note(package, "direct_url.json", "is malformed");
    if (package->route == ROUTE_EDITABLE) {
        folder_add(&installed->projects, package->source);
        installed->listed = false;
    }
}

/* `base` holds its modules. */
static void egg_read(struct installed *installed, const char *base)
{
    const char *metadata = installed->metadata;
    description_read(installed,
                     disk_has_folder(metadata) ? path_join(metadata, "PKG-INFO") : metadata);
    modules_add(installed, base);
}

/* What `setup.py develop` leaves: a link to the source folder, which holds the metadata. */
static bool egg_link_read(struct installed *installed)
{
    struct package *package = &installed->package;
    path_entry_list entries =
        pth_entries(text_read(package, installed->metadata, LARGEST_METADATA), package->site);
    text_list found = disk_glob(entries.count ? entries.items[0].folder : NULL, "*.egg-info");
    if (!found.count)
        return false;
    installed->metadata = found.items[0];
    package->route = ROUTE_EDITABLE;
    package->source = entries.items[0].folder;
    folder_add(&installed->projects, package->source);
    egg_read(installed, package->source);
    return true;
}

struct installed *installed_read(const char *site, const char *entry)
{
    static const char *const endings[] = {".dist-info", ".egg-info", ".egg", ".egg-link", NULL};
    const char *ending = strrchr(entry, '.'), *path = path_join(site, entry);
    /* pip marks what it is removing with a tilde, and an interrupted one leaves that behind. */
    if (text_index(endings, ending) < 0 || ending == entry || *entry == '~')
        return NULL;
    struct installed *installed = NEW(struct installed);
    *installed = (struct installed){.package = {.site = site}, .metadata = path};
    if (metadata_from_folder_name(entry, &installed->package)) {
        wheel_read(installed);
        return installed;
    }

    bool is_link = text_equal(ending, ".egg-link");
    const char *stem = text_slice(entry, (size_t)(ending - entry));
    installed->package.name =
        metadata_normal_name(is_link ? stem : text_slice(stem, strcspn(stem, "-")));
    if (is_link)
        return egg_link_read(installed) ? installed : NULL;
    if (text_equal(ending, ".egg")) {
        installed->metadata = path_join(path, "EGG-INFO");
        folder_add(&installed->folders, path);
        if (!installed->folders.count)
            return NULL; /* a zipped one */
    }
    if (text_equal(ending, ".dist-info"))
        wheel_read(installed);
    else
        egg_read(installed, text_equal(ending, ".egg") ? path : site);
    return installed;
}

struct installed *installed_read_conda(const char *prefix, const char *entry,
                                       text_list *metadata_folders)
{
    struct package package = {.site = prefix};
    if (!conda_record_name(entry, &package))
        return NULL;
    const char *path = text_format("%s/conda-meta/%s", prefix, entry);
    char *text = text_read(&package, path, LARGEST_LISTING);
    struct conda_record record = {0};
    if (!conda_record_read(text_or(text, ""), &record))
        flaw_note(&package, path, "is malformed");
    memory_free(text);

    package.requested = record.requested;
    package.channel = record.channel;
    EACH (file, record.compiled)
        file->path = path_join(prefix, file->path);
    EACH (folder, record.metadata_folders)
        texts_add(metadata_folders, path_join(prefix, *folder));
    struct installed *installed = NEW(struct installed);
    *installed = (struct installed){package, .conda_record = path, .needs = record.needs,
                                    .compiled = record.compiled, .listed = true};
    return installed;
}

static void compiled_search(struct installed *installed, const char *folder, size_t *entries)
{
    text_list names = disk_list(folder);
    EACH (name, names) {
        if (++*entries > MOST_ENTRIES)
            return;
        if (manifest_is_compiled(*name))
            LIST_ADD(installed->compiled)->path = path_join(folder, *name);
        else if (!strchr(*name, '.') && !text_equal(*name, "__pycache__") &&
                 !disk_link_target(path_join(folder, *name)))
            compiled_search(installed, path_join(folder, *name), entries);
    }
}

/* An extension module may stand by itself, as flash_attn_2_cuda does beside flash_attn. */
static void lone_modules_search(struct installed *installed)
{
    const char *folder = NULL;
    text_list names = {0};
    EACH (stem, installed->compiled_stems) {
        if (!text_equal(folder, path_folder(*stem)))
            names = disk_list(folder = path_folder(*stem));
        const char *start = text_format("%s.", path_base(*stem));
        EACH (name, names)
            if (text_starts(*name, start) && text_ends(*name, ".so"))
                LIST_ADD(installed->compiled)->path = path_join(folder, *name);
    }
}

const listed_file_list *installed_compiled(struct installed *installed)
{
    bool editable = installed->package.route == ROUTE_EDITABLE;
    size_t entries = 0;
    EACH (folder, installed->folders)
        if (!installed->listed && !(editable && path_within(*folder, installed->package.site)) &&
            !text_ends(path_folder(*folder), ".egg"))
            compiled_search(installed, *folder, &entries);
    if (!installed->listed)
        lone_modules_search(installed);
    installed->listed = true;
    return &installed->compiled;
}

int64_t installed_size(const struct installed *installed, const struct listed_file *file)
{
    if (file->size || !installed->conda_record)
        return file->size;
    const char *prefix = path_folder(path_folder(installed->conda_record));
    char *text = text_read(&(struct package){0}, installed->conda_record, LARGEST_LISTING);
    int64_t size = text ? conda_record_size(text, path_below(file->path, prefix)) : 0;
    memory_free(text);
    return size;
}

void installed_visit_code(const struct installed *installed, listed_file_visit *visit, void *data)
{
    char *text =
        text_read(&(struct package){0}, path_join(installed->metadata, "RECORD"), LARGEST_LISTING);
    if (text)
        manifest_record_visit_code(text, visit, data);
    memory_free(text);
}

const char *installed_lists(const struct installed *installed, const char *start)
{
    char *text =
        text_read(&(struct package){0}, path_join(installed->metadata, "RECORD"), LARGEST_LISTING);
    const char *line =
        !text || text_starts(text, start) ? text : strstr(text, text_format("\n%s", start));
    const char *file = NULL;
    if (line) {
        line += *line == '\n';
        file = path_join(installed->package.site, text_slice(line, strcspn(line, ",\n")));
    }
    memory_free(text);
    return file;
}

bool installed_requires(const struct installed *installed, const char *name)
{
    EACH (need, installed->needs)
        if (!need->extra && text_equal(need->name, name))
            return true;
    return false;
}

struct package installed_package(const struct installed *installed)
{
    struct package package = installed->package;
    if (!installed->metadata || package.conda_name)
        return package;
    const char *folder = installed->metadata;
    const char *installer =
        text_read(&package, path_join(folder, "INSTALLER"), LONGEST_REQUIREMENT);
    package.installer = installer ? text_trim(installer) : NULL;
    package.tag =
        first_field(text_read(&package, path_join(folder, "WHEEL"), LARGEST_METADATA), "Tag");
    /* uv writes the file for every package. */
    package.requested =
        !text_equal(package.installer, "uv") && disk_has(path_join(folder, "REQUESTED"));
    return package;
}
