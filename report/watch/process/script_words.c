#include "report/watch/process/script_words.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/text.h"

enum { LARGEST_SCRIPT = 1 << 20 };

/* Of the string that starts here, with its quotes. One in single quotes ends with its line. */
static size_t string_length(const char *start, size_t quotes)
{
    const char *at = start + quotes;
    while (*at && strncmp(at, start, quotes) != 0 && (quotes > 1 || *at != '\n'))
        at += *at == '\\' && at[1] ? 2 : 1;
    return (size_t)(at - start) + (*at ? quotes : 0);
}

/* A string in triple quotes is prose, or code that has been switched off. */
static const char *code_of(const char *text)
{
    struct buffer code = {0};
    while (*text) {
        bool is_string = strchr("'\"", *text);
        bool is_triple = is_string && text[1] == *text && text[2] == *text;
        size_t length = is_string      ? string_length(text, is_triple ? 3 : 1)
                        : *text == '#' ? strcspn(text, "\n")
                                       : strcspn(text, "'\"#");
        if (!is_triple && *text != '#')
            buffer_add_bytes(&code, text, length);
        text += length;
    }
    return buffer_text(&code);
}

bool script_has_any(const char *path, const text_list *words)
{
    struct stat status;
    const char *text =
        disk_stat(path, &status) && status.st_size < LARGEST_SCRIPT ? disk_read(path) : NULL;
    const char *code = text ? code_of(text) : NULL;
    EACH (word, *words)
        if (text_has(code, *word))
            return true;
    return false;
}
