/* The workload and pool settings that help to explain a row's measurements, as typed fields. */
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
    double task_ns; /* The sum of a task's mean work and mean sleep. */
    double work_ns, gap_ns, stall_ns, deadline_ns;
    double speed;
    bool own_tasks;  /* A task runs the user's function or reads a working set. */
    bool only_joins; /* The computation is fib or an empty tree, so it does nothing but join. */
    bool is_loop;
    const char *trace_file; /* The path is interned, or NULL if the workload has no trace. */
    /* The number of distinct CPUs on which any worker was allowed to run. */
    double worker_cpus;

    double core, max, capacity, keepalive_ns;
    const char *reject; /* The rejection policy. It is "abort" if the pool has no such key. */
    bool core_timeout, unbounded, handoff, lifo, caller_runs, threads_first;
    bool no_threads, thread_per_task;
    bool asks_caller_to_run; /* The pool's settings allow a task to run on its submitter. */
};

struct setup setup_of(const struct row_settings *settings, GStrv worker_cpus);

#endif
