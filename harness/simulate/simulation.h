/* An executor in virtual time: the JDK's rules of admission, growth and keep-alive, with no
 * overhead. Tasks that compute at once share the CPUs evenly. Times are in ns. */
#ifndef HARNESS_SIMULATE_SIMULATION_H
#define HARNESS_SIMULATE_SIMULATION_H

#include "pools/pool.h"

struct simulated_pool {
    struct pool_config config;
    bool shrinks_below_core; /* As jdk6 does, when several threads time out together. */
    int cpus;
};

struct simulated_task {
    double arrival, work, sleep;
    uint32_t id, period; /* The caller's own. */
};

enum task_fate { FATE_RAN, FATE_CALLER_RAN, FATE_REJECTED };

struct task_outcome {
    struct simulated_task task;
    double start, finish; /* For a rejected task, both are the moment of its rejection. */
    enum task_fate fate;
};

struct simulation_counts {
    int threads, created;
    size_t queued;
};

struct simulation;
/* Called once for each task, in order of finish. */
typedef void simulation_observer(void *data, const struct task_outcome *outcome);

struct simulation *simulation_new(const struct simulated_pool *pool, simulation_observer *observer,
                                  void *data);
void simulation_free(struct simulation *self);

/* Lets time pass until then, unless it already has. */
void simulation_advance(struct simulation *self, double until);
/* From one submitter, in order of arrival. Time passes until the submitter is free again. */
void simulation_submit(struct simulation *self, const struct simulated_task *task);
/* Lets time pass until every task has finished. */
void simulation_drain(struct simulation *self);
/* They follow the simulation for as long as it exists. */
const struct simulation_counts *simulation_counts(const struct simulation *self);

#endif
