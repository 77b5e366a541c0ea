/* The rows of a file that another program wrote with Google Benchmark, of any version. */
#ifndef RESULTS_FILE_GBENCH_IMPORT_H
#define RESULTS_FILE_GBENCH_IMPORT_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

struct result_builder;

/* If a row holds no sample, its benchmark gets a status instead, so that it is still listed. */
bool gbench_import_row(struct result_builder *builder, json_object *row, GError **error);

#endif
