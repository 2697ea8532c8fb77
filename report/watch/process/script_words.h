/* Looks for words in the code of a Python script. */
#ifndef REPORT_WATCH_PROCESS_SCRIPT_WORDS_H
#define REPORT_WATCH_PROCESS_SCRIPT_WORDS_H

#include "report/base/list.h"

/* Comments and docstrings do not count. False for a file that is large or cannot be read. */
bool script_has_any(const char *path, const text_list *words);

#endif
