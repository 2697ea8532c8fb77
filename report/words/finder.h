/* Looks for hundreds of keys in a text at once, at the cost of one look-up in a table for every
 * second byte. Most lines of a long log hold none, and this is all that they cost. */
#ifndef REPORT_WORDS_FINDER_H
#define REPORT_WORDS_FINDER_H

#include "report/base/list.h"
#include "report/words/shape.h"

enum { FINDER_SHORTEST_KEY = 5 };

typedef LIST(struct span) span_list;
typedef LIST(size_t) index_list;

struct finder *finder_new(const span_list *keys);

/* The indexes of the keys that the text holds, each once. They last until the next search. */
const index_list *finder_search(struct finder *finder, const char *text, size_t length);

#endif
