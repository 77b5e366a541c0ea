/* What is submitted and when. A workload sets up, runs n operations and tears down; it knows pools
 * only through pool.h. job.h runs one and proves that its tasks ran. */
#ifndef WORKLOADS_RUNTIME_WORKLOAD_H
#define WORKLOADS_RUNTIME_WORKLOAD_H

#include "pools/pool.h"
#include "workloads/traces/recording.h"

#include <pthread.h>

enum lifecycle_phase { PHASE_CREATE, PHASE_GROW, PHASE_SHUTDOWN };
enum open_arrival { ARRIVAL_POISSON, ARRIVAL_CONSTANT };

/* The keys of every workload. Each workload's table names its own. */
struct workload_params {
    int producers;
    struct key_distribution work;
    struct key_distribution sleep;
    bool stack_cache;
    int backlog;
    int depth;
    int size;
    int64_t gap_ns;
    enum lifecycle_phase phase;
    double rate;
    enum open_arrival arrival;
    int64_t stall_ns;
    int clients; /* 0 unless the workload has them. */
    int subtasks;
    const char *file; /* Not valid in a trial's process, which has the recording instead. */
    double speed, stretch;
    struct recording recording; /* All zero unless the workload replays one. */
};

/* What a workload is asked to run. */
struct workload_setting {
    struct workload_params params;
    const struct pool_design *design;
    struct pool_config config;
    int workers;      /* The case's size, for pools that have none of their own. */
    int64_t time_ns;  /* How long a trial should measure. */
    bool time_is_set; /* By the user; if not, a paced workload may run on for its percentiles. */
};

/* How many operations make a trial. */
struct workload_length {
    int64_t granule;   /* The count must be a multiple of this. */
    int64_t scheduled; /* The count, if a schedule fixes it; 0 if it has to be calibrated. */
    double paced_ns;   /* How long that schedule lasts. */
};

struct job;

struct workload {
    const char *name;
    const char *summary;
    const char *operation;     /* What real_time is. */
    const char *headline;      /* The metric to compare by default; NULL for real_time. */
    const struct key *keys;    /* Besides workload_common_keys; may be NULL. */
    const char *pool_defaults; /* "key=value,..." for the pools that have those keys, or NULL. */
    bool times_tasks;          /* It fills the wait, service and latency histograms. */
    bool has_ideal_queue;      /* Its timed tasks are logged for one. */
    bool tasks_submit;         /* Its tasks submit tasks. */
    bool has_foreign_tasks;    /* The peers of peers/foreign.h can run it. */
    bool fresh_pool;           /* The timed part must not inherit the warm-up's threads. */

    /* Optional. What one operation is, if not a "task". */
    const char *(*unit)(const struct workload_params *params);
    /* Optional. Its own part of workload_prepare. */
    bool (*prepare)(struct workload_params *params, GError **error);
    /* Optional. NULL if it can run, else the reason. */
    const char *(*unsupported)(const struct workload_setting *setting);
    /* Optional; without it any calibrated count will do. */
    struct workload_length (*length)(const struct workload_setting *setting);
    /* Each of these three reports trouble through job_fail. */
    void (*set_up)(struct job *job);
    /* Returns real_time, in ns, once every task that can finish has finished. */
    double (*run)(struct job *job, int64_t operations);
    void (*tear_down)(struct job *job);
};

/* Ends with NULL. */
extern const struct workload *const workloads[];
extern const struct key workload_common_keys[];

/* NULL if there is no workload of that name. */
const struct workload *workload_find(const char *name);
const char *workload_headline(const struct workload *workload);
/* While planning: checks that the keys agree, and reads any file that they name. */
bool workload_prepare(const struct workload *workload, struct workload_params *params,
                      GError **error);
const char *workload_unsupported(const struct workload *workload,
                                 const struct workload_setting *setting);
struct workload_length workload_length(const struct workload *workload,
                                       const struct workload_setting *setting);

/* The mean computation in one task. */
double workload_work_ns(const struct workload_params *params);
/* The mean time for which one task occupies a thread. */
double workload_task_ns(const struct workload_params *params);

/* No task occupies one for longer, subtasks aside. */
double workload_longest_task_ns(const struct workload_params *params);
bool workload_sizes_vary(const struct workload_params *params);
/* Whichever of work and sleep names the classes of tasks; its class_count is 0 if neither does. */
const struct key_distribution *workload_mix(const struct workload_params *params);
/* The threads that submit: the clients, if there are any, else the producers. */
int workload_submitters(const struct workload_params *params);

/* How many tasks the pool can have in progress at once. */
int workload_concurrency(const struct workload_setting *setting);

/* The workers of the ideal queue that the pool is set against. */
int workload_ideal_workers(const struct workload_setting *setting);

/* The fewest tasks whose time shows the pool's throughput, and not that of a pool left half empty:
 * one for each thread, or many if they differ in length. */
int64_t workload_full_load(const struct workload_setting *setting);

/* How many periods fill a trial, at least two. Unless the user set the time, the trial is
 * stretched to `enough` periods, but not past longest_ns. */
int64_t workload_periods(const struct workload_setting *setting, double period_ns, int64_t enough,
                         double longest_ns);

/* Ten samples beyond the 99th percentile. */
enum { SAMPLES_FOR_P99 = 1000 };

#define WORKLOAD_FIELD(field) offsetof(struct workload_params, field)
#define LONGEST_DURATION_NS 600e9

#endif
