/* A word that the user typed, looked up among the valid ones, with a suggestion for a typo. */
#ifndef RESULTS_BASE_SUGGEST_H
#define RESULTS_BASE_SUGGEST_H

#include <glib.h>

/* The index of word in choices (which ends with NULL), in any letter case, though an exact
 * match comes first. Else -1, with an error such as "unknown WHAT 'word'; did you mean ...". */
int suggest_choice(const char *what, const char *word, const char *const *choices, GError **error);

#endif
