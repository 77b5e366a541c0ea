/* Runs a workload in this process, with no harness. */
#ifndef WORKLOADS_TESTS_FIXTURE_H
#define WORKLOADS_TESTS_FIXTURE_H

#include "workloads/runtime/job.h"

static inline int start_anywhere(int index, pthread_t *thread, void *(*body)(void *), void *arg)
{
    (void)index;
    return pthread_create(thread, NULL, body, arg);
}

static const struct job_host plain_host = {
    .steps_per_us = 500, .seed = 7, .start_producer = start_anywhere};

static inline struct workload_setting small_setting(const struct pool_design *design, int producers)
{
    return (struct workload_setting){
        .params = {.producers = producers, .backlog = 64, .depth = 3, .size = 5, .rate = 50000},
        .design = design,
        .config = pool_config_default(design->abilities & POOL_SIZED ? 3 : 1),
        .workers = 3,
        .time_ns = 1000000,
        .time_is_set = true,
    };
}

#endif
