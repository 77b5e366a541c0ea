#include "workloads/runtime/bridge.h"

#include "pools/managed.h"

/* Set before any task exists. */
static struct job *current;

static void *own_tally(void)
{
    return ledger_tally();
}

static void ring_for(void *tally)
{
    ledger_ring(tally);
}

static void finish_task(uint64_t id, uint64_t size_id, int64_t start, int64_t finish)
{
    current->on_finish(id, (struct task_times){start, finish, task_class_of(size_id)});
}

void bridge_open(struct job *job)
{
    current = job;
    static const struct managed_books books = {
        .own_tally = own_tally,
        .ring = ring_for,
        .finish = finish_task,
        .fingerprint_offset = FINGERPRINT_OFFSET,
        .tally_size = sizeof(struct tally),
        .settled = offsetof(struct tally, settled),
        .ring_at = offsetof(struct tally, ring_at),
        .settled_sum = offsetof(struct tally, settled_sum),
        .submitted = offsetof(struct tally, submitted),
        .submitted_sum = offsetof(struct tally, submitted_sum),
        .rejected = offsetof(struct tally, rejected),
        .forfeited = offsetof(struct tally, forfeited),
    };
    const struct workload_params *params = &job->setting.params;
    struct managed_tasks tasks = {
        .work = params->work,
        .sleep = params->sleep,
        .steps_per_ns = job->host.steps_per_us / 1e3,
        .seed = job->host.seed,
        .class_seed = random_at(job->host.seed, UINT64_MAX), /* As in task_configure. */
        .depth = params->profile.tree_depth,
    };
    job->managed->configure(&books, &tasks);
}

void bridge_set_hurried(struct job *job, bool hurried)
{
    enum { HURRIED_TASK_NS = 2000 };
    if (!job->managed)
        return;
    job->hurried = hurried;
    job->managed->limit_tasks(hurried ? HURRIED_TASK_NS : INFINITY);
}

/* A JIT compiler has settled once it has seen enough operations to reach its last tier and has then
 * compiled nothing for a while. Timings could not tell: a noisy machine is never steady. It counts
 * calls, not time, so the warm-up is hurried. Operations that are slow all the same are given a
 * longer quiet in place of the count. */
bool bridge_warm_up(struct job *job)
{
    enum { BATCH_NS = 20000000, QUIET_NS = 100000000, SLOW_QUIET_NS = 300000000 };
    enum { HOT_OPERATIONS = 6000 };
    const int64_t give_up = timing_now() + INT64_C(3000000000);
    int64_t batch = workload_length(job->workload, &job->setting).granule;
    int64_t done = 0, compiled = -1, quiet_ns = 0;
    bridge_set_hurried(job, true);
    while (quiet_ns < (done < HOT_OPERATIONS ? SLOW_QUIET_NS : QUIET_NS) &&
           timing_now() < give_up) {
        int64_t start = timing_now();
        if (!job_run(job, batch, true, &(struct job_result){0}))
            return false;
        int64_t elapsed = timing_now() - start, before = compiled;
        done += batch;
        compiled = job->managed->compilation_ms();
        quiet_ns = compiled == before ? quiet_ns + elapsed : 0;
        if (elapsed < BATCH_NS / 2)
            batch *= 2;
    }
    bridge_set_hurried(job, false);
    return true;
}

int64_t bridge_cross(struct job *job, uint64_t id, uint64_t size_id, struct task_size extra)
{
    ledger_submit(ledger_tally(), id);
    struct managed_task task = {id, size_id, extra.work_ns, extra.sleep_ns, timing_now()};
    int64_t entered = job->managed->submit_timed(job->pool, &task);
    if (!entered) {
        job_reject(job, id);
        return 0;
    }
    timing_add_wait(entered - task.called); /* Nor is it the pool's CPU time. */
    return entered - task.called;
}
