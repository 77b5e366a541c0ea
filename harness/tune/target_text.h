/* Reads the text of --target. */
#ifndef HARNESS_TUNE_TARGET_TEXT_H
#define HARNESS_TUNE_TARGET_TEXT_H

#include "harness/simulate/target.h"

#include <glib.h>

/* A task that never ran has no latency, so rejecting would be the easiest way to meet most targets.
 * This function therefore adds tasks_rejected=0, unless the text already accounts for rejections.
 */
bool target_parse(const char *text, struct target *target, GError **error);

#endif
