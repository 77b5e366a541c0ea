/* A workload decides which tasks are submitted, and when. It sets up, runs a number of operations
 * and tears down. It uses pools only through pool.h. job.h has the functions that run a
 * workload. */
#ifndef WORKLOADS_RUNTIME_WORKLOAD_H
#define WORKLOADS_RUNTIME_WORKLOAD_H

#include "pools/pool.h"
#include "results/model/case.h"
#include "results/model/setup.h"
#include "results/stats/ideal_queue.h"

#include <glib.h>
#include <stdalign.h>

/* Describes the workload to the shared code, which never reads a workload's own struct. A field is
 * set either by one of the workload's keys or by its `prepare`. Fields that do not apply are 0. */
struct workload_profile {
    /* How many client threads submit instead of the producers. Each client waits for its task to
     * finish. */
    int clients;
    int subtasks;           /* How many subtasks each task submits and waits for. */
    bool tasks_wait;        /* Tasks wait for futures of their own pool. */
    int64_t think_ns;       /* How long a client waits before its next task. */
    double rate;            /* Tasks arrive at this rate per second, however slow the pool is. */
    struct surge surge;     /* Raises `rate` for a part of each period. */
    int64_t deadline_ns;    /* A task is on time if its latency is at most this. */
    const char *input_path; /* The trace file. This pointer is not valid in a trial's process. */
    char input_checksum[65];
    /* The mean work and sleep that the trace file adds to each task. */
    double input_work_ns, input_sleep_ns;
    double input_longest_ns;
    int tree_depth; /* Each submitted task is the root of a binary tree this deep. */
    /* The estimated time of one operation on one thread. It is 0 if an operation is just one
     * task. */
    double operation_ns;
};

/* The rough cost of one call of the user's task, used only for planning and deadlines. */
struct task_cost {
    double work_ns, sleep_ns;
    double slowest_run_ns; /* The slowest poolbench_task_run, ignoring the first. */
    double longest_ns;     /* The slowest call of any kind, create and destroy included. */
};

enum { WORKLOAD_OWN_BYTES = 256, LONGEST_TASK_ARG = 2000 };

/* The values of a workload's keys. This struct is copied byte for byte to a trial's process, so its
 * pointers are not valid there. */
struct workload_params {
    int producers;
    int workers_per_producer; /* If this is not 0, the planner computes `producers` from it. */
    /* The case's worker count. The planner sets it before workload_prepare. */
    int workers;
    const char *pin; /* The case's own pin policy, or NULL. */
    struct key_distribution work;
    struct key_distribution sleep;
    size_t memory;
    /* Each is NULL if its key was not given. A trial's process may test them for NULL. */
    const char *task, *task_arg;
    struct task_cost task_cost; /* The planner sets it before workload_prepare. */
    bool stack_cache;
    struct workload_profile profile;
    alignas(int64_t) unsigned char own[WORKLOAD_OWN_BYTES]; /* The workload's own struct. */
};

/* The offset of a key that is stored in the workload's own struct. The last term is 0, but stops
 * the compilation if the struct does not fit in `own`. */
#define OWN_FIELD(type, field)                                       \
    (offsetof(struct workload_params, own) + offsetof(type, field) + \
     0 * sizeof(char[sizeof(type) <= WORKLOAD_OWN_BYTES ? 1 : -1]))

/* The offset of a key whose value the shared code needs too, and so is stored in the profile. */
#define PROFILE_FIELD(field) offsetof(struct workload_params, profile.field)

/* Defines the `deadline` key, for a workload that calls job_run_for_latency. */
#define DEADLINE_KEY                                                                              \
    {                                                                                             \
        "deadline", KEY_DURATION, PROFILE_FIELD(deadline_ns), NULL, 1, LONGEST_DURATION_NS, NULL, \
            "A task is on time if it finishes within this of its arrival; pools are then "        \
            "compared by goodput"                                                                 \
    }

static inline const void *workload_own(const struct workload_params *params)
{
    return params->own;
}

/* Everything that a workload needs to know to run: its parameters, the pool and the time. */
struct workload_setting {
    struct workload_params params;
    const struct pool_design *design;
    struct pool_config config;
    int workers;     /* The case's worker count, for pools with no size of their own. */
    int64_t time_ns; /* How long a trial should measure. */
    /* The user chose time_ns. Otherwise a paced workload may run longer, to get enough samples. */
    bool time_is_set;
};

/* How many operations make a trial. */
struct workload_length {
    int64_t unit;      /* The count must be a multiple of this. */
    int64_t scheduled; /* The count that a schedule fixes, or 0 if the count must be calibrated. */
    int64_t backlog;   /* How many operations can be waiting at once, or 0 if only a few can. */
    double paced_ns;   /* How long the schedule lasts, if there is one. */
};

struct job;

struct workload {
    const char *name;
    const char *summary;
    const char *operation; /* Says what real_time measures. */

    /* A NULL headline is real_time, and a NULL unit is "task". */
    struct traits traits;
    const struct key *keys; /* The keys that it adds to workload_common_keys, or NULL. */
    /* Defaults for the pool's keys, as "key=value,...", or NULL. A pool ignores the keys that it
     * lacks. */
    const char *pool_defaults;
    bool has_ideal_queue; /* Its timed tasks are logged and replayed on an ideal queue. */
    bool tasks_submit;    /* Its tasks submit tasks. */
    /* The submitting thread is meant to run tasks too, so those tasks do not count as
     * caller-run. */
    bool caller_takes_part;
    /* The timed run needs a new pool, without the threads that the warm-up started. */
    bool fresh_pool;

    /* Optional. Names the unit of an operation, if that depends on the keys. */
    const char *(*unit_of)(const struct workload_params *params);
    /* Optional. Checks the workload's own keys, and fills in the rest of the profile. */
    bool (*prepare)(struct workload_params *params, GError **error);
    /* Optional. Returns why the workload cannot run with this setting, or NULL if it can. */
    const char *(*unsupported)(const struct workload_setting *setting);
    /* Optional. Without it, the count of operations is calibrated and may be any number. */
    struct workload_length (*length)(const struct workload_setting *setting);
    /* set_up, run and tear_down report a failure by calling job_fail. */
    void (*set_up)(struct job *job);
    /* Returns real_time, in ns, once every task that can finish has finished. */
    double (*run)(struct job *job, int64_t operations);
    void (*tear_down)(struct job *job);
    /* Optional. Adds the workload's own figures to the row of a successful run. */
    void (*report)(const struct job *job, struct facts *figures);
};

extern const struct key workload_common_keys[];

/* Finds a common key or one of the workload's own keys. Returns NULL if none has that name. */
const struct key *workload_key(const struct workload *workload, const char *name);
struct workload_params workload_default_params(const struct workload *workload);
/* Returns the workload's traits, with the default headline and unit filled in. */
struct traits workload_traits(const struct workload *workload,
                              const struct workload_params *params);
/* Checks that the keys agree with each other, reads any file that they name, and fills in the
 * profile. The planner calls this before any trial runs. */
bool workload_prepare(const struct workload *workload, struct workload_params *params,
                      GError **error);
/* Returns why the workload cannot run with this setting, or NULL if it can. */
const char *workload_unsupported(const struct workload *workload,
                                 const struct workload_setting *setting);
struct workload_length workload_length(const struct workload *workload,
                                       const struct workload_setting *setting);

/* Returns the mean time for which one task computes. */
double workload_work_ns(const struct workload_params *params);
/* Returns the mean time for which one task occupies a thread. */
double workload_task_ns(const struct workload_params *params);
/* Estimates the time of one operation on one thread. An operation may be a task, a loop or a whole
 * computation. */
double workload_operation_ns(const struct workload_params *params);
/* Returns whether a task spends any time blocked. */
bool workload_sleeps(const struct workload_params *params);
/* Returns whether the keys give a task anything to do. */
bool workload_has_tasks(const struct workload_params *params);

/* Returns the longest time for which any task occupies a thread, not counting its subtasks. */
double workload_longest_task_ns(const struct workload_params *params);
bool workload_sizes_vary(const struct workload_params *params);
/* Returns `work` if that is a mix of classes, and otherwise `sleep`. The result's class_count is 0
 * if neither is a mix. */
const struct key_distribution *workload_mix(const struct workload_params *params);
/* Returns how many threads submit: the clients if there are any, and otherwise the producers. */
int workload_submitters(const struct workload_params *params);

/* Whether the pool starts a new thread for each task. */
bool workload_thread_per_task(const struct workload_setting *setting);
/* Returns the most threads that a pool with this configuration starts. That is `core` if the queue
 * never fills, because a pool grows towards `max` only when its queue is full. */
int workload_reachable_threads(const struct pool_config *config);
/* Returns how many tasks the pool can have in progress at once. */
int workload_concurrency(const struct workload_setting *setting);

/* Returns the number of workers in the ideal queue that the pool is compared with. */
int workload_ideal_workers(const struct workload_setting *setting);
struct ideal_queue workload_ideal_queue(const struct workload_setting *setting);

/* Returns the fewest tasks that can show the pool's throughput. That is one task for each thread,
 * or many for each thread if the tasks differ in length. */
int64_t workload_full_load(const struct workload_setting *setting);

/* Returns how many periods of period_ns fit in the trial's time, and at least two. If the user did
 * not set the time, the count is raised towards `enough`, as long as the trial stays within
 * longest_ns. */
int64_t workload_periods(const struct workload_setting *setting, double period_ns, int64_t enough,
                         double longest_ns);

/* Returns the arrival time, with surges, of a task that would arrive at steady_ns without them. */
double surge_arrival_ns(struct surge surge, double steady_ns);

/* This many samples leave ten above the 99th percentile. */
enum { SAMPLES_FOR_P99 = 1000 };

#define LONGEST_DURATION_NS 600e9

#endif
