/* Runs one recursive computation at a time. The root call is submitted as a task, so that only the
 * pool's threads compute. One root task may repeat a small computation many times, because starting
 * the task would otherwise dominate the time. The ledger counts each computation as a task. */
#include "pools/managed.h"
#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/kinds/kernels/kernel.h"
#include "workloads/runtime/job.h"
#include "workloads/runtime/working_set.h"

#include <inttypes.h>

enum {
    RETRY_NS = 50000,
    /* By default, the tree kernel is repeated until one root task lasts this long. Waking a worker
     * and then the producer adds about 1% to that time. */
    LEAST_ROOT_NS = 4000000,
};

struct forkjoin {
    int kernel, n, repeat;
};

static const char *const kernel_names[] = {"fib", "nqueens", "uts", "sort", "tree", NULL};
static const struct kernel *const kernels[] = {&kernel_fib, &kernel_nqueens, &kernel_uts,
                                               &kernel_sort, &kernel_tree};

static const struct key keys[] = {
    {"kernel", KEY_CHOICE, OWN_FIELD(struct forkjoin, kernel), "fib", 0, 0, kernel_names,
     "What is computed"},
    {"n", KEY_COUNT, OWN_FIELD(struct forkjoin, n), NULL, 1, 1e9, NULL,
     "Its size; by default 25 for fib, 11 queens, the tree T1 for uts, 100000 items to sort, "
     "and a depth of 10 for tree"},
    {"repeat", KEY_COUNT, OWN_FIELD(struct forkjoin, repeat), NULL, 1, 1 << 24, NULL,
     "Computations in each root task; by default 1, or for tree enough to hide the task's start"},
    {0},
};

static struct {
    /* The next four fields are set before any task exists. */
    struct job *job;
    const struct kernel *kernel;
    int n;
    struct kernel_leaves leaves;
    int computations; /* The producer sets this before it submits each root task. */
    /* `rejected` and `result` are written before `done` is posted, so the waiter can then read
     * them. The result's answer is the sum over the root task's computations. */
    bool rejected;
    struct kernel_result result;
    struct wakeup done;
} root;

static void compute_root(void *id)
{
    struct pool *pool = root.job->pool;
    struct kernel_result result = root.kernel->compute(pool, root.n);
    for (uint64_t next = (uintptr_t)id + 1; next < (uintptr_t)id + root.computations; next++) {
        ledger_submit(ledger_tally(), next);
        result.answer += root.kernel->compute(pool, root.n).answer;
        ledger_complete(next);
    }
    root.result = result;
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
    for (int64_t left_ns = job->patience_ns; left_ns > 0; left_ns -= RETRY_NS) {
        root.rejected = false;
        int64_t start = timing_now();
        job_submit(job, ledger_tally(), compute_root, job_expect(job, root.computations));
        int64_t end = job_await_wakeup(job, &root.done);
        if (!end || !root.rejected)
            return end - start;
        job->expected -= root.computations;
        timing_wait_until(end + RETRY_NS, 0);
    }
    job_fail(job, STATUS_WRONG,
             "the pool rejects the computation's first task, although it is idle");
    return 0;
}

static void check_answer(struct job *job)
{
    int64_t right = root.kernel->answer(root.n) * root.computations;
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
    uint64_t id = job_expect(job, root.computations);
    uint64_t first_leaf = job->first_id + (id - job->first_id) * root.kernel->answer(root.n);
    ledger_submit(ledger_tally(), id);
    job->managed->prepare_kernel(kernel_names[forkjoin->kernel], root.n, first_leaf);
    job_set_metering(job, true);
    int64_t start = timing_now();
    job->managed->start_kernel(job->pool, id, root.computations);
    int64_t end = job_await_wakeup(job, &root.done);
    job_set_metering(job, false);
    job->managed->read_kernel(&root.result.answer, &root.result.joins);
    return end - start;
}

static double run(struct job *job, int64_t computations)
{
    const struct forkjoin *forkjoin = job_params(job);
    bool has_data = root.kernel->open || job->managed;
    int64_t total_ns = 0;
    if (has_data)
        job_set_metering(job, false);
    root.leaves.first_id = job->first_id;
    if (root.kernel->set_leaves)
        root.kernel->set_leaves(root.leaves);
    for (int64_t left = computations; left > 0 && !job_has_failed(job); left -= forkjoin->repeat) {
        root.computations = (int)MIN(left, forkjoin->repeat);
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

static int64_t count_leaves(const struct forkjoin *forkjoin)
{
    const struct kernel *kernel = kernels[forkjoin->kernel];
    return kernel->set_leaves ? kernel->answer(forkjoin->n) : 0;
}

/* Returns a power of two, so that the count seldom changes when the estimated cost of a user's task
 * varies between runs. */
static int default_repeat(double computation_ns)
{
    int repeat = 1;
    while (repeat * computation_ns < LEAST_ROOT_NS)
        repeat *= 2;
    return repeat;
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
    if (kernel->reset && forkjoin->repeat > 1)
        return input_error(error, "repeat=%d: %s uses up its input, so leave repeat out",
                           forkjoin->repeat, kernel_names[forkjoin->kernel]);
    int64_t leaves = count_leaves(forkjoin);
    if (leaves * working_set_padded(params->memory) > (size_t)ALL_WORKING_SETS_MIB << 20)
        return input_error(error,
                           "the leaves' working sets pass the limit of %d MiB; lower n or memory",
                           ALL_WORKING_SETS_MIB);
    params->profile.operation_ns =
        kernel->guess_ns(forkjoin->n) + (double)leaves * workload_task_ns(params);
    if (!forkjoin->repeat)
        forkjoin->repeat = leaves ? default_repeat(params->profile.operation_ns) : 1;
    return true;
}

static const char *unsupported(const struct workload_setting *setting)
{
    return workload_has_tasks(&setting->params) && !count_leaves(workload_own(&setting->params))
               ? "the kernel is all that its tasks do; give work, sleep, memory or task to "
                 "kernel=tree or to loop"
               : NULL;
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct forkjoin *forkjoin = workload_own(&setting->params);
    return (struct workload_length){.unit = forkjoin->repeat};
}

static void set_up(struct job *job)
{
    const struct forkjoin *forkjoin = job_params(job);
    root.job = job;
    root.kernel = kernels[forkjoin->kernel];
    root.n = forkjoin->n;
    root.leaves.set_bytes = working_set_padded(job->setting.params.memory);
    root.leaves.sets = g_aligned_alloc0(count_leaves(forkjoin), root.leaves.set_bytes, APART);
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
    g_aligned_free(root.leaves.sets);
    if (root.kernel->close)
        root.kernel->close();
}

static void report(const struct job *job, struct facts *figures)
{
    facts_put_count(figures, METRIC_ANSWER, root.result.answer / root.computations);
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
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
    .report = report,
};
