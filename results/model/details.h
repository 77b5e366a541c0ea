/* The data about one pool on one case, other than the measurements of its rounds. */
#ifndef RESULTS_MODEL_DETAILS_H
#define RESULTS_MODEL_DETAILS_H

#include "results/model/events.h"

/* The settings that are the same in every round of one pool on one case. */
struct row_settings {
    const char *design; /* The design's name as an interned string, or "" if it is unknown. */
    const char *pin;    /* The placement policy as an interned string, or "" if it is unknown. */
    double workers;     /* The case's worker count; NAN if unknown. */
    /* Set if the pool has no worker count. A sweep over workers then shows the pool only for
     * comparison. */
    bool reference;
    bool no_threads;      /* The pool runs each task on the thread that submits it. */
    bool thread_per_task; /* The pool starts a new thread for each task. */
    /* The settings of the workload and of the pool. Durations are in ns. */
    struct facts params, pool_params;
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
    double values[TIMELINE_COLUMNS]; /* A value is NAN if its column was not recorded. */
};

/* The event counts and the timeline of a pool. A zeroed struct means that neither was recorded. The
 * strings are static or interned. */
struct explanation {
    /* Names the operation, such as "task", that the counts are divided by. It is NULL without
     * --explain. */
    const char *operation;
    /* The counts of pool events and the CPU's counters, each divided by the number of
     * operations. */
    struct facts per_operation;
    /* Says whether the CPU's counters include the kernel. It may be NULL. */
    const char *hardware_scope;
    /* Says why the CPU's counters could not be read. It is NULL otherwise. */
    const char *hardware_unavailable;
    /* Each element is a struct timeline_point. The array may be NULL. */
    GArray *timeline;
    struct event_window window;
};

void row_settings_clear(struct row_settings *settings);
void explanation_clear(struct explanation *explanation);

#endif
