/* Looks up a word that the user typed among the valid words, and suggests a correction for a
 * typo. */
#ifndef RESULTS_BASE_SUGGEST_H
#define RESULTS_BASE_SUGGEST_H

#include <glib.h>

/* Returns the index of `word` in the NULL-ended choices, ignoring case unless one matches exactly.
 * If none matches, returns -1 and sets an error such as "unknown WHAT 'word'; did you mean ...". */
int suggest_choice(const char *what, const char *word, const char *const *choices, GError **error);

#endif
