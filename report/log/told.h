/* What a log tells of the machine that wrote it: in the lists of pip, uv and conda, and in the
 * output of collect_env and nvidia-smi. */
#ifndef REPORT_LOG_TOLD_H
#define REPORT_LOG_TOLD_H

#include "report/base/map.h"
#include "report/machine/facts.h"
#include "report/words/line.h"

struct telling {
    struct facts *facts;
    struct map places; /* of the packages in their list, by name, counted from 1 */
    bool in_table;     /* the lines before were a list of packages */
};

/* True if the line is a part of such a description. */
bool told_take(struct telling *telling, const struct text_line *line);

/* Adds what the tables know of the releases that were named: their CUDA, and their pins. */
void told_complete(struct facts *facts);

#endif
