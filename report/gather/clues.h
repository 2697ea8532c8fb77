/* What a failure may be about, where its message does not say: the words of the code that it arose
 * in, and of the job's arguments. */
#ifndef REPORT_GATHER_CLUES_H
#define REPORT_GATHER_CLUES_H

#include "report/machine/state/weights.h"
#include "report/trace/trace.h"

/* That of its message, or else of the code that raised it; or NULL. */
const char *clue_to_topic(const struct statement *statement);

/* Both put the most direct first. */
clue_list clues_to_files(const struct process *process, const struct statement *statement);
typedef LIST(int) port_list;
port_list clues_to_port(const struct process *process, const struct statement *statement);

/* The file that the loader found and could not map, or NULL if that is not why the load failed. */
const char *clue_to_unmapped_file(const struct facts *facts, const struct load *load);

/* What Python's subprocess did not find, or NULL. A path may be the folder to start in. */
const char *clue_to_program(const struct statement *statement);

#endif
