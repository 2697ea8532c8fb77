#include "report/packages/audit/listed_paths.h"

#include <string.h>

#include "report/base/text.h"
#include "report/knowledge/package_files.h"
#include "report/packages/metadata.h"

enum { LARGEST_NAMESPACE_FILE = 1000 };

bool listed_path_is_imported(const char *path)
{
    return !text_starts(path, "..") && !path_is_beside_code(path);
}

bool listed_path_is_own(const struct installed *installed, const char *path)
{
    const char *top = metadata_normal_name(text_slice(path, strcspn(path, "/.")));
    const char *name = installed->package.name;
    return installed->folders.count + installed->modules.count == 1 || text_has(name, top) ||
           text_has(top, text_slice(name, strcspn(name, "-")));
}

bool listed_file_may_declare_namespace(const struct listed_file *file)
{
    return text_ends(file->path, "/__init__.py") && file->size <= LARGEST_NAMESPACE_FILE;
}
