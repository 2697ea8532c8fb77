/* A module that a full disk, a crash or a broken copy has damaged. Python then complains of its
 * syntax or of a name that it lacks, as it would of a release that does not fit. */
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/conflicts/kinds.h"

/* A write that fails keeps whole blocks. */
enum { BLOCK = 4096 };

/* Python does not name a file that it could not read at all, so these are the ones that the last
 * frame imports. An import that is relative or computed is taken to stay within its package. */
static text_list files_imported(const struct traceback *traceback)
{
    const struct owned_frame *last = traceback_last(traceback);
    import_list imports = source_imports(frame_statement(traceback, last));
    text_list files = {0};
    EACH (import, imports)
        texts_add_once(&files, module_find(traceback->inquiry, import->module).file);
    if (!imports.count && last->party.kind == PARTY_PACKAGE)
        texts_add(&files, last->frame->file);
    return files;
}

static const char *top_package_of(const char *path)
{
    while (strlen(path) > 1 && disk_has(path_join(path_folder(path), "__init__.py")))
        path = path_folder(path);
    return path;
}

static struct conflict bytecode_find(const struct traceback *traceback)
{
    const frame_list *frames = &traceback->statement->frames;
    if (!text_equal(frames->items[frames->count - 1].function, "_compile_bytecode"))
        return (struct conflict){0};
    struct conflict conflict = {0};
    text_list files = files_imported(traceback);
    EACH (file, files) {
        texts_add_once(&conflict.folders, top_package_of(*file));
        conflict.kind = CONFLICT_BAD_BYTECODE;
    }
    return conflict;
}

struct search {
    const char *site;
    const char *path; /* in the site; NULL to seek a file with zeros in it */
    int64_t size;     /* with which it was installed */
};

static bool has_zeros(const char *path)
{
    struct stat status;
    const char *text = text_ends(path, ".py") && disk_stat(path, &status) ? disk_read(path) : NULL;
    bool has = text && (off_t)strlen(text) < status.st_size;
    if (text && *text)
        memory_free((void *)text);
    return has;
}

static void file_visit(const struct listed_file *file, void *data)
{
    struct search *search = data;
    if (!search->path && has_zeros(path_join(search->site, file->path)))
        search->path = text_copy(file->path);
    if (text_equal(file->path, search->path))
        search->size = file->size;
}

static struct conflict loss_of(const struct party *owner, const struct search *search)
{
    return (struct conflict){CONFLICT_LOST_FILE,
                             *owner,
                             *owner,
                             search->path,
                             .file = path_join(search->site, search->path),
                             .wanted = text_format("%lld", (long long)search->size)};
}

static struct conflict zeros_find(const struct traceback *traceback)
{
    text_list files = files_imported(traceback);
    EACH (file, files) {
        struct party owner = party_of_file(traceback->inquiry, *file);
        struct search search = {.site = owner.site};
        if (owner.installed)
            installed_visit_code(owner.installed, file_visit, &search);
        if (search.size)
            return loss_of(&owner, &search);
    }
    return (struct conflict){0};
}

/* A file that still parses may have been shortened on purpose, unless it ends where a block does.
 */
static struct conflict cut_find(const struct traceback *traceback, const char *file, bool parses)
{
    struct party owner = party_of_file(traceback->inquiry, file);
    struct stat status;
    if (!owner.installed || !disk_stat(file, &status) || (parses && status.st_size % BLOCK))
        return (struct conflict){0};
    struct search search = {owner.site, .path = path_below(file, owner.site)};
    installed_visit_code(owner.installed, file_visit, &search);
    return status.st_size < search.size ? loss_of(&owner, &search) : (struct conflict){0};
}

struct conflict conflict_of_damage(const struct traceback *traceback)
{
    const struct complaint *complaint = &traceback->complaint;
    if (!traceback->inquiry->index)
        return (struct conflict){0};
    if (text_has(traceback->statement->message, "cannot contain null bytes"))
        return zeros_find(traceback);
    struct conflict conflict = bytecode_find(traceback);
    if (!conflict.kind &&
        (complaint->kind == COMPLAINT_NO_IMPORT || complaint->kind == COMPLAINT_NO_NAME))
        conflict = cut_find(
            traceback,
            text_or(complaint->file, module_find(traceback->inquiry, complaint->subject).file),
            true);
    if (!conflict.kind)
        conflict = cut_find(traceback, traceback_last(traceback)->frame->file,
                            !traceback_is_of_type(traceback, "SyntaxError IndentationError"));
    return conflict;
}
