/* Contexts, where a caller needs them as a file spells them. */
#ifndef RESULTS_FILE_CONTEXT_TEXT_H
#define RESULTS_FILE_CONTEXT_TEXT_H

#include "results/model/context.h"

/* A context with only its host, from the text of a Google Benchmark report. */
struct run_context *context_from_report(const char *report);

/* The first place at which the two differ under one of the NULL-ended keys, such as "plan[2].rounds
 * was 15 and is now 9", with that key's index in *which; or NULL. Free it with g_free. */
char *context_difference(const struct run_context *then, const struct run_context *now,
                         const char *const *keys, size_t *which);

#endif
