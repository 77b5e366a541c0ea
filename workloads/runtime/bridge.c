#include "workloads/runtime/bridge.h"

#include "pools/managed.h"

void bridge_set_hurried(struct job *job, bool hurried)
{
    enum { HURRIED_TASK_NS = 2000 };
    if (!job->managed)
        return;
    job->hurried = hurried;
    job->managed->limit_tasks(hurried ? HURRIED_TASK_NS : INFINITY);
}

/* The warm-up ends when the JIT compiler has been nearly idle for QUIET_NS, after enough operations
 * for it to reach its last tier. Waiting for steady timings instead would fail on a noisy machine.
 * The compiler counts calls, not time, so tasks are cut short here. If the operations are too slow
 * to reach HOT_OPERATIONS, the compiler must be idle for SLOW_QUIET_NS instead. */
bool bridge_warm_up(struct job *job)
{
    enum { BATCH_NS = 20000000, QUIET_NS = 50000000, SLOW_QUIET_NS = 250000000 };
    /* Up to TRICKLE_MS of compiling still counts as idle, because code that runs once per batch is
     * compiled late and matters little. */
    enum { HOT_OPERATIONS = 15000, TRICKLE_MS = 4 };
    /* The time limit is in CPU time, so that a busy machine does not cut the warm-up short. */
    const clock_t give_up = clock() + 2 * CLOCKS_PER_SEC;
    int64_t batch = workload_length(job->workload, &job->setting).unit;
    int64_t done = 0, quiet_ns = 0, compiled_before_quiet = job->managed->await_compiler();
    bridge_set_hurried(job, true);
    while (quiet_ns < (done < HOT_OPERATIONS ? SLOW_QUIET_NS : QUIET_NS) && clock() < give_up) {
        int64_t start = timing_now();
        if (!job_run(job, batch, true, &(struct job_result){0}))
            return false;
        int64_t elapsed = timing_now() - start;
        int64_t compiled = job->managed->await_compiler();
        done += batch;
        quiet_ns += elapsed;
        if (compiled - compiled_before_quiet > TRICKLE_MS) {
            compiled_before_quiet = compiled;
            quiet_ns = 0;
        }
        if (elapsed < BATCH_NS / 2)
            batch *= 2;
    }
    bridge_set_hurried(job, false);
    return true;
}

void bridge_cross(struct job *job, uint64_t id, uint64_t size_id, struct task_size extra)
{
    ledger_submit(ledger_tally(), id);
    struct managed_task task = {id, size_id, extra.work_ns, extra.sleep_ns, timing_now()};
    int64_t entered = job->managed->submit_timed(job->pool, &task);
    if (entered)
        timing_add_wait(entered - task.called); /* Do not charge the pool for the JNI call. */
    else
        job_reject(job, id);
}

/* The runtime makes the round trips in batches, and their timings enter the ledger after each
 * batch. */
int64_t bridge_round_trips(struct job *job, int producer, int64_t gap_ns)
{
    const struct workload_params *params = &job->setting.params;
    struct managed_trip trips[1024];
    int64_t batch = gap_ns > 0 ? 1 : G_N_ELEMENTS(trips);
    struct managed_series series = {job->first_id + producer, params->producers, 0};
    int64_t trips_ns = 0;
    for (int64_t left = job->operations / params->producers; left > 0; left -= series.count) {
        job_rest(job, gap_ns);
        series.first += series.stride * series.count;
        series.count = MIN(left, batch);
        ledger_submit_series(series.first, series.stride, series.count);
        int64_t cpu_before = timing_thread_cpu();
        if (!job->managed->play(job->pool, series, job_spin_ns(job, LONGEST_SPIN_NS),
                                job->patience_ns, trips)) {
            job_stall(job);
            break;
        }
        int64_t waited_ns = timing_thread_cpu() - cpu_before;
        for (const struct managed_trip *trip = trips; trip < trips + series.count; trip++) {
            waited_ns -= trip->submitted - trip->sent;
            if (trip->start) {
                ledger_time_task(trip->sent, trip->start, trip->finish);
                trips_ns += trip->answered - trip->sent;
            }
        }
        timing_add_wait(MAX(waited_ns, 0));
    }
    return trips_ns;
}
