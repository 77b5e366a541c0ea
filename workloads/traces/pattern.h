/* Reads a log by a regular expression, whose named groups give the times and their meaning: start
 * or end, and work or sleep, each with an optional unit, as in sleep_ms. With both start and end,
 * and no duration, a task sleeps in between. */
#ifndef WORKLOADS_TRACES_PATTERN_H
#define WORKLOADS_TRACES_PATTERN_H

#include "workloads/traces/log.h"

struct log_pattern {
    const char *request;
    /* Matches the lines to skip among those that `request` does not match; the rest count as not
     * understood. NULL for a user's pattern, which skips every line that it does not match. */
    const char *no_request;
    /* As in struct log_reader. A NULL meaning is built from the groups' names. */
    const char *meaning, *cure;
    /* Optional. Matches requests that the server itself sent. They count only if the log has no
     * other requests, as in a gateway's log. */
    const char *outbound;
    /* Optional. Fills in the duration of a request whose sleep group matched nothing. */
    void (*work_out_sleep)(const GMatchInfo *match, GString *sleep);
};

bool pattern_read(struct input *input, const struct log_pattern *pattern,
                  struct trace_builder *builder, GError **error);

#endif
