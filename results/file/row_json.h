/* Converts a file's rows, failures and explanations to and from JSON. */
#ifndef RESULTS_FILE_ROW_JSON_H
#define RESULTS_FILE_ROW_JSON_H

#include "results/model/context.h"
#include "results/model/row.h"
#include "results/model/status.h"

#include <json.h>

/* These check that the required fields are present and valid. */
bool row_json_check(json_object *row, GError **error);
bool failure_json_check(json_object *failure, GError **error);
bool explanation_json_check(json_object *explanation, GError **error);

struct row_settings settings_from_json(json_object *row);
GStrv worker_cpus_from_json(json_object *row);
struct explanation explanation_from_json(json_object *object);
struct failure failure_from_json(json_object *object);

/* `pool` is an index into planned->pools. A row's object does not include its histograms. */
json_object *row_to_json(const struct planned_case *planned, guint pool,
                         const struct row_settings *settings, const struct row *row);
json_object *explanation_to_json(const struct planned_case *planned, guint pool,
                                 const struct explanation *explanation);
json_object *failure_to_json(const struct planned_case *planned, guint pool,
                             const struct failure *failure);

#endif
