/* Records what each thread did during a part of one trial. */
#ifndef RESULTS_MODEL_EVENTS_H
#define RESULTS_MODEL_EVENTS_H

#include "results/model/facts.h"

enum event_kind {
    EVENT_THREAD, /* The event spans a thread's life, from its start to its exit. */
    EVENT_PARKED,
    EVENT_TASK, /* A task runs. The event's value is how long the task had waited. */
    EVENT_LOCK_WAIT,
    EVENT_LOCK_HELD,
    EVENT_THREAD_CREATE, /* The thread is in the call that starts another thread. */
    /* A task is rejected. The event has no duration, and its value is how long the task had
     * waited. */
    EVENT_REJECTION,
    /* The queue's length changes to the event's value. The event has no duration and no thread. */
    EVENT_QUEUE,
    EVENT_KINDS,
};
/* The name of each kind of event in the result file and the exports. */
extern const char *const event_names[EVENT_KINDS];

struct event {
    int64_t start, end, value;
    int thread; /* Threads count from 1, and the producers come first. */
    enum event_kind kind;
};

/* The events of one time window of a trial. Times are in ns from the start of the window. An event
 * that crosses either end of the window is kept whole. */
struct event_window {
    GArray *events; /* Each element is a struct event. The array is NULL if nothing was recorded. */
    /* Describes the window. The keys from_ns and length_ns place the window in the trial. `part`
     * names the most informative part of the trial, which lasts from part_from_ns to part_to_ns.
     * The manual lists the other keys. */
    struct facts about;
};

static inline const struct event *event_at(const GArray *events, guint index)
{
    return &g_array_index(events, struct event, index);
}

/* Orders events by their start, and puts an event before those that it encloses. */
int event_compare(const void *left, const void *right);
bool event_is_of_worker(const struct event_window *window, const struct event *event);
/* Returns a name such as "producer 1" or "worker 3". Free it with g_free. */
char *event_thread_name(const struct event_window *window, int thread);
/* Returns the number of workers that are alive just after time_ns. */
int event_workers_at(const struct event_window *window, int64_t time_ns);

#endif
