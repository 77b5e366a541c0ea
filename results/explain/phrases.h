/* The small parts that the answer's sentences are made of. */
#ifndef RESULTS_EXPLAIN_PHRASES_H
#define RESULTS_EXPLAIN_PHRASES_H

#include <glib.h>

/* Appends "a", "a and b" or "a, b and c", with this word in place of "and". */
void phrase_list(GString *text, const GPtrArray *items, const char *conjunction);
/* Returns such a list with "and". Free it with g_free. */
char *phrase_list_text(const GPtrArray *items);
/* Appends "1 case" or "2 cases". */
void phrase_count(GString *text, size_t count, const char *noun);
/* A ratio with no more digits than a person would say: "1.04", "2.4" or "13". Free it with g_free.
 */
char *phrase_ratio(double ratio);
/* Appends a space if the text is not empty, and then these words with a capital letter. */
void phrase_start(GString *text, const char *words);
/* Moves the text to the end of the sentences, unless it is empty, and frees it. */
void phrase_finish(GString *text, GPtrArray *sentences);

#endif
