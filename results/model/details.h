/* What is known of a pool on a case, beside the figures of its rounds. */
#ifndef RESULTS_MODEL_DETAILS_H
#define RESULTS_MODEL_DETAILS_H

#include "results/model/events.h"

/* What every round of a pool on a case shares. */
struct row_settings {
    const char *design; /* Interned; "" if unknown. */
    const char *pin;    /* The placement policy. Interned; "" if unknown. */
    double workers;     /* The case's worker count; NAN if unknown. */
    /* The pool has no worker count, so a sweep over workers shows it only for comparison. */
    bool reference;
    struct facts params, pool_params; /* Durations are in ns. */
};

enum timeline_column {
    TIMELINE_TIME_NS,
    TIMELINE_THREADS,
    TIMELINE_ACTIVE,
    TIMELINE_IN_CALLERS,
    TIMELINE_QUEUED,
    TIMELINE_ARRIVED,
    TIMELINE_REJECTED,
    TIMELINE_LATENCY_MEAN_NS,
    TIMELINE_LATENCY_MAX_NS,
    TIMELINE_COLUMNS,
};

struct timeline_point {
    double values[TIMELINE_COLUMNS]; /* NAN for a column that was not recorded. */
};

/* The event counts and the timeline of a pool. A zeroed struct means that neither was recorded. The
 * strings are static or interned. */
struct explanation {
    const char *operation;            /* What the counts are per; NULL without --explain. */
    struct facts per_operation;       /* The pool's events and the CPU's counters. */
    const char *hardware_scope;       /* NULL, or whether the CPU's counters include the kernel. */
    const char *hardware_unavailable; /* NULL, or why the CPU's counters could not be read. */
    GArray *timeline;                 /* NULL, or of struct timeline_point. */
    struct event_window window;
};

void row_settings_clear(struct row_settings *settings);
void explanation_clear(struct explanation *explanation);

#endif
