/* What is submitted and when. A workload sets up, runs n operations and tears down; it knows pools
 * only through pool.h. job.h runs one and proves that its tasks ran. */
#ifndef WORKLOADS_RUNTIME_WORKLOAD_H
#define WORKLOADS_RUNTIME_WORKLOAD_H

#include "pools/pool.h"
#include "results/model/case.h"
#include "results/model/setup.h"
#include "results/stats/ideal_queue.h"

#include <glib.h>
#include <stdalign.h>

/* Describes the workload to the shared code, which never reads a workload's own keys. The
 * workload's `prepare` fills in the fields that apply, and the rest are 0. */
struct workload_profile {
    int clients;      /* Threads that submit in place of the producers, and wait for each answer. */
    int subtasks;     /* How many subtasks each task submits and waits for. */
    bool tasks_wait;  /* Tasks wait for futures of their own pool. */
    int64_t think_ns; /* How long a client waits before its next task. */
    double rate;      /* Tasks offered per second, whatever the pool does. */
    struct surge surge;     /* Raises that rate for a part of each period. */
    int64_t deadline_ns;    /* A task is on time if its latency is at most this. */
    const char *input_path; /* A file that gives the tasks. Not valid in a trial's process. */
    char input_checksum[65];
    double input_work_ns, input_sleep_ns; /* The means that the file adds to each task. */
    double input_longest_ns;
    int tree_depth;      /* Each submitted task is the root of a binary tree this deep. */
    double operation_ns; /* A guess at an operation's time on one thread, if it is not one task. */
};

/* The rough cost of one call of the user's task, used only for planning and deadlines. */
struct task_cost {
    double work_ns, sleep_ns;
    double slowest_run_ns; /* The slowest poolbench_task_run, ignoring the first. */
    double longest_ns;     /* The slowest call of any kind, create and destroy included. */
};

enum { WORKLOAD_OWN_BYTES = 256, LONGEST_TASK_ARG = 2000 };

/* Sent to a trial's process as it lies in memory, so pointers are not valid there. */
struct workload_params {
    int producers;
    int workers_per_producer; /* If not 0, the planner sets `producers` by it. */
    int workers;              /* The case's size. The planner sets it before workload_prepare. */
    const char *pin;          /* NULL, or the case's own pin policy. */
    struct key_distribution work;
    struct key_distribution sleep;
    size_t memory;
    const char *task, *task_arg; /* NULL if not given, in a trial's process too. */
    struct task_cost task_cost;  /* The planner sets it before workload_prepare. */
    bool stack_cache;
    struct workload_profile profile;
    alignas(int64_t) unsigned char own[WORKLOAD_OWN_BYTES]; /* The workload's own struct. */
};

/* The offset for a row of a workload's keys. It does not compile if the struct is too large. */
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

/* What a workload is asked to run. */
struct workload_setting {
    struct workload_params params;
    const struct pool_design *design;
    struct pool_config config;
    int workers;     /* The case's worker count, for pools with no size of their own. */
    int64_t time_ns; /* How long a trial should measure. */
    /* The user set time_ns. If not, a paced workload may run longer to get enough samples. */
    bool time_is_set;
};

/* How many operations make a trial. */
struct workload_length {
    int64_t unit;      /* The count must be a multiple of this. */
    int64_t scheduled; /* The count, if a schedule fixes it; 0 if it has to be calibrated. */
    int64_t backlog;   /* The operations that can wait at once, or 0 if few do. */
    double paced_ns;   /* How long that schedule lasts. */
};

struct job;

struct workload {
    const char *name;
    const char *summary;
    const char *operation; /* Says what real_time measures. */
                           /* A NULL headline is real_time, and a NULL unit is "task". */
    struct traits traits;
    const struct key *keys;    /* Besides workload_common_keys; may be NULL. */
    const char *pool_defaults; /* "key=value,..." for the pools that have those keys, or NULL. */
    bool has_ideal_queue;      /* Its timed tasks are logged and replayed on an ideal queue. */
    bool tasks_submit;         /* Its tasks submit tasks. */
    /* The caller is meant to run tasks, so they do not count as caller-run. */
    bool caller_takes_part;
    bool fresh_pool; /* The timed part must not inherit the warm-up's threads. */

    /* Optional. Names the unit of an operation, if that depends on the keys. */
    const char *(*unit_of)(const struct workload_params *params);
    /* Optional. workload_prepare calls this for the set-up that only this workload needs. */
    bool (*prepare)(struct workload_params *params, GError **error);
    /* Optional. Returns why the workload cannot run with this setting, or NULL if it can. */
    const char *(*unsupported)(const struct workload_setting *setting);
    /* Optional. Without it, the count of operations is calibrated and may be any number. */
    struct workload_length (*length)(const struct workload_setting *setting);
    /* Each of these three reports trouble through job_fail. */
    void (*set_up)(struct job *job);
    /* Returns real_time, in ns, once every task that can finish has finished. */
    double (*run)(struct job *job, int64_t operations);
    void (*tear_down)(struct job *job);
    /* Optional. Adds the workload's own figures to the row of a successful run. */
    void (*report)(const struct job *job, struct facts *figures);
};

extern const struct key workload_common_keys[];

/* A common key or one of its own; NULL if it has none of that name. */
const struct key *workload_key(const struct workload *workload, const char *name);
struct workload_params workload_default_params(const struct workload *workload);
/* Returns the workload's traits, with the default headline and unit filled in. */
struct traits workload_traits(const struct workload *workload,
                              const struct workload_params *params);
/* While planning: checks that the keys agree, reads any file that they name, and fills in the
 * profile. */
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
/* The same for one operation: a task, or a guess at a whole loop or computation. */
double workload_operation_ns(const struct workload_params *params);
/* Whether a task spends any time blocked. */
bool workload_sleeps(const struct workload_params *params);
/* Whether the keys give a task anything to do. */
bool workload_has_tasks(const struct workload_params *params);

/* The longest that any task occupies a thread, not counting subtasks. */
double workload_longest_task_ns(const struct workload_params *params);
bool workload_sizes_vary(const struct workload_params *params);
/* Whichever of work and sleep names the classes of tasks; its class_count is 0 if neither does. */
const struct key_distribution *workload_mix(const struct workload_params *params);
/* The threads that submit: the clients, if there are any, else the producers. */
int workload_submitters(const struct workload_params *params);

/* How many tasks the pool can have in progress at once. */
int workload_concurrency(const struct workload_setting *setting);

/* The number of workers in the ideal queue that the pool is compared with. */
int workload_ideal_workers(const struct workload_setting *setting);
struct ideal_queue workload_ideal_queue(const struct workload_setting *setting);

/* The fewest tasks that keep the pool full for long enough to show its throughput: one for each
 * thread, or many if tasks differ in length. */
int64_t workload_full_load(const struct workload_setting *setting);

/* How many periods fill a trial, at least two. Unless the user set the time, the trial is
 * stretched to `enough` periods, but not past longest_ns. */
int64_t workload_periods(const struct workload_setting *setting, double period_ns, int64_t enough,
                         double longest_ns);

/* Returns when a task arrives that would have arrived at steady_ns without the surges. */
double surge_arrival_ns(struct surge surge, double steady_ns);

/* Ten samples beyond the 99th percentile. */
enum { SAMPLES_FOR_P99 = 1000 };

#define LONGEST_DURATION_NS 600e9

#endif
