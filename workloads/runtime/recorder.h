/* Records what happens to each task and each thread of a trial. It works on any native pool,
 * because it stands between the pool and its tasks. That takes time, so a recorded trial is never
 * one of the timed ones. */
#ifndef WORKLOADS_RUNTIME_RECORDER_H
#define WORKLOADS_RUNTIME_RECORDER_H

#include "pools/pool.h"
#include "results/model/events.h"

#include <stdalign.h>

/* Set by recorder_open, before any other thread exists, and read-only from then on. */
extern bool recorder_is_on;

/* Each time is on the monotonic clock. The submitter writes the first four fields. The thread that
 * runs or drops the task writes the others, and may correct the arrival. */
struct task_record {
    alignas(64) pool_task_fn task; /* NULL in a record that was not used. */
    void *arg;
    int64_t arrival;
    int64_t accepted; /* When the call to execute returned. */
    /* When the thread that took the task became free, or woke. The task counts as queued from
     * `accepted` until then, since the pool does not say when it left the queue. */
    int64_t taken;
    int64_t start, end; /* For a rejected task, both are the moment of its rejection. */
    int thread;
    bool rejected;
    bool nested; /* The task ran inside another task, as it can under caller-runs. */
};

struct thread_life {
    int64_t start;
    /* The exit time is 0 while the thread lives. A third-party pool's threads may outlive the
     * recording. */
    _Atomic int64_t exit;
    bool is_producer;
};

/* The time span of one repetition in a workload, such as one pool's life or one burst. */
struct episode {
    int64_t from, to;
};

struct recording {
    const struct task_record *tasks;
    const struct event *spans;         /* An unused span has thread 0. */
    const struct thread_life *threads; /* Indexed by an event's thread, from 1. */
    size_t task_count, span_count, thread_count;
    GArray *episodes;         /* Each element is a struct episode. */
    const char *episode_name; /* Such as "a typical burst". */
    /* These bound the timed part of the trial, or as much of it as fitted in the logs. */
    int64_t from, to;
    int capacity; /* The capacity of the pool's queue. */
    bool cut_short;
};

/* Makes room for at least this many tasks. */
void recorder_open(int64_t expected);

/* Call recorder_wrap_config before creating a pool, and recorder_wrap_pool before its first task.
 * Only one pool may exist at a time. */
void recorder_wrap_config(struct pool_config *config);
void recorder_wrap_pool(struct pool *pool);

/* Producer 0 calls these three. A warm-up's tasks are not recorded, but those of a set-up are,
 * since they may hold threads throughout the trial. */
void recorder_begin_run(bool warm_up);
void recorder_end_run(void);
void recorder_add_episode(const char *name, int64_t from, int64_t to);

/* Each thread calls these functions to record its own events. */
void recorder_start_thread(bool is_producer);
void recorder_exit_thread(void);
void recorder_add_span(enum event_kind kind, int64_t start, int64_t end);
/* Sets the running task's arrival time to the time at which it was scheduled to arrive. */
void recorder_set_arrival(int64_t arrival);

/* Returns the recording. Call this only after the last pool has been destroyed. */
struct recording recorder_read(void);

#endif
