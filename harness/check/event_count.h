/* A count that only rises, and that any number of threads can sleep on. */
#ifndef HARNESS_CHECK_EVENT_COUNT_H
#define HARNESS_CHECK_EVENT_COUNT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A waiter can return while the adder is still inside, so it is never freed or reset. */
struct event_count {
    /* Both sequentially consistent: an adder writes count and then reads wake_at, while a waiter
     * does the reverse, and one of them must see the other. */
    _Atomic int64_t count;
    _Atomic int64_t wake_at; /* The lowest target of any waiter. Written under mutex. */
    pthread_mutex_t mutex;   /* Not a GMutex, which ThreadSanitizer cannot see. */
    pthread_cond_t reached;
};

void event_count_init(struct event_count *events);
/* Adds one, and returns the new count. */
int64_t event_count_add(struct event_count *events);
int64_t event_count_read(struct event_count *events);
void event_count_await(struct event_count *events, int64_t target);
/* False if the count is still short of the target after that long. */
bool event_count_await_for(struct event_count *events, int64_t target, int64_t timeout_ns);

#endif
