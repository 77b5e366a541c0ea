/* Pins and counts the threads of a trial. The program defines its own pthread_create, so every pool
 * is treated alike and needs no changes. */
#ifndef HARNESS_TRIAL_THREADS_H
#define HARNESS_TRIAL_THREADS_H

#include "harness/process/request.h"
#include "results/model/row.h"

#include <pthread.h>

/* After this call, each new thread counts as a worker, and starts on the entry of pinning->workers
 * that has the fewest threads. Call this while the process has one thread. `pinning` must outlive
 * all the other threads. */
void threads_begin(const struct pinning *pinning);
/* Starts a producer thread, which is not counted as a worker. Returns 0 or an errno. */
int threads_start_producer(int index, pthread_t *thread, void *(*body)(void *), void *arg);

/* Runs `body` on a service thread, waits for it, and returns its result. A service thread and the
 * threads that it starts are not workers, and may use every allowed CPU. This suits a runtime's
 * compiler and garbage collector. */
void *threads_run_service(void *(*body)(void *), void *arg);

/* Pins the calling thread to its own CPU, or lets it use every allowed CPU. Only producer 0 may
 * call this. */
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
/* Restarts the thread counts for the next pool. */
void threads_restart(void);

/* Records in the row the CPU mask of each planned producer and worker, as the kernel reported it to
 * the first thread in that position. Returns false if a thread was not pinned to the requested
 * CPU. */
bool threads_describe(struct row *row);

#endif
