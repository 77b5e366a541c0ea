/* Reads a log with a regular expression whose named groups give the times. The groups are start or
 * end, and work or sleep. Each name may have a unit, as in sleep_ms. If a pattern has both start
 * and end but no duration, a task sleeps from its start to its end. */
#ifndef WORKLOADS_TRACES_PATTERN_H
#define WORKLOADS_TRACES_PATTERN_H

#include "workloads/traces/log.h"

struct log_pattern {
    const char *request;
    /* A line that does not match `request` is skipped if it matches this pattern, and otherwise
     * counts as not understood. This is NULL for a user's pattern, and then every unmatched line is
     * skipped. */
    const char *no_request;
    /* struct log_reader explains these two fields. If `meaning` is NULL, it is built from the
     * groups' names. */
    const char *meaning, *cure;
    /* This optional pattern matches requests that the server itself sent. They count only if the
     * log has no other requests, as in a gateway's log. */
    const char *outbound;
    /* This optional function fills in the duration of a request whose sleep group matched
     * nothing. */
    void (*work_out_sleep)(const GMatchInfo *match, GString *sleep);
};

bool pattern_read(struct input *input, const struct log_pattern *pattern,
                  struct trace_builder *builder, GError **error);

#endif
