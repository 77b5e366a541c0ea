/* The ledger catches a pool that misbehaves, and flood keeps to its backlog. */
#include "workloads/tests/fixture.h"

#include <string.h>

enum fault { NO_FAULT, LOSES_ONE, RUNS_ONE_TWICE, SWAPS_ONE, RUNS_A_REJECTED_ONE, DELAYS_ONE };
enum { TASKS = 1000, VICTIM = 500 };

/* Only the one producer touches these, but for `finished`. */
static enum fault fault;
static struct pool *inner;
static int64_t accepted, most_outstanding;
static pool_task_fn real_task;
static void *delayed;
static _Atomic int64_t finished;

static void counted(void *arg)
{
    atomic_fetch_add(&finished, 1);
    real_task(arg);
}

static int faulty_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    (void)pool;
    if (accepted++ == 0)
        real_task = task;
    int64_t outstanding = accepted - atomic_load(&finished);
    most_outstanding = MAX(most_outstanding, outstanding);
    switch (accepted == VICTIM ? fault : NO_FAULT) {
    case DELAYS_ONE:
        delayed = arg;
        return 0;
    case LOSES_ONE:
        return 0;
    case RUNS_ONE_TWICE:
        task(arg);
        break;
    case SWAPS_ONE:
        arg = (char *)arg + 1;
        break;
    case RUNS_A_REJECTED_ONE:
        task(arg);
        return -1;
    case NO_FAULT:
        break;
    }
    return pool_execute(inner, counted, arg);
}

static int faulty_create(const struct pool_design *design, const struct pool_config *config,
                         struct pool **pool)
{
    static struct pool faulty;
    faulty = (struct pool){faulty_execute, design};
    *pool = &faulty;
    /* Where the count runs ahead, the job goes on to read a tally that a worker would still write.
     */
    return pool_create(pool_design_find(fault == NO_FAULT ? "jdk8" : "inline"), config, &inner);
}

static void faulty_destroy(struct pool *pool)
{
    (void)pool;
    if (fault == DELAYS_ONE)
        real_task(delayed);
    pool_destroy(inner);
}

static const struct pool_design faulty_design = {
    .name = "faulty", .create = faulty_create, .destroy = faulty_destroy};

static void expect(enum fault planted, enum trial_status status, const char *reason)
{
    fault = planted;
    accepted = most_outstanding = 0;
    atomic_store(&finished, 0);
    struct workload_setting setting = small_setting(workload_find("flood"), &faulty_design, 1);
    setting.params.work.mean_ns = 5000;
    struct job job;
    struct job_result result;
    g_assert_true(job_begin(&job, workload_find("flood"), &setting, &plain_host));
    job_run(&job, TASKS, false, &result);
    g_assert_cmpint(job_end(&job), ==, status);
    if (!strstr(job.reason, reason))
        g_error("'%s' is not in: %s", reason, job.reason);
}

static void test_backlog(void)
{
    expect(NO_FAULT, STATUS_OK, "");
    g_assert_cmpint(accepted, ==, TASKS);
    const struct workload *flood = workload_find("flood");
    struct workload_setting setting = small_setting(flood, &faulty_design, 1);
    g_assert_cmpfloat(most_outstanding, <=,
                      value_number(workload_key(flood, "backlog"), &setting.params));
}

static void test_miscounts(void)
{
    expect(RUNS_ONE_TWICE, STATUS_WRONG, "ran twice");
    expect(RUNS_A_REJECTED_ONE, STATUS_WRONG, "after being rejected");
    expect(SWAPS_ONE, STATUS_WRONG, "checksum");
}

static void test_stalls(void)
{
    expect(LOSES_ONE, STATUS_WRONG, "1 of 1000 tasks were stranded or lost");
    expect(DELAYS_ONE, STATUS_HANG, "finished no task");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/backlog", test_backlog);
    g_test_add_func("/miscounts", test_miscounts);
    g_test_add_func("/stalls", test_stalls);
    return g_test_run();
}
