/* Runs a workload in this process, with no harness. */
#ifndef WORKLOADS_TESTS_FIXTURE_H
#define WORKLOADS_TESTS_FIXTURE_H

#include "workloads/kinds/registry.h"
#include "workloads/runtime/job.h"
#include "workloads/tasks/value.h"

static inline int start_anywhere(int index, pthread_t *thread, void *(*body)(void *), void *arg)
{
    (void)index;
    return pthread_create(thread, NULL, body, arg);
}

static const struct job_host plain_host = {
    .steps_per_us = 500, .seed = 7, .start_producer = start_anywhere};

/* `keys` is "key=value key=value". */
static inline void set_keys(const struct workload *workload, struct workload_params *params,
                            const char *keys)
{
    g_auto(GStrv) words = g_strsplit_set(keys, " =", -1);
    for (char **word = words; *word; word += 2)
        g_assert_true(value_parse(workload_key(workload, word[0]), word[1], params, NULL));
    g_assert_true(workload_prepare(workload, params, NULL));
}

/* These only make the tests quicker. A workload that is not here runs with its defaults. */
static inline const char *small_keys(const struct workload *workload)
{
    static const char *const keys[][2] = {
        {"flood", "backlog=64"}, {"fanout", "depth=3"},    {"burst", "size=5 gap=0"},
        {"open", "rate=50000"},  {"closed", "clients=5"},  {"trace", "file=trace.csv"},
        {"forkjoin", "n=6"},     {"queued", "tasks=1000"}, {"loop", "items=7 grain=2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_equal(keys[i][0], workload->name))
            return keys[i][1];
    return "";
}

static inline struct workload_setting small_setting(const struct workload *workload,
                                                    const struct pool_design *design, int producers)
{
    struct workload_params params = workload_default_params(workload);
    params.producers = producers;
    set_keys(workload, &params, small_keys(workload));
    return (struct workload_setting){
        .params = params,
        .design = design,
        .config = pool_config_default(design->abilities & POOL_SIZED ? 3 : 1),
        .workers = 3,
        .time_ns = 1000000,
        .time_is_set = true,
    };
}

#endif
