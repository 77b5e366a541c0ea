/* Reads the text of --target. */
#ifndef HARNESS_TUNE_TARGET_TEXT_H
#define HARNESS_TUNE_TARGET_TEXT_H

#include "harness/simulate/target.h"

#include <glib.h>

/* Adds tasks_rejected=0 unless the text limits that metric: a task that never ran has no latency,
 * so rejecting would be the easiest way to meet any target. */
bool target_parse(const char *text, struct target *target, GError **error);

#endif
