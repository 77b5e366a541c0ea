/* Places and counts the threads of a trial. The program defines pthread_create itself, so every
 * pool gets the same treatment without knowing of it. */
#ifndef HARNESS_TRIAL_THREADS_H
#define HARNESS_TRIAL_THREADS_H

#include "harness/process/request.h"
#include "results/model/row.h"

#include <pthread.h>

/* From now on, each new thread is a worker, and starts in the worker slot with the fewest threads.
 * Call this while the process has one thread. `pinning` must outlive all the other threads. */
void threads_begin(const struct pinning *pinning);
/* Starts a producer thread, which is not counted as a worker. Returns 0 or an errno. */
int threads_start_producer(int index, pthread_t *thread, void *(*body)(void *), void *arg);

/* Runs `body` on a service thread, waits for it, and returns its result. A service thread and the
 * threads that it starts are not workers, and may use every allowed CPU. This suits a runtime's
 * compiler and garbage collector. */
void *threads_run_service(void *(*body)(void *), void *arg);

/* Only producer 0 calls this. Pins it to its own CPU, or lets it use every allowed CPU. */
void threads_set_pinned(bool pinned);

/* Brings the process's CPU clock up to date by reading every thread's clock. Otherwise the kernel
 * adds a running thread's time only at a tick. */
void threads_update_cpu_time(void);

struct threads_counts {
    int64_t created;
    int peak;
    int live;
};

struct threads_counts threads_counts(void);
/* Counts the next pool's threads from zero. */
void threads_restart(void);

/* Records in the row the CPU mask that the kernel reported to the first thread in each slot.
 * Returns false if any mask is not the CPU that was asked for. */
bool threads_describe(struct row *row);

#endif
