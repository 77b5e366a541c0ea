/* The keys of a workload and of a pool that explain a row's figures, as typed fields. */
#ifndef RESULTS_MODEL_SETUP_H
#define RESULTS_MODEL_SETUP_H

#include "results/model/details.h"

/* Traffic whose rate is `factor` times as high for the first part of each period. */
struct surge {
    double factor; /* 0 if there are no surges. */
    int64_t length_ns, period_ns;
};

/* Returns the mean rate divided by the rate between the surges. */
double surge_mean_factor(struct surge surge);

/* A number is NAN, and a switch is false, where the workload or the pool has no such key. */
struct setup {
    double producers, clients, subtasks, backlog;
    double rate; /* The mean rate, with any surges. */
    struct surge surge;
    double task_ns; /* The mean work and sleep together. */
    double work_ns, gap_ns, stall_ns, deadline_ns;
    double speed;
    bool own_tasks;  /* A task runs the user's function or reads a working set. */
    bool only_joins; /* The computation is fib, which does no work between its joins. */
    bool is_loop;
    const char *trace_file; /* Interned, or NULL. */
    double worker_cpus;     /* How many CPUs the workers were allowed, all together. */

    double core, max, capacity, keepalive_ns;
    const char *reject; /* The rejection policy. A pool without that key refuses the task. */
    bool core_timeout, unbounded, handoff, lifo, caller_runs, threads_first;
    bool no_threads, thread_per_task;
    bool asks_caller_to_run; /* Its spec says that a submitter may run tasks. */
};

struct setup setup_of(const struct row_settings *settings, GStrv worker_cpus);

#endif
