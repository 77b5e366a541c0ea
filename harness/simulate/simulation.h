/* An executor in virtual time: the JDK's rules of admission, growth and keep-alive, and the ports'
 * rules for lifo, max-wait and codel. The pool has no overhead, and the tasks that compute at once
 * share the CPUs evenly. Times are in ns. */
#ifndef HARNESS_SIMULATE_SIMULATION_H
#define HARNESS_SIMULATE_SIMULATION_H

#include "pools/pool.h"

struct simulated_pool {
    struct pool_config config;
    bool shrinks_below_core; /* As in jdk6, when several threads time out together. */
    double cpus;
};

struct simulated_task {
    double arrival, work, sleep;
    uint32_t id, period; /* The simulation only passes these on to the observer. */
};

/* A task that a worker drops from the queue counts as rejected. */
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
/* The simulation calls its observer once for each task, as the task finishes or is rejected. */
typedef void simulation_observer(void *data, const struct task_outcome *outcome);

struct simulation *simulation_new(const struct simulated_pool *pool, simulation_observer *observer,
                                  void *data);
void simulation_free(struct simulation *self);

/* Advances virtual time to `until`, unless that time has already passed. */
void simulation_advance(struct simulation *self, double until);
/* Submits a task; call this in order of arrival. There is one submitter, so time advances while it
 * blocks or runs a task itself. */
void simulation_submit(struct simulation *self, const struct simulated_task *task);
/* Lets time pass until every task has finished. */
void simulation_drain(struct simulation *self);
/* The counts stay up to date, and the pointer stays valid, until the simulation is freed. */
const struct simulation_counts *simulation_counts(const struct simulation *self);

#endif
