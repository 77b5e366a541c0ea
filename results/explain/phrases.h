/* The small parts that the answer's sentences are made of. */
#ifndef RESULTS_EXPLAIN_PHRASES_H
#define RESULTS_EXPLAIN_PHRASES_H

#include <glib.h>

/* Appends "a", "a and b", or past `most` of them "a, b and 3 more". */
void phrase_list(GString *text, const GPtrArray *items, guint most);
/* Appends "1 case" or "2 cases". */
void phrase_count(GString *text, size_t count, const char *noun);
/* Appends "1.42 times". */
void phrase_times(GString *text, double ratio);
/* Moves the text to the end of the sentences, unless it is empty, and frees it. */
void phrase_finish(GString *text, GPtrArray *sentences);

#endif
