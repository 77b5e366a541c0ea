/* Reads and compares contexts as JSON text, for callers that do not use JSON themselves. */
#ifndef RESULTS_FILE_CONTEXT_TEXT_H
#define RESULTS_FILE_CONTEXT_TEXT_H

#include "results/model/context.h"

/* Parses the text of a Google Benchmark report. Returns a context in which only `host` is
 * filled. */
struct run_context *context_from_report(const char *report);

/* Describes the first difference under any of the NULL-ended keys, as in "plan[2].rounds was 15 and
 * is now 9", and stores that key's index in *which. Returns NULL if there is no difference. Free
 * the text with g_free. */
char *context_difference(const struct run_context *then, const struct run_context *now,
                         const char *const *keys, size_t *which);

#endif
