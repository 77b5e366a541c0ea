/* Converts the data that --timeline records to and from JSON. */
#ifndef RESULTS_FILE_TIMELINE_JSON_H
#define RESULTS_FILE_TIMELINE_JSON_H

#include "results/model/details.h"

#include <json.h>

GArray *timeline_from_json(json_object *object);
void timeline_into_json(const GArray *timeline, json_object *object);

/* Returns a window with no events if `object` is NULL, or does not describe a valid part of the
 * trial. */
struct event_window window_from_json(json_object *object);
void window_into_json(const struct event_window *window, json_object *object);

#endif
