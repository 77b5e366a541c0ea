/* Every workload, on every pool. */
#include "workloads/tests/fixture.h"

#include <unistd.h>

enum { LEAST_OPERATIONS = 60 };

/* Enough for any run here. */
static void record_a_trace(void)
{
    g_autoptr(GString) text = g_string_new("arrival_us,work_us\n");
    for (int row = 0; row < LEAST_OPERATIONS; row++)
        g_string_append_printf(text, "%d,1\n", 20 * row);
    g_assert_true(g_file_set_contents("trace.csv", text->str, -1, NULL));
}

static struct job_result run_soundly(const struct workload *workload,
                                     const struct workload_setting *setting)
{
    int64_t unit = workload_length(workload, setting).unit;
    int64_t operations = (LEAST_OPERATIONS + unit - 1) / unit * unit;
    struct job job;
    struct job_result result = {0};
    bool ran = job_begin(&job, workload, setting, &plain_host) &&
               job_run(&job, unit, true, &result) && job_run(&job, operations, false, &result);
    if (ran && workload->traits.times_tasks) {
        struct histogram *latency = ledger_timings(TIMING_LATENCY);
        g_assert_cmpint(histogram_count(latency), ==, result.tasks.completed);
        histogram_free(latency);
    }
    if (job_end(&job) != STATUS_OK || !ran)
        g_error("%s on %s: %s", workload->name, setting->design->name, job.reason);
    g_assert_cmpfloat(result.real_time_ns, >, 0);
    g_assert_cmpint(result.tasks.submitted, >, 0);
    g_assert_cmpint(result.tasks.submitted, ==, result.tasks.completed + result.tasks.rejected);
    return result;
}

static void test_every_pool(const void *data)
{
    const struct workload *workload = data;
    int supported = 0;
    for (size_t i = 0; pool_designs[i]; i++) {
        for (int producers = 1; producers <= 3; producers += 2) {
            struct workload_setting setting = small_setting(workload, pool_designs[i], producers);
            if (workload->traits.topic == TOPIC_REJECTION)
                setting.config.capacity = 1;
            if (workload_unsupported(workload, &setting))
                continue;
            supported++;
            struct job_result result = run_soundly(workload, &setting);
            g_assert_cmpint(result.tasks.submitted, >=, LEAST_OPERATIONS);
            g_assert_cmpint(result.tasks.rejected, ==,
                            workload->traits.topic == TOPIC_REJECTION ? result.tasks.submitted : 0);
            g_assert_cmpint(result.tasks.caller_ran, ==,
                            (pool_designs[i]->abilities & POOL_THREADS) ||
                                    workload->caller_takes_part
                                ? 0
                                : result.tasks.submitted);
        }
    }
    g_assert_cmpint(supported, >=, 3);
}

/* A pool this small turns tasks away all the time, and the ledger must still balance. */
static void test_every_policy(const void *data)
{
    const struct workload *workload = data;
    int tried = 0;
    for (int queue = POOL_QUEUE_LINKED; queue <= POOL_QUEUE_HANDOFF; queue++) {
        for (int reject = POOL_ABORT; reject <= POOL_DISCARD_OLDEST; reject++) {
            struct workload_setting setting =
                small_setting(workload, pool_design_find("jdk8"),
                              workload->traits.topic == TOPIC_FORK_JOIN ? 1 : 2);
            /* With no thread at rest there is always room for a first task. */
            setting.config.core = 0;
            setting.config.keepalive_ns = 0;
            setting.config.max = 2;
            setting.config.queue = queue;
            setting.config.capacity = queue == POOL_QUEUE_HANDOFF ? POOL_UNBOUNDED : 2;
            setting.config.reject = reject;
            /* Working sets too must come back from every way of rejecting a task. */
            if (queue == POOL_QUEUE_ARRAY)
                setting.params.memory = 100;
            if (workload_unsupported(workload, &setting))
                setting.params.memory = 0;
            if (pool_config_problem(&setting.config) || workload_unsupported(workload, &setting))
                continue;
            tried++;
            struct job job;
            struct job_result result = {0};
            int64_t operations = LEAST_OPERATIONS * workload_length(workload, &setting).unit;
            bool ran = job_begin(&job, workload, &setting, &plain_host) &&
                       job_run(&job, operations, false, &result);
            if (job_end(&job) != STATUS_OK || !ran)
                g_error("%s, queue %d, policy %d: %s", workload->name, queue, reject, job.reason);
            g_assert_cmpint(result.tasks.submitted, ==,
                            result.tasks.completed + result.tasks.rejected);
            if (reject == POOL_CALLER_RUNS)
                g_assert_cmpint(result.tasks.rejected, ==, 0);
            else
                g_assert_cmpint(result.tasks.caller_ran, ==, 0);
        }
    }
    /* Every policy on two of the queues, at the least. */
    g_assert_cmpint(tried, >=, 2 * (POOL_DISCARD_OLDEST - POOL_ABORT + 1));
}

/* A key outside the profile and the workload's own struct would overwrite a shared one. */
static void test_declarations(void)
{
    for (size_t i = 0; workloads[i]; i++) {
        const struct workload *workload = workloads[i];
        g_assert_true(workload_find(workload->name) == workload);
        g_assert_cmpint(workload->traits.topic, !=, TOPIC_NONE);
        for (const struct key *key = workload->keys; key && key->name; key++) {
            g_assert_true(workload_key(workload, key->name) == key);
            g_assert_cmpuint(key->offset, >=, offsetof(struct workload_params, profile));
        }
    }
}

static void test_lifecycle_phases(void)
{
    const struct workload *lifecycle = workload_find("lifecycle");
    struct workload_setting setting = small_setting(lifecycle, pool_design_find("jdk6"), 1);
    set_keys(lifecycle, &setting.params, "phase=grow producers=2");
    g_assert_cmpint(run_soundly(lifecycle, &setting).tasks.completed, ==, LEAST_OPERATIONS);
    set_keys(lifecycle, &setting.params, "phase=shutdown producers=1");
    g_assert_cmpint(run_soundly(lifecycle, &setting).tasks.completed, ==, 3 * LEAST_OPERATIONS);
}

static double real_time_ns(const char *name, const char *design, const char *keys)
{
    const struct workload *workload = workload_find(name);
    struct workload_setting setting = small_setting(workload, pool_design_find(design), 1);
    set_keys(workload, &setting.params, keys);
    return run_soundly(workload, &setting).real_time_ns;
}

/* A busy machine can only add to these times, so the lower bounds cannot flake. */
static void test_time_runs_until_the_last_task_ends(void)
{
    g_assert_cmpfloat(real_time_ns("flood", "single", "sleep=300us"), >=, 300e3);
    g_assert_cmpfloat(real_time_ns("burst", "single", "sleep=300us"), >=, 300e3);
}

static void test_a_stalled_producer_shows_in_latency(void)
{
    /* Half of the tasks were due in the first 0.6 ms of the stall. */
    g_assert_cmpfloat(real_time_ns("open", "inline", "arrival=constant stall=20ms"), >=, 9e6);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_assert_cmpint(chdir(folder), ==, 0);
    record_a_trace();
    for (size_t i = 0; workloads[i]; i++) {
        g_autofree char *pools = g_strconcat("/every-pool/", workloads[i]->name, NULL);
        g_autofree char *policies = g_strconcat("/every-policy/", workloads[i]->name, NULL);
        g_test_add_data_func(pools, workloads[i], test_every_pool);
        if (workloads[i]->traits.topic != TOPIC_CREATION &&
            workloads[i]->traits.topic != TOPIC_MEMORY)
            g_test_add_data_func(policies, workloads[i], test_every_policy);
    }
    g_test_add_func("/declarations", test_declarations);
    g_test_add_func("/lifecycle-phases", test_lifecycle_phases);
    g_test_add_func("/until-the-last-task", test_time_runs_until_the_last_task_ends);
    g_test_add_func("/stall", test_a_stalled_producer_shows_in_latency);
    int status = g_test_run();
    unlink("trace.csv");
    rmdir(folder);
    return status;
}
