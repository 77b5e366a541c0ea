#include "results/model/events.h"

#include <math.h>

const char *const event_names[] = {
    [EVENT_THREAD] = "thread",       [EVENT_PARKED] = "parked",
    [EVENT_TASK] = "task",           [EVENT_LOCK_WAIT] = "lock_wait",
    [EVENT_LOCK_HELD] = "lock_held", [EVENT_THREAD_CREATE] = "thread_create",
    [EVENT_REJECTION] = "rejection", [EVENT_QUEUE] = "queue",
};

int event_compare(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end < b->end) - (a->end > b->end);
}

static double producers_of(const struct event_window *window)
{
    return fmax(facts_number(&window->about, "producers"), 0);
}

bool event_is_of_worker(const struct event_window *window, const struct event *event)
{
    return event->thread > producers_of(window);
}

char *event_thread_name(const struct event_window *window, int thread)
{
    double worker = thread - producers_of(window);
    return worker > 0 ? g_strdup_printf("worker %g", worker)
                      : g_strdup_printf("producer %d", thread);
}

int event_workers_at(const struct event_window *window, int64_t time_ns)
{
    int count = 0;
    for (guint i = 0; i < window->events->len; i++) {
        const struct event *event = event_at(window->events, i);
        count += event->kind == EVENT_THREAD && event->start <= time_ns && time_ns < event->end &&
                 event_is_of_worker(window, event);
    }
    return count;
}
