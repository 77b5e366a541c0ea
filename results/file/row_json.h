/* Converts a file's rows, failures and explanations to and from JSON. */
#ifndef RESULTS_FILE_ROW_JSON_H
#define RESULTS_FILE_ROW_JSON_H

#include "results/model/context.h"
#include "results/model/row.h"
#include "results/model/status.h"

#include <json.h>

/* These check the required fields. The writer calls them too, so it never saves what the reader
 * would refuse. */
bool row_json_check(json_object *row, GError **error);
bool failure_json_check(json_object *failure, GError **error);
bool explanation_json_check(json_object *explanation, GError **error);

struct row_settings settings_from_json(json_object *row);
GStrv worker_cpus_from_json(json_object *row);
struct explanation explanation_from_json(json_object *object);
struct failure failure_from_json(json_object *object);

/* `pool` is the pool's label. The returned object does not include the row's histograms. */
json_object *row_to_json(const struct planned_case *planned, const char *pool,
                         const struct row_settings *settings, const struct row *row);
json_object *explanation_to_json(const struct planned_case *planned, const char *pool,
                                 const struct explanation *explanation);
json_object *failure_to_json(const struct planned_case *planned, const char *pool,
                             const struct failure *failure);

#endif
