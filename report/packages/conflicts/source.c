#include "report/packages/conflicts/source.h"

#include <ctype.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"

enum { LONGEST_STATEMENT = 8000, MOST_ENTRIES = 20000 /* in one search of a package */ };

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static const char *name_next(const char *text, const char *from, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    for (const char *at = from; at && length && (at = strstr(at, name)); at += length)
        if ((at == text || !is_name_letter(at[-1])) && !is_name_letter(at[length]))
            return at;
    return NULL;
}

const char *source_find_name(const char *text, const char *name)
{
    return name_next(text, text, name);
}

static size_t statement_length(const char *start)
{
    size_t length = 0;
    for (int open = 0; start[length] && length < LONGEST_STATEMENT; length++) {
        open += !!strchr("([{", start[length]) - !!strchr(")]}", start[length]);
        if (start[length] == '\n' && open <= 0 && !(length && start[length - 1] == '\\'))
            break;
    }
    return length;
}

const char *source_statement(const char *text, int64_t line)
{
    for (int64_t at = 1; text && at < line; at++)
        text = (text = strchr(text, '\n')) ? text + 1 : NULL;
    return text && line > 0 ? text_trim(text_slice(text, statement_length(text))) : NULL;
}

/* Each of `names` is "a.b" or "a.b as c". */
static void imports_add(import_list *imports, const char *names, const char *from)
{
    text_list entries = texts_split(names, ",");
    EACH (entry, entries) {
        text_list words = texts_split(*entry, " \t\r\n()\\");
        if (!words.count)
            continue;
        const char *first = words.items[0];
        bool renamed = words.count > 2 && text_equal(words.items[1], "as");
        *LIST_ADD(*imports) =
            (struct import){renamed ? words.items[2] : text_slice(first, strcspn(first, ".")),
                            text_or(from, first)};
    }
}

import_list source_imports(const char *text)
{
    import_list imports = {0};
    for (const char *line = text; line && *(line += strspn(line, " \t\r\n"));) {
        bool plain = text_starts(line, "import "), from = text_starts(line, "from ");
        size_t length = plain || from ? statement_length(line) : strcspn(line, "\n");
        const char *statement = plain || from ? text_slice(line, length) : "";
        const char *names = strstr(statement, "import ");
        if (names && !text_starts(statement, "from ."))
            imports_add(&imports, names + strlen("import "),
                        from ? text_between(statement, "from ", " ") : NULL);
        line += length;
    }
    return imports;
}

static bool follows(const char *text, const char *at, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(at - text) >= length && memcmp(at - length, word, length) == 0;
}

static bool is_assigned(const char *text, const char *at, const char *after)
{
    return (follows(text, at, "self.") || follows(text, at, "\n    ")) &&
           (text_starts(after, " = ") || text_starts(after, ": "));
}

const char *source_definition(const char *text, enum definition kind, const char *name)
{
    for (const char *at = text; (at = name_next(text, at, name)); at++) {
        const char *after = at + strlen(name);
        if (kind == DEFINES_CLASS ? follows(text, at, "class ") && *after && strchr("(:[", *after)
                                  : follows(text, at, "def ") ||
                                        (kind == DEFINES_ATTRIBUTE && is_assigned(text, at, after)))
            return at;
    }
    return NULL;
}

struct search {
    enum definition kind;
    const char *name;
    size_t entries;
};

static bool file_defines(const struct search *search, const char *path)
{
    const char *text = text_ends(path, ".py") || text_ends(path, ".pyi") ? disk_read(path) : NULL;
    bool defines = source_definition(text, search->kind, search->name);
    if (text && *text)
        memory_free((void *)text);
    return defines;
}

/* Tests and private copies of other packages define names that the package does not offer. */
static const char *folder_search(struct search *search, const char *folder)
{
    static const char *const passed_over[] = {"__pycache__", "tests",  "test",   "include",
                                              "_vendor",     "vendor", "extern", NULL};
    text_list names = disk_list(folder);
    const char *found = NULL;
    for (size_t i = 0; !found && i < names.count && search->entries++ < MOST_ENTRIES; i++) {
        const char *path = path_join(folder, names.items[i]);
        if (strchr(names.items[i], '.'))
            found = file_defines(search, path) ? path : NULL;
        else if (text_index(passed_over, names.items[i]) < 0)
            found = folder_search(search, path);
    }
    return found;
}

const char *package_definition(const struct installed *installed, enum definition kind,
                               const char *name)
{
    struct search search = {kind, name, 0};
    EACH (file, installed->modules)
        if (file_defines(&search, *file))
            return *file;
    EACH (folder, installed->folders) {
        const char *found = folder_search(&search, *folder);
        if (found)
            return found;
    }
    return NULL;
}
