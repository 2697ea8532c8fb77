/* Redacts any bytes as a program's last words, and as a field of each kind. */
#include <assert.h>
#include <stdint.h>

#include "report/base/text.h"
#include "report/redact/paths.h"
#include "report/redact/prose.h"
#include "report/redact/statements.h"
#include "report/trace/saved_statements.h"
#include "report/words/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = text_slice((const char *)data, size);
    struct privacy *privacy = NEW(struct privacy);
    statement_list statements = statements_read(text), loaded = {0};
    EACH (statement, statements)
        statement_learn(privacy, *statement);
    text_list paths = prose_paths(text);
    EACH (path, paths)
        paths_add_software(privacy, *path);
    EACH (statement, statements)
        statement_hide(privacy, (struct statement *)*statement);
    for (enum hiding hiding = HIDE_PATHS; hiding <= HIDE_ALL; hiding++)
        prose_hide(privacy, text, hiding);

    json_t *saved = statements_save(&statements);
    statements_load(saved, &loaded);
    assert(loaded.count == statements.count);
    json_decref(saved);
    memory_release_all();
    return 0;
}
