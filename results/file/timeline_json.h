/* What --timeline records, as JSON. */
#ifndef RESULTS_FILE_TIMELINE_JSON_H
#define RESULTS_FILE_TIMELINE_JSON_H

#include "results/model/details.h"

#include <json.h>

GArray *timeline_from_json(json_object *object);
void timeline_into_json(const GArray *timeline, json_object *object);

/* The window has no events if the object is missing, or does not say what part it holds. */
struct event_window window_from_json(json_object *object);
void window_into_json(const struct event_window *window, json_object *object);

#endif
