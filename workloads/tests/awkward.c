/* The keys that put a pool in an awkward state: background, lead-in, blocked and nested. */
#include "workloads/tests/fixture.h"

enum { OPERATIONS = 12 };

static struct workload_setting setting_of(const struct workload *workload,
                                          const struct pool_design *design, const char *keys)
{
    struct workload_setting setting = small_setting(workload, design, 1);
    set_keys(workload, &setting.params, keys);
    return setting;
}

/* Only the measured tasks may be counted, and every run must leave the ledger balanced. */
static void test_counts(void)
{
    static const char *const cases[][2] = {
        {"pingpong", "background=5us"},
        {"pingpong", "background=50us lead-in=20us"},
        {"pingpong", "blocked=2"},
        {"pingpong", "blocked=2 producers=2 memory=100"},
        {"pingpong", "blocked=1 background=5us"},
        {"futures", "nested=yes"},
        {"futures", "nested=yes batch=3 producers=2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct workload *workload = workload_find(cases[i][0]);
        int supported = 0;
        for (const struct pool_design *const *design = pool_designs; *design; design++) {
            struct workload_setting setting = setting_of(workload, *design, cases[i][1]);
            if (workload_unsupported(workload, &setting))
                continue;
            supported++;
            struct job job;
            struct job_result result = {0};
            bool ran = job_begin(&job, workload, &setting, &plain_host) &&
                       job_run(&job, OPERATIONS, true, &result) &&
                       job_run(&job, OPERATIONS, false, &result);
            if (job_end(&job) != STATUS_OK || !ran)
                g_error("%s on %s: %s", cases[i][1], (*design)->name, job.reason);
            g_assert_cmpint(result.tasks.submitted, ==, OPERATIONS);
            g_assert_cmpint(result.tasks.completed, ==, OPERATIONS);
        }
        g_assert_cmpint(supported, >=, 3);
    }
}

static void test_unsupported(void)
{
    static const char *const cases[][3] = {
        {"jdk8", "blocked=3", "make workers larger"},
        {"single", "blocked=1", "make workers larger"},
        {"inline", "background=1us", "no threads"},
        {"jdk8", "background=1us producers=2", "producers must be 1"},
    };
    const struct workload *pingpong = workload_find("pingpong");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct workload_setting setting =
            setting_of(pingpong, pool_design_find(cases[i][0]), cases[i][1]);
        g_assert_nonnull(strstr(workload_unsupported(pingpong, &setting), cases[i][2]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/counts", test_counts);
    g_test_add_func("/unsupported", test_unsupported);
    return g_test_run();
}
