/* Reads a log by a regular expression, whose named groups give the times and their meaning: start
 * or end, and work or sleep, each with an optional unit, as in sleep_ms. With both start and end,
 * and no duration, a task sleeps in between. */
#ifndef WORKLOADS_TRACES_PATTERN_H
#define WORKLOADS_TRACES_PATTERN_H

#include "workloads/traces/log.h"

struct log_pattern {
    const char *request;
    const char *no_request;     /* Tried on the lines that `request` leaves. May be NULL. */
    const char *meaning, *cure; /* As in struct log_reader. The groups' names if meaning is NULL. */
};

bool pattern_read(struct input *input, const struct log_pattern *pattern, struct reading *reading,
                  GError **error);

#endif
