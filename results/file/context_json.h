/* Converts a result file's "context" object to and from struct run_context. */
#ifndef RESULTS_FILE_CONTEXT_JSON_H
#define RESULTS_FILE_CONTEXT_JSON_H

#include "results/model/context.h"

#include <json.h>

/* Returns NULL and sets the error if this release cannot read the context's format. */
struct run_context *context_from_json(json_object *object, GError **error);
json_object *context_to_json(const struct run_context *context);

/* These two functions convert only the context's `fitness` and `warnings`, which a run appends to
 * its journal every few seconds. */
void conditions_from_json(struct run_context *context, json_object *object);
json_object *conditions_into_json(const struct run_context *context, json_object *object);

void tuning_into_json(const struct tuning_record *tuning, json_object *object);

/* Parses the text of a Google Benchmark report. Returns a context in which only `host` is
 * filled. */
struct run_context *context_from_report(const char *report);

/* Describes the first difference under any of the NULL-ended keys, as in "plan[2].rounds was 15 and
 * is now 9", and stores that key's index in *which. Returns NULL if there is no difference. Free
 * the text with g_free. */
char *context_difference(const struct run_context *then, const struct run_context *now,
                         const char *const *keys, size_t *which);

#endif
