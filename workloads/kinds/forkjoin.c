/* Runs one recursive computation at a time. The root call is submitted as a task, so that only the
 * pool's threads compute. */
#include "pools/managed.h"
#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/kinds/kernels/kernel.h"
#include "workloads/runtime/job.h"

#include <inttypes.h>

enum { RETRY_NS = 50000 };

struct forkjoin {
    int kernel, n;
};

static const char *const kernel_names[] = {"fib", "nqueens", "uts", "sort", NULL};
static const struct kernel *const kernels[] = {&kernel_fib, &kernel_nqueens, &kernel_uts,
                                               &kernel_sort};

static const struct key keys[] = {
    {"kernel", KEY_CHOICE, OWN_FIELD(struct forkjoin, kernel), "fib", 0, 0, kernel_names,
     "What is computed"},
    {"n", KEY_COUNT, OWN_FIELD(struct forkjoin, n), NULL, 1, 1e9, NULL,
     "Its size; by default 25 for fib, 11 queens, the tree T1 for uts, and 100000 items to sort"},
    {0},
};

static struct {
    /* The next three fields are set before any task exists. */
    struct job *job;
    const struct kernel *kernel;
    int n;
    /* `rejected` and `result` are written before `done` is posted, so the waiter can then read
     * them. */
    bool rejected;
    struct kernel_result result;
    struct wakeup done;
} root;

static void compute_root(void *id)
{
    root.result = root.kernel->compute(root.job->pool, root.n);
    wakeup_post(&root.done);
    ledger_complete((uintptr_t)id);
}

static void reject_root(uint64_t id)
{
    ledger_withdraw(id);
    root.rejected = true;
    wakeup_post(&root.done);
}

/* Submits the computation's root task and times it. A pool with no queue rejects the task until a
 * worker is idle again, so this retries. Only the accepted attempt is timed and counted. */
static int64_t time_root(struct job *job)
{
    for (int64_t left_ns = job_patience_ns(&job->setting.params); left_ns > 0;
         left_ns -= RETRY_NS) {
        root.rejected = false;
        int64_t start = timing_now();
        job_submit(job, ledger_tally(), compute_root, job_expect(job, 1));
        int64_t end = job_await_wakeup(job, &root.done);
        if (!end || !root.rejected)
            return end - start;
        job->expected--;
        timing_wait_until(end + RETRY_NS, 0);
    }
    job_fail(job, STATUS_WRONG,
             "the pool rejects the computation's first task, although it is idle");
    return 0;
}

static void check_answer(struct job *job)
{
    int64_t right = root.kernel->answer(root.n);
    if (root.result.answer != right)
        job_fail(job, STATUS_WRONG,
                 "the answer was %" PRId64 ", not %" PRId64
                 ": a join lost a half, ran one twice, or returned before both had ended",
                 root.result.answer, right);
}

static int64_t time_root_with_data(struct job *job)
{
    root.kernel->reset(root.n);
    job_set_metering(job, true);
    int64_t elapsed = time_root(job);
    job_set_metering(job, false);
    if (!job_has_failed(job))
        root.result.answer = root.kernel->read_answer(root.n);
    return elapsed;
}

static void finish_managed_root(uint64_t id, struct task_times times)
{
    (void)times;
    wakeup_post(&root.done);
    ledger_complete(id);
}

/* A managed runtime runs its own version of the kernel, on its own data. */
static int64_t time_managed_root(struct job *job)
{
    const struct forkjoin *forkjoin = job_params(job);
    uint64_t id = job_expect(job, 1);
    ledger_submit(ledger_tally(), id);
    job->managed->prepare_kernel(kernel_names[forkjoin->kernel], root.n);
    job_set_metering(job, true);
    int64_t start = timing_now();
    job->managed->start_kernel(job->pool, id);
    int64_t end = job_await_wakeup(job, &root.done);
    job_set_metering(job, false);
    job->managed->read_kernel(&root.result.answer, &root.result.joins);
    return end - start;
}

static double run(struct job *job, int64_t computations)
{
    bool has_data = root.kernel->open || job->managed;
    int64_t total_ns = 0;
    if (has_data)
        job_set_metering(job, false);
    for (int64_t i = 0; i < computations && !job_has_failed(job); i++) {
        total_ns += job->managed ? time_managed_root(job)
                    : has_data   ? time_root_with_data(job)
                                 : time_root(job);
        if (!job_has_failed(job) && !job->hurried)
            check_answer(job);
    }
    if (has_data)
        job_set_metering(job, true);
    job_await(job, false);
    return (double)total_ns / (double)computations;
}

static bool prepare(struct workload_params *params, GError **error)
{
    struct forkjoin *forkjoin = (struct forkjoin *)params->own;
    const struct kernel *kernel = kernels[forkjoin->kernel];
    if (!forkjoin->n)
        forkjoin->n = kernel->default_n;
    if (kernel->answer(forkjoin->n) < 0)
        return input_error(error, "n=%d: %s takes an n %s", forkjoin->n,
                           kernel_names[forkjoin->kernel], kernel->sizes);
    params->profile.operation_ns = kernel->guess_ns(forkjoin->n);
    return true;
}

static const char *unsupported(const struct workload_setting *setting)
{
    return workload_has_tasks(&setting->params)
               ? "the kernel is all that its tasks do; give work, sleep, memory or task to loop"
               : NULL;
}

static void set_up(struct job *job)
{
    const struct forkjoin *forkjoin = job_params(job);
    root.job = job;
    root.kernel = kernels[forkjoin->kernel];
    root.n = forkjoin->n;
    wakeup_init(&root.done);
    if (root.kernel->open && !job->managed)
        root.kernel->open(root.n, job->host.seed);
    job->on_rejection = reject_root;
    job->on_finish = finish_managed_root;
    job_create_pool(job);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    if (root.kernel->close)
        root.kernel->close();
}

static void report(const struct job *job, struct facts *figures)
{
    facts_put_count(figures, METRIC_ANSWER, root.result.answer);
    facts_put_count(figures, METRIC_JOINS, root.result.joins);
    facts_put_count(figures, METRIC_STAND_IN,
                    !job->managed && !pool_design_has_join(job->setting.design));
}

const struct workload workload_forkjoin = {
    .name = "forkjoin",
    .summary = "A recursive computation that divides itself with joins",
    .operation = "time for one whole computation",
    .traits = {.topic = TOPIC_FORK_JOIN, .unit = "computation"},
    .keys = keys,
    .tasks_submit = true,
    .prepare = prepare,
    .unsupported = unsupported,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
    .report = report,
};
