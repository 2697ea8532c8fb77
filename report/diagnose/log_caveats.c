#include "report/diagnose/log_caveats.h"

#include "report/base/text.h"

static const char *outlived_describe(const struct symptom *error)
{
    return text_format("The job went on for %s after its last error, in line %lld of %s: %s",
                       text_count((size_t)error->said->lines_after, "line"),
                       (long long)error->statement->line, error->process->log_file->name,
                       symptom_quote(error));
}

void log_caveats_add(text_list *caveats, const struct log *log, const struct job_outcome *outcome)
{
    if (outcome->outlived)
        texts_add(caveats, outlived_describe(outcome->outlived));
    if (!outcome->root)
        texts_add(caveats, "A job that hangs or is killed may print nothing about it, and its "
                           "errors may have gone to another file.");
    EACH (file, log->files)
        if (file->cut_short)
            texts_add(caveats, text_format("%s breaks off, so its end is unknown.", file->name));
    if (log->dropped)
        texts_add(caveats,
                  text_format("The log holds too many errors to keep. At least %lld were left out, "
                              "the repeated ones first.",
                              (long long)log->dropped));
    if (outcome->root)
        texts_add(caveats, log->here ? "This machine was examined as it is now, which may not be "
                                       "as it was for the job."
                                     : "This goes by the text alone. On the machine that wrote it, "
                                       "add --here to have that examined too.");
}
