/* What each thread did during a part of one trial. */
#ifndef RESULTS_MODEL_EVENTS_H
#define RESULTS_MODEL_EVENTS_H

#include "results/model/facts.h"

enum event_kind {
    EVENT_THREAD, /* A thread's life, from its start to its exit. */
    EVENT_PARKED,
    EVENT_TASK, /* Its value is how long the task had waited. */
    EVENT_LOCK_WAIT,
    EVENT_LOCK_HELD,
    EVENT_THREAD_CREATE, /* The thread is in the call that starts another thread. */
    EVENT_REJECTION,     /* An instant. Its value is how long the task had waited. */
    EVENT_QUEUE, /* An instant, on no thread. Its value is the queue's length from then on. */
    EVENT_KINDS,
};
/* As the result file and the exports name them. */
extern const char *const event_names[EVENT_KINDS];

struct event {
    int64_t start, end, value;
    int thread; /* Threads count from 1, and the producers come first. */
    enum event_kind kind;
};

/* The events of a bounded stretch of a trial. Times are in ns from the start of that window. An
 * event that overlaps one of the window's ends is kept whole. */
struct event_window {
    GArray *events; /* Of struct event; NULL if nothing was recorded. */
    /* from_ns and length_ns place the window in the trial. `part` names the trial's most telling
     * part, which lasts from part_from_ns to part_to_ns. The manual has the other keys. */
    struct facts about;
};

static inline const struct event *event_at(const GArray *events, guint index)
{
    return &g_array_index(events, struct event, index);
}

/* Orders events by their start, and puts an event before those that it encloses. */
int event_compare(const void *left, const void *right);
bool event_is_of_worker(const struct event_window *window, const struct event *event);
/* "producer 1" or "worker 3". Free it with g_free. */
char *event_thread_name(const struct event_window *window, int thread);
/* The workers that are alive just after that time. */
int event_workers_at(const struct event_window *window, int64_t time_ns);

#endif
