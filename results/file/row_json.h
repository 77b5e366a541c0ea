/* A file's rows, failures and explanations. */
#ifndef RESULTS_FILE_ROW_JSON_H
#define RESULTS_FILE_ROW_JSON_H

#include "results/model/row.h"
#include "results/model/status.h"

#include <json.h>

struct row_settings settings_from_json(json_object *row);
GStrv worker_cpus_from_json(json_object *row);
struct explanation explanation_from_json(json_object *object);
struct failure failure_from_json(json_object *object);

#endif
