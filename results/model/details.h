/* What is known of a pool on a case, beside the figures of its rounds. */
#ifndef RESULTS_MODEL_DETAILS_H
#define RESULTS_MODEL_DETAILS_H

#include "results/model/facts.h"

/* What every round of a pool on a case shares. */
struct row_settings {
    const char *design; /* Interned; "" if unknown. */
    const char *pin;    /* The placement policy. Likewise. */
    double workers;     /* The case's size; NAN if unknown. */
    bool reference;     /* The pool has no size, and stands beside a sweep over workers. */
    struct facts params, pool_params; /* Durations are in ns. */
};

enum timeline_column {
    TIMELINE_TIME_NS,
    TIMELINE_THREADS,
    TIMELINE_ACTIVE,
    TIMELINE_IN_CALLERS,
    TIMELINE_QUEUED,
    TIMELINE_REJECTED,
    TIMELINE_LATENCY_MEAN_NS,
    TIMELINE_LATENCY_MAX_NS,
    TIMELINE_COLUMNS,
};

struct timeline_point {
    double values[TIMELINE_COLUMNS]; /* NAN for one that it lacks. */
};

/* All zero is none. Its texts are static or interned. */
struct explanation {
    const char *operation;            /* What the counts are per; NULL without --explain. */
    struct facts per_operation;       /* The pool's events and the CPU's counters. */
    const char *hardware_scope;       /* NULL, or whether the CPU's counters include the kernel. */
    const char *hardware_unavailable; /* NULL, or why there are none. */
    GArray *timeline;                 /* NULL, or of struct timeline_point. */
};

void row_settings_clear(struct row_settings *settings);
void explanation_clear(struct explanation *explanation);

#endif
