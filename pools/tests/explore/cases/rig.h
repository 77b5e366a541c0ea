/* The rig is the fixture that the scripts share: a pool, and a ledger of its tasks, which are
 * called jobs. Only one simulated thread runs at a time, and the ledger has no scheduling point, so
 * the ledger needs no lock and hides no race. */
#ifndef POOLS_TESTS_EXPLORE_CASES_RIG_H
#define POOLS_TESTS_EXPLORE_CASES_RIG_H

#include "pools/designs/designs.h"
#include "pools/hooks.h"
#include "pools/invoke.h"
#include "pools/tests/explore/explorer.h"

#include <errno.h>

#define STRANDED "an accepted task is stranded"

extern const struct subject both_ports[];
extern const struct flavour every_queue[];
extern const struct flavour storing_queues[];

struct job {
    struct rig *rig;
    void (*body)(struct job *job); /* Optional. */
    bool accepted;
    int runs, releases;
    struct future *future; /* rig_close drops this reference. */
};

struct rig {
    const struct pool_design *design;
    struct pool_config config; /* A script may change the configuration before rig_open. */
    struct executor_hooks hooks;
    struct pool *pool;
    struct executor *executor;
    struct job jobs[48];
    int job_count;
    int actors[8];
    int actor_count;
    /* The completed tasks that the pool should report, counted by its after hook. */
    int64_t completed;
    int threads_asked, terminations;
    bool flag; /* A script may use this flag for any purpose. */
};

/* Configures a queue of 1 or 2 slots, and workers that never time out. */
void rig_init(struct rig *rig, const struct explore_case *test, int core, int max);
/* Creates the pool. Returns false only if a fault was injected. */
bool rig_open(struct rig *rig);

/* Starts a thread that gets the rig as its argument. rig_join waits for all such threads. */
void rig_spawn(struct rig *rig, void *(*actor)(void *rig));
void rig_join(struct rig *rig);

struct job *rig_job(struct rig *rig, void (*body)(struct job *job));
/* job_run runs a job as a plain task. job_call runs it as a future_fn, and returns the job. */
void job_run(void *job);
void *job_call(void *arg);
/* Functions to use as a job's `body` */
void job_fail(struct job *job);
void job_await_interrupt(struct job *job);

/* Records the status that execute or submit returned for the job. */
struct job *job_note(struct job *job, int status);
struct job *rig_execute(struct rig *rig, void (*body)(struct job *job));
struct job *rig_submit(struct rig *rig, void (*body)(struct job *job));
/* A thread function for rig_spawn, which executes one or two jobs. */
void *rig_submitter(void *rig);
/* Calls either executor_shutdown or executor_shutdown_now. */
void rig_stop(struct rig *rig);
void rig_change_setting(struct rig *rig);

/* Waits until nothing moves. Every accepted job must have run or been released by then, and the
 * counters must agree with the ledger. */
void rig_settle(struct rig *rig);
/* Settles, shuts down, requires termination, destroys the pool and audits the ledger. */
void rig_close(struct rig *rig);
/* Only destroys the pool and audits the ledger. */
void rig_destroy(struct rig *rig);

#endif
