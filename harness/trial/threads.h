/* Places and counts the threads of a trial. The program defines pthread_create itself, so every
 * pool gets the same treatment without knowing of it. */
#ifndef HARNESS_TRIAL_THREADS_H
#define HARNESS_TRIAL_THREADS_H

#include "harness/process/request.h"
#include "results/model/row.h"

#include <pthread.h>

/* From now on each new thread is a worker, and starts in the worker slot that has fewest. Call it
 * while the process has one thread; pinning must outlive all the others. */
void threads_begin(const struct pinning *pinning);
/* Starts a thread that is no worker. Returns 0 or an errno. */
int threads_start_producer(int index, pthread_t *thread, void *(*body)(void *), void *arg);

/* Runs body to its end on a thread that, like all that it starts, is no worker and may use every
 * allowed CPU. For a runtime's compiler and collector. Returns what body does. */
void *threads_run_service(void *(*body)(void *), void *arg);

/* For producer 0: lets it use every allowed CPU, or puts it back on its own. */
void threads_set_pinned(bool pinned);

/* The process's CPU clock takes in a running thread's time only at a tick, or when that thread's
 * own clock is read. This reads them all. */
void threads_update_cpu_time(void);

struct threads_counts {
    int64_t created;
    int peak;
    int live;
};

struct threads_counts threads_counts(void);
/* Counts the next pool's threads from zero. */
void threads_restart(void);

/* Gives the row the mask that the kernel reported to the first thread in each slot. Returns false
 * if one is not the CPU that was asked for. */
bool threads_describe(struct row *row);

#endif
