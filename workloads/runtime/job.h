/* One workload running on one pool, and the proof that its tasks ran. One job per process at a
 * time. The first half of this file is for the harness, the second for workloads. */
#ifndef WORKLOADS_RUNTIME_JOB_H
#define WORKLOADS_RUNTIME_JOB_H

#include "pools/future_calls.h"
#include "results/model/status.h"
#include "workloads/runtime/ledger.h"
#include "workloads/runtime/pool_task.h"
#include "workloads/runtime/producers.h"
#include "workloads/runtime/workload.h"
#include "workloads/tasks/random.h"

/* What the harness lends to a job. */
struct job_host {
    double steps_per_us;
    uint64_t seed;
    bool producers_alone; /* The producers have their own CPUs, so they may spin. */
    producers_start_fn start_producer;
    void (*run_user_task)(uint64_t index); /* NULL unless the keys name a task. */
    /* Optional. Called once the job has all that it needs itself, before any pool is made. */
    void (*before_pool)(void *context);
    /* Optional. Stops and restarts the host's own meters around work that is not being timed. */
    void (*set_metering)(void *context, bool on);
    /* Optional. Lets the calling producer use every CPU, or puts it back on its own. */
    void (*set_pinned)(bool pinned);
    void *context;
    const struct future_calls *futures; /* NULL unless the pool is from the counting build. */
};

struct job_result {
    double real_time_ns;
    int64_t operations; /* How many operations real_time_ns is averaged over. */
    struct ledger_totals tasks;
    int64_t waited_ns; /* The CPU time that the producers spent in waiting, while metered. */
};

struct job {
    const struct workload *workload;
    struct workload_setting setting;
    struct job_host host;
    struct producers *producers;
    struct pool *pool;
    const struct managed_pool *managed; /* NULL unless the pool brings its own tasks. */

    /* Producer 0 writes these between rounds of the producers. */
    bool warming_up;
    bool hurried;        /* See bridge_set_hurried. */
    uint64_t timed_runs; /* Counted so that each run gets different arrivals and task sizes. */
    uint64_t run_seed;
    int64_t expected;   /* Tasks that have been or are being submitted, since the job began. */
    int64_t operations; /* As asked for; a workload lowers it if it times fewer. */
    int64_t pools;      /* Created since the job began or was renewed. */
    int64_t waited_ns;  /* As in job_result. Meaningful only while the meters are stopped. */
    int64_t untimed;    /* How many of this run's tasks only prepare the pool for the others. */
    struct {
        int64_t due, on_time, span_ns;
    } goodput; /* Summed over the timed runs of job_run_for_latency. */
    /* A task's size follows from its id, so a run's ids must not depend on the runs before it. */
    uint64_t first_id;
    int64_t expected_before; /* The value of `expected` when this run began. */
    /* Optional. Called instead of ledger_reject for each rejected task, on the thread that drops
     * it. */
    void (*on_rejection)(uint64_t id);
    /* Called when a task from bridge_submit has done its work in a managed pool. */
    void (*on_finish)(uint64_t id, struct task_times times);
    /* Optional, for ids that are not consecutive: maps an id to the index for the user's task. */
    uint64_t (*task_number)(uint64_t id);

    /* The thread that first sets `failed` writes the rest, which is read once the producers are
     * idle. */
    atomic_bool failed;
    enum trial_status status;
    char reason[256];
    bool stalled;

    int64_t patience_ns; /* The value of job_patience_ns, set by job_begin. */
};

/* Starts the producers and sets the workload up. Each of these three returns false if the job has
 * failed; job_end must be called all the same. */
bool job_begin(struct job *job, const struct workload *workload,
               const struct workload_setting *setting, const struct job_host *host);
/* Tears down and sets up again, calling between() while there is no pool. */
bool job_renew(struct job *job, void (*between)(void));
/* The ledger's timings cover the last run, and may be read until job_end. */
bool job_run(struct job *job, int64_t operations, bool warm_up, struct job_result *result);
/* Destroys the pool and checks the ledger. */
enum trial_status job_end(struct job *job);

/* How long a job waits for any task to finish before it calls the rest stranded. */
int64_t job_patience_ns(const struct workload_params *params);

/* --- For workloads --- */

/* The workload's own struct. */
static inline const void *job_params(const struct job *job)
{
    return workload_own(&job->setting.params);
}

/* Keeps the first failure. */
void job_fail(struct job *job, enum trial_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Fails because accepted tasks do not finish. job_end works out whether they were lost. */
void job_stall(struct job *job);
bool job_has_failed(struct job *job);

/* The usual set-up and tear-down. */
void job_create_pool(struct job *job);
void job_destroy_pool(struct job *job);
/* A pool may size itself from its creator's CPU mask, so job_create_pool unpins its caller during
 * creation. A workload that times creation calls these two instead, to unpin outside the timing. */
void job_set_pinned(const struct job *job, bool pinned);
void job_create_pool_unpinned(struct job *job);

void job_reject(struct job *job, uint64_t id);

static inline void job_submit(struct job *job, struct tally *own, pool_task_fn task, uint64_t id)
{
    ledger_submit(own, id);
    if (pool_execute(job->pool, task, (void *)(uintptr_t)id) != 0)
        job_reject(job, id);
}

/* Like job_submit, for use inside a task. Also counts the task if its submitter had to run it. */
static inline void job_submit_from_task(struct job *job, pool_task_fn task, uint64_t id)
{
    struct tally *own = ledger_tally();
    int64_t before = ledger_own_completed(own);
    job_submit(job, own, task, id);
    own->caller_ran += ledger_own_completed(own) != before;
}

/* Adds `count` to the expected tasks, and returns the first of as many ids. */
uint64_t job_expect(struct job *job, int64_t count);

/* Submits tasks with the ids first, first + producers, and so on; returns the next such id. */
uint64_t job_submit_series(struct job *job, pool_task_fn task, uint64_t first, int64_t count);

/* Has the producers submit `count` tasks between them, at once. Returns their start time. */
int64_t job_submit_together(struct job *job, pool_task_fn task, int64_t count);

/* After a wait this long, the cost of waking from a sleep hardly matters. */
enum { LONGEST_SPIN_NS = 20000000 };

/* How long a producer spins before an arrival is due. Waking late would add to the latency. */
enum { ARRIVAL_SPIN_NS = 10000000 };

/* ns if the producers have CPUs to themselves, else 0. */
int64_t job_spin_ns(const struct job *job, int64_t ns);

/* Waits until every expected task has settled. `promptly` spins if it may, for timed parts so short
 * that waking from a sleep would distort them. */
bool job_await(struct job *job, bool promptly);
/* Waits for a task to post the wakeup, spinning if it may. Returns the time, or 0 on a stall. */
int64_t job_await_wakeup(struct job *job, struct wakeup *wakeup);
/* gap_ns, or less if the job is hurried. */
double job_gap_ns(const struct job *job, double gap_ns);
/* Leaves the pool idle. */
void job_rest(const struct job *job, int64_t gap_ns);

void job_set_metering(struct job *job, bool on);

/* elapsed_ns divided among the tasks that ran since `before`, so that a pool gains nothing by
 * rejecting tasks. If none ran, job->operations becomes 0. */
double job_per_completed(struct job *job, int64_t elapsed_ns, struct ledger_totals before);

/* Runs `submit` on every submitter, with the job as its context, and waits for the `tasks` timed
 * tasks that they submit between them. Returns the mean latency of those that ran. */
double job_run_for_latency(struct job *job, int64_t tasks, producers_body_fn submit);

#endif
