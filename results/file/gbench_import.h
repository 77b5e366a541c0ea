/* Imports the rows of a file that another program wrote with any version of Google Benchmark. */
#ifndef RESULTS_FILE_GBENCH_IMPORT_H
#define RESULTS_FILE_GBENCH_IMPORT_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

struct result_builder;

/* Adds one row to the set. If the row holds no timing, its benchmark gets a status instead, so that
 * the benchmark is still listed. */
bool gbench_import_row(struct result_builder *builder, json_object *row, GError **error);

#endif
