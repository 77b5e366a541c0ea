/* Reads a log by a regular expression, whose named groups give the times and their meaning: start
 * or end, and work or sleep, each with an optional unit, as in sleep_ms. With both start and end,
 * and no duration, a task sleeps in between. */
#ifndef WORKLOADS_TRACES_PATTERN_H
#define WORKLOADS_TRACES_PATTERN_H

#include "workloads/traces/log.h"

struct log_pattern {
    const char *request;
    /* Tried on the lines that `request` leaves; the rest are not understood. NULL for a pattern of
     * the user's, which leaves lines out on purpose. */
    const char *no_request;
    const char *meaning, *cure; /* As in struct log_reader. The groups' names if meaning is NULL. */
    /* Optional. Requests that the server made itself. They count only if the log has no others, as
     * a gateway's has not. */
    const char *outbound;
    /* Optional. Fills in the duration of a request whose sleep group matched nothing. */
    void (*work_out_sleep)(const GMatchInfo *match, GString *sleep);
};

bool pattern_read(struct input *input, const struct log_pattern *pattern, struct reading *reading,
                  GError **error);

#endif
