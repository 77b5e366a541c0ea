/* A job runs one workload on one pool, and checks that every task ran. A process may have only one
 * job at a time. The harness calls the functions in the first half of this file, and the workloads
 * call those in the second half. */
#ifndef WORKLOADS_RUNTIME_JOB_H
#define WORKLOADS_RUNTIME_JOB_H

#include "pools/future_calls.h"
#include "results/model/status.h"
#include "workloads/runtime/ledger.h"
#include "workloads/runtime/pool_task.h"
#include "workloads/runtime/producers.h"
#include "workloads/runtime/workload.h"
#include "workloads/tasks/random.h"

/* The settings and callbacks that the harness provides to a job. */
struct job_host {
    double steps_per_us;
    uint64_t seed;
    bool producers_alone; /* The producers have their own CPUs, so they may spin. */
    producers_start_fn start_producer;
    void (*run_user_task)(uint64_t index); /* This is NULL unless the `task` key is set. */
    /* Optional. Called after the ledger and the producers are ready, and before any pool exists. */
    void (*before_pool)(void *context);
    /* Optional. Turns the harness's meters, such as CPU time, off and on around untimed work. */
    void (*set_metering)(void *context, bool on);
    /* Optional. Pins the calling producer to its CPUs, or lets it use every CPU. */
    void (*set_pinned)(bool pinned);
    void *context;
    /* The futures API of the counting build, or NULL if the pool is not from that build. */
    const struct future_calls *futures;
};

struct job_result {
    double real_time_ns;
    int64_t operations; /* How many operations real_time_ns is averaged over. */
    struct ledger_totals tasks;
    int64_t waited_ns; /* The CPU time that the producers spent waiting while the meters were on. */
};

struct job {
    const struct workload *workload;
    struct workload_setting setting;
    struct job_host host;
    struct producers *producers;
    struct pool *pool;
    /* This is NULL unless the pool runs in a managed runtime, such as the JVM. */
    const struct managed_pool *managed;

    /* Only producer 0 writes these fields, and only while the other producers are idle. */
    bool warming_up;
    bool hurried;        /* Tasks and gaps are cut short, to warm up a JIT compiler. */
    uint64_t timed_runs; /* This count gives each run different arrivals and task sizes. */
    uint64_t run_seed;
    int64_t expected;   /* How many tasks have been, or are about to be, submitted in this job. */
    int64_t operations; /* How many operations this run times. A workload may lower the count. */
    int64_t pools;      /* How many pools were created since job_begin or job_renew. */
    int64_t waited_ns;  /* See job_result. The value is valid only while the meters are off. */
    int64_t untimed;    /* How many of this run's tasks only prepare the pool for the others. */
    struct {
        int64_t due, on_time, span_ns;
    } goodput; /* job_run_for_latency adds each timed run to these totals. */
    /* The id of this run's first task. A task's id decides its size, so the ids must not depend on
     * how many tasks earlier runs had. */
    uint64_t first_id;
    int64_t expected_before; /* The value of `expected` when this run began. */
    /* Optional. The thread that drops a rejected task calls this instead of ledger_reject. */
    void (*on_rejection)(uint64_t id);
    /* A managed pool calls this when a task from bridge_submit has done its work. */
    void (*on_finish)(uint64_t id, struct task_times times);
    /* Optional. Converts a task's id to the index that is passed to the user's task. A workload
     * sets this if its ids are not consecutive. */
    uint64_t (*task_number)(uint64_t id);

    /* Only the first thread to set `failed` writes the next three fields. They are read once the
     * producers are idle. */
    atomic_bool failed;
    enum trial_status status;
    char reason[256];
    bool stalled;

    int64_t patience_ns; /* The value of job_patience_ns, set by job_begin. */
};

/* Starts the producers and sets up the workload. job_begin, job_renew and job_run return false if
 * the job has failed. The caller must still call job_end. */
bool job_begin(struct job *job, const struct workload *workload,
               const struct workload_setting *setting, const struct job_host *host);
/* Tears down the workload, calls between() while no pool exists, and sets the workload up again. */
bool job_renew(struct job *job, void (*between)(void));
/* Runs the workload once. The ledger keeps this run's timings until the next run or job_end. */
bool job_run(struct job *job, int64_t operations, bool warm_up, struct job_result *result);
/* Destroys the pool, and checks that every task either ran once or was rejected. */
enum trial_status job_end(struct job *job);

/* Returns how long a job waits with no task finishing before it decides that the pool has
 * stalled. */
int64_t job_patience_ns(const struct workload_params *params);

/* --- For workloads --- */

/* Returns the workload's own parameter struct. */
static inline const void *job_params(const struct job *job)
{
    return workload_own(&job->setting.params);
}

/* Fails the job. If the job has already failed, the first status and reason are kept. */
void job_fail(struct job *job, enum trial_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Fails the job because accepted tasks are not finishing. job_end later finds out whether those
 * tasks were lost or only late. */
void job_stall(struct job *job);
bool job_has_failed(struct job *job);

/* Most workloads use these two functions as their set_up and tear_down. */
void job_create_pool(struct job *job);
void job_destroy_pool(struct job *job);
/* A pool may size itself from its creator's CPU mask, so job_create_pool unpins its caller while it
 * creates the pool. A workload that times creation calls these two functions instead, to keep the
 * unpinning out of the measurement. */
void job_set_pinned(const struct job *job, bool pinned);
void job_create_pool_unpinned(struct job *job);

void job_reject(struct job *job, uint64_t id);

static inline void job_submit(struct job *job, struct tally *own, pool_task_fn task, uint64_t id)
{
    ledger_submit(own, id);
    if (pool_execute(job->pool, task, (void *)(uintptr_t)id) != 0)
        job_reject(job, id);
}

/* Like job_submit, but for use inside a task. If the new task runs on the calling thread before the
 * call returns, it is counted as caller-run. */
static inline void job_submit_from_task(struct job *job, pool_task_fn task, uint64_t id)
{
    struct tally *own = ledger_tally();
    int64_t before = ledger_own_completed(own);
    job_submit(job, own, task, id);
    own->caller_ran += ledger_own_completed(own) != before;
}

/* Adds `count` to job->expected, reserves that many consecutive ids, and returns the first id. */
uint64_t job_expect(struct job *job, int64_t count);

/* Submits `count` tasks. Their ids start at `first` and go up in steps of the number of producers,
 * so that no two producers use the same id. Returns the next id in the series. */
uint64_t job_submit_series(struct job *job, pool_task_fn task, uint64_t first, int64_t count);

/* Shares `count` tasks among the producers, which all submit at once. Returns when they have
 * finished, with the time at which they started. */
int64_t job_submit_together(struct job *job, pool_task_fn task, int64_t count);

/* A producer spins for at most this long. Next to a longer wait, the cost of waking from a sleep
 * hardly matters. */
enum { LONGEST_SPIN_NS = 20000000 };

/* How long a producer spins before an arrival is due. Waking late would add to the latency. */
enum { ARRIVAL_SPIN_NS = 10000000 };

/* Returns how long a producer may spin: `ns` if the producers have their own CPUs, and 0
 * otherwise. */
int64_t job_spin_ns(const struct job *job, int64_t ns);

/* Waits until every expected task has run or been rejected. Returns false if the job has failed.
 * Set `promptly` to spin first, when the timed part is so short that waking from a sleep would
 * distort it. */
bool job_await(struct job *job, bool promptly);
/* Waits for a task to post the wakeup, spinning first if job_spin_ns allows. Returns the time at
 * which the post was seen, or 0 if the job has stalled or failed. */
int64_t job_await_wakeup(struct job *job, struct wakeup *wakeup);
/* Returns gap_ns, or a shorter gap if job->hurried is set. */
double job_gap_ns(const struct job *job, double gap_ns);
/* Waits for job_gap_ns without submitting anything, so that the pool is idle. */
void job_rest(const struct job *job, int64_t gap_ns);

/* Turns the meters off or on, around work that is not timed. They are on when a run starts. */
void job_set_metering(struct job *job, bool on);

/* Divides elapsed_ns by the number of tasks that have run since `before`, and sets job->operations
 * to that number. Rejected tasks do not count, so a pool gains nothing by rejecting. Returns 0 if
 * no task ran. */
double job_per_completed(struct job *job, int64_t elapsed_ns, struct ledger_totals before);

/* Calls `submit` on every producer, with the job as its context. The producers must submit `tasks`
 * timed tasks in total. Waits for those tasks, and returns the mean latency of the ones that
 * ran. */
double job_run_for_latency(struct job *job, int64_t tasks, producers_body_fn submit);

#endif
