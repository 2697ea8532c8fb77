/* Run by the build: copies a template from stdin to stdout, with each @NAME@ filled in from the
 * command's own tables. */
#include <stdio.h>
#include <stdlib.h>

#include "report/base/text.h"
#include "report/packaging/generate.h"
#include "tracer/format/event.h"

static void version_write(struct buffer *text)
{
    buffer_add(text, CUDATRACE_VERSION);
}

static const struct {
    const char *mark;
    void (*write)(struct buffer *text);
} parts[] = {
    {"@VERSION@", version_write},
    {"@MANUAL_COMMANDS@", manual_write_commands},
    {"@MANUAL_FINDINGS@", manual_write_findings},
    {"@BASH_TABLE@", completion_write_bash},
    {"@ZSH_COMMANDS@", completion_write_zsh_commands},
    {"@ZSH_ARGUMENTS@", completion_write_zsh_arguments},
    {"@ERROR_CAUSES@", errors_write_causes},
    {"@ERROR_OTHER_CAUSES@", errors_write_other_causes},
    {"@ERROR_WRAPPERS@", errors_write_wrappers},
    {"@ERROR_CASCADES@", errors_write_cascades},
    {"@ERROR_NOISE@", errors_write_noise},
};

int main(void)
{
    char *template = NULL;
    if (getdelim(&template, &(size_t){0}, '\0', stdin) < 0)
        return 1;
    const char *filled = text_copy(template);
    free(template);
    for (size_t i = 0; i < COUNT(parts); i++) {
        struct buffer text = {0};
        parts[i].write(&text);
        filled = text_replace(filled, parts[i].mark, text_trim(buffer_text(&text)));
    }
    return fputs(filled, stdout) < 0 || fflush(stdout) != 0;
}
