#include "report/packages/site_files.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"

const char *pyvenv_value(const char *text, const char *key)
{
    const char *value = NULL;
    text_list lines = texts_split(text, "\r\n");
    EACH (line, lines) {
        const char *sign = strchr(*line, '=');
        if (sign && strcasecmp(text_trim(text_slice(*line, (size_t)(sign - *line))), key) == 0)
            value = text_trim(sign + 1);
    }
    return value;
}

bool pyvenv_sees_system(const char *text)
{
    const char *value = pyvenv_value(text, "include-system-site-packages");
    return !value || strcasecmp(value, "true") == 0;
}

text_list source_quoted_paths(const char *text)
{
    text_list paths = {0};
    for (const char *at = text; at && (at = strpbrk(at, "'\"")); at++) {
        size_t length = at[1] == '/' ? strcspn(at + 1, (char[]){*at, '\n', '\0'}) : 0;
        if (length > 1 && at[1 + length] == *at)
            texts_add(&paths, path_tidy(text_slice(at + 1, length)));
        at += length + (length && at[1 + length]);
    }
    return paths;
}

static void code_entries_add(path_entry_list *entries, const char *line)
{
    bool is_site = text_has(line, "addsitedir");
    text_list folders = source_quoted_paths(is_site || text_has(line, ".path") ? line : NULL);
    EACH (folder, folders)
        *LIST_ADD(*entries) = (struct path_entry){*folder, is_site, text_has(line, ".insert(0")};
}

path_entry_list pth_entries(const char *text, const char *site)
{
    path_entry_list entries = {0};
    text_list lines = texts_split(text, "\r\n");
    EACH (line, lines)
        if (text_starts(*line, "import ") || text_starts(*line, "import\t"))
            code_entries_add(&entries, *line);
        else if (**line != '#' && *text_trim(*line))
            LIST_ADD(entries)->folder = path_tidy(path_join(site, text_trim(*line)));
    return entries;
}
