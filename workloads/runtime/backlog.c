#include "workloads/runtime/backlog.h"

#include "workloads/runtime/working_set.h"

struct backlog {
    struct job *job;
    struct backlog_load load;
    uint64_t first_id;
    /* Only the holder of this lock may wait on the ledger or raise `allowed`. */
    pthread_mutex_t lock;
    /* `granted` counts the tasks that producers have reserved. `allowed` is the most that they may
     * reserve, given the tasks known to have settled. Relaxed: the two counters only share out
     * room, and publish no data. */
    _Atomic int64_t granted, allowed;
};

int backlog_default(const struct workload_params *params)
{
    enum { LEAST = 4096, FOR_EACH_THREAD = 256 };
    return MAX(LEAST, FOR_EACH_THREAD * (params->workers + params->producers));
}

/* Reserves up to `most` submissions without waiting or rereading the ledger. Returns how many. */
static int64_t take_known_room(struct backlog *backlog, int64_t most)
{
    int64_t unit = backlog->load.tasks_each, taken;
    int64_t granted = atomic_load_explicit(&backlog->granted, memory_order_relaxed);
    do {
        int64_t allowed = atomic_load_explicit(&backlog->allowed, memory_order_relaxed);
        taken = MIN((allowed - granted) / unit, most);
    } while (taken > 0 && !atomic_compare_exchange_weak_explicit(
                              &backlog->granted, &granted, granted + taken * unit,
                              memory_order_relaxed, memory_order_relaxed));
    return MAX(taken, 0);
}

/* Reserves room for 1 to `most` submissions. Returns how many, or 0 if the job has failed.
 *
 * When little room is free, the producer waits until about a quarter of the limit is free. Polling
 * for each freed slot would keep pulling the workers' tallies out of their caches. The other three
 * quarters usually keep the workers busy while the producer wakes. But a fast pool or a small limit
 * would leave them idle, so the producer first spins for about as long as a wake-up takes. */
static int64_t take_room(struct backlog *backlog, int64_t most)
{
    enum { SPIN_NS = 50000 };
    struct job *job = backlog->job;
    const int64_t unit = backlog->load.tasks_each;
    const int64_t limit = backlog->load.limit;
    const int64_t fair_share = MAX(1, limit / unit / job->setting.params.producers);
    most = MIN(most, fair_share);
    int64_t taken = take_known_room(backlog, most);
    if (taken)
        return taken;

    pthread_mutex_lock(&backlog->lock);
    int64_t enough = MAX(unit, limit / 8);
    while (!job_has_failed(job) && !(taken = take_known_room(backlog, most))) {
        int64_t granted = atomic_load_explicit(&backlog->granted, memory_order_relaxed);
        int64_t allowed = ledger_settled() + limit;
        if (allowed - granted >= enough)
            atomic_store_explicit(&backlog->allowed, allowed, memory_order_relaxed);
        else if (!ledger_await_progress(granted - limit + MAX(unit, limit / 4),
                                        job_spin_ns(job, SPIN_NS), job->patience_ns))
            job_stall(job);
        enough = unit;
    }
    pthread_mutex_unlock(&backlog->lock);
    return taken;
}

static void produce(void *context, int producer, int64_t start)
{
    (void)start;
    struct backlog *backlog = context;
    int producers = backlog->job->setting.params.producers;
    int64_t left = producers_share(backlog->load.submissions, producers, producer);
    uint64_t id = backlog->first_id + producer;
    for (int64_t room; left > 0 && (room = take_room(backlog, left)) > 0; left -= room)
        id = job_submit_series(backlog->job, backlog->load.task, id, room);
}

/* Lowers the backlog limit if the tasks' working sets are large, but leaves enough tasks to keep
 * every thread busy. */
static int64_t limit_for_memory(const struct job *job, struct backlog_load load)
{
    size_t memory = job->setting.params.memory;
    int64_t least = MAX(load.tasks_each, 2 * (int64_t)job->setting.workers);
    return memory ? MIN(load.limit, MAX(least, (int64_t)(LARGEST_WORKING_SET / memory)))
                  : load.limit;
}

double backlog_run(struct job *job, struct backlog_load load)
{
    load.limit = limit_for_memory(job, load);
    struct backlog backlog = {
        .job = job,
        .load = load,
        .first_id = job->first_id,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .granted = job->expected,
    };
    struct ledger_totals before = ledger_totals();
    job->expected += load.submissions * load.tasks_each;
    int64_t start = producers_run(job->producers, produce, &backlog);
    job_await(job, false);
    return job_per_completed(job, ledger_finish_time(job->expected) - start, before);
}
