/* The requests that a parent process sends to a child. These structs are sent as raw bytes. */
#ifndef HARNESS_PROCESS_REQUEST_H
#define HARNESS_PROCESS_REQUEST_H

#include "workloads/runtime/workload.h"

#include <limits.h>

/* Tells a child where to find the copy of a plug-in or a task, and lets the child detect a change
 * in a shared library that was not copied. Only `snapshot` is set until library_describe has
 * run. */
struct library_copy {
    char snapshot[PATH_MAX];      /* The snapshot's folder. */
    char outside_libraries[4096]; /* Paths of the libraries that are not copied, one per line. */
    char stamp[65];               /* A digest of those libraries' sizes and modification times. */
};

/* Everything that a child needs to open the pool that the parent chose. */
struct pool_address {
    char name[64];
    char path[PATH_MAX];
    struct library_copy copy;
    char settings[8192]; /* The plug-in's settings, as lines of key=value. */
};

/* Everything that a child needs to load the user's task. The path is empty if there is no task. */
struct task_address {
    char path[PATH_MAX];
    struct library_copy copy;
    char argument[LONGEST_TASK_ARG + 1];
};

enum { ANY_CPU = -1, PINNING_PRODUCERS = 1024, PINNING_WORKERS = 4096 };

/* An OS CPU index for each thread, or ANY_CPU. */
struct pinning {
    int producer_count, worker_count;
    int producers[PINNING_PRODUCERS];
    int workers[PINNING_WORKERS];
};

enum trial_purpose { TRIAL_CALIBRATING, TRIAL_TIMING, TRIAL_COUNTING, TRIAL_RECORDING };

/* The pointers in `setting` are invalid in the child, which restores them from `pool` and
 * `workload`. */
struct trial_request {
    enum trial_purpose purpose;
    struct pool_address pool;
    struct task_address task;
    char workload[64];
    struct workload_setting setting;
    /* `operations` is 0 when calibrating; the trial then runs for setting.time_ns. */
    int64_t operations;
    int64_t least_ns; /* If the operations end sooner than this, the trial runs more of them. */
    double steps_per_us;
    uint64_t seed;
    bool producers_alone;
    struct pinning pinning;
};

#endif
