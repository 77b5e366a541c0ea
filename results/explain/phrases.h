/* The small parts that the answer's sentences are made of. */
#ifndef RESULTS_EXPLAIN_PHRASES_H
#define RESULTS_EXPLAIN_PHRASES_H

#include <glib.h>

/* Appends "a", "a and b" or "a, b and c", using `conjunction` in place of "and". */
void phrase_list(GString *text, const GPtrArray *items, const char *conjunction);
/* Returns the items as "a, b and c". Free the text with g_free. */
char *phrase_list_text(const GPtrArray *items);
/* Appends "1 case" or "2 cases". */
void phrase_count(GString *text, size_t count, const char *noun);
/* Formats a ratio with few digits, as in "1.04", "2.4" or "13". Free the text with g_free. */
char *phrase_ratio(double ratio);
/* Appends a space if the text is not empty, and then these words with a capital letter. */
void phrase_start(GString *text, const char *words);
/* Appends `text` to `sentences` unless it is empty. Frees `text` in either case. */
void phrase_finish(GString *text, GPtrArray *sentences);

#endif
