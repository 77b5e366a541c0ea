/* Builds a result set from the parts of a file, which may come in any order. The parts are
 * borrowed. Errors name only the cause; the reader adds the place in the file. */
#ifndef RESULTS_FILE_BUILDER_H
#define RESULTS_FILE_BUILDER_H

#include "results/model/result_set.h"

#include <json.h>

struct result_builder {
    struct result_set *set;
    GHashTable *cases; /* Maps a case's name to its struct result_case. */
    GHashTable *pools; /* Maps the result of pool_key to a struct result_pool. */
    /* Holds histograms under the name CASE/POOL, because they may come before the pool's rows. */
    GHashTable *histograms;
    GHashTable *explanations; /* Maps CASE/POOL to the JSON of that pool's explanation. */
    bool has_context;
};

void result_builder_start(struct result_builder *builder, const char *path);
bool result_builder_add_context(struct result_builder *builder, json_object *context,
                                GError **error);
bool result_builder_add_row(struct result_builder *builder, json_object *row, GError **error);
bool result_builder_add_failure(struct result_builder *builder, json_object *failure,
                                GError **error);
bool result_builder_add_histograms(struct result_builder *builder, const char *name,
                                   json_object *histograms, GError **error);
bool result_builder_add_explanation(struct result_builder *builder, json_object *explanation,
                                    GError **error);
/* Returns the set, sorted in the order of its plan, and frees the builder's tables. */
struct result_set *result_builder_finish(struct result_builder *builder);

/* Finds or adds a pool. */
struct result_pool *result_builder_pool(struct result_builder *builder, const char *case_name,
                                        const char *pool);
/* Stores the row's finite numbers in `result`. real_time and cpu_time are multiplied by
 * ns_per_unit. */
void result_builder_store(struct result_pool *result, json_object *row, int round,
                          double ns_per_unit);

/* Adds a row that another program wrote with any version of Google Benchmark. If the row holds no
 * timing, its benchmark gets a status instead, so that the benchmark is still listed. */
bool gbench_import_row(struct result_builder *builder, json_object *row, GError **error);

#endif
