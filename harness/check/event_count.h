/* A counter that only rises. Any number of threads can sleep until it reaches a target. */
#ifndef HARNESS_CHECK_EVENT_COUNT_H
#define HARNESS_CHECK_EVENT_COUNT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Never free or reset an event count: a waiter can return while another thread is still in
 * event_count_add. */
struct event_count {
    /* count and wake_at are sequentially consistent. An adder writes count and then reads wake_at,
     * a waiter does the reverse, and one of them must see the other's write. */
    _Atomic int64_t count;
    _Atomic int64_t wake_at; /* The lowest target of any waiter, written only under the mutex. */
    pthread_mutex_t mutex;   /* This is not a GMutex, because ThreadSanitizer cannot see those. */
    pthread_cond_t reached;
};

void event_count_init(struct event_count *events);
/* Adds one, and returns the new count. */
int64_t event_count_add(struct event_count *events);
int64_t event_count_read(struct event_count *events);
void event_count_await(struct event_count *events, int64_t target);
/* Returns false if the count is still below the target after timeout_ns. */
bool event_count_await_for(struct event_count *events, int64_t target, int64_t timeout_ns);

#endif
