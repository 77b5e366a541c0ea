/* What a reader should know before trusting one pool's figures. */
#ifndef RESULTS_EXPLAIN_NOTES_H
#define RESULTS_EXPLAIN_NOTES_H

#include "results/analysis/compared_case.h"

/* Returns the pool's notes separated by semicolons, or "" if it has none. Free the text with
 * g_free. */
char *notes_of_pool(const struct compared_case *each, const struct compared_pool *pool);
/* The share of the submitted tasks that were rejected. NAN if none were submitted, or if the case
 * rejects tasks on purpose. */
double notes_rejected_share(const struct compared_pool *pool);

#endif
