/* Runs the producer threads. The thread that calls producers_new is producer 0. The others are
 * started once and sleep between calls of producers_run, so that their creation is never timed. */
#ifndef WORKLOADS_RUNTIME_PRODUCERS_H
#define WORKLOADS_RUNTIME_PRODUCERS_H

#include <pthread.h>
#include <stdint.h>

/* Starts producer `index` (1 or more) on its assigned CPUs. Returns 0 or an errno. */
typedef int (*producers_start_fn)(int index, pthread_t *thread, void *(*body)(void *), void *arg);

/* `start` is the moment at which all the producers were ready. */
typedef void (*producers_body_fn)(void *context, int producer, int64_t start);

struct producers;

/* Starts the producer threads. Returns NULL if one cannot be started. */
struct producers *producers_new(int count, producers_start_fn start_thread, int64_t spin_ns);
void producers_free(struct producers *producers);

/* Runs body on every producer at once, and waits for all of them. Returns their common start. */
int64_t producers_run(struct producers *producers, producers_body_fn body, void *context);

/* Returns the CPU time that the producers have spent waiting so far. Only producer 0 may call this,
 * and not during producers_run. */
int64_t producers_waited_ns(const struct producers *producers);

/* Returns one producer's share of `total`. The shares differ by at most 1. */
int64_t producers_share(int64_t total, int producers, int producer);

#endif
