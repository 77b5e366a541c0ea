/* A count that only rises, and that any number of threads can sleep on. */
#ifndef HARNESS_CHECK_TALLY_H
#define HARNESS_CHECK_TALLY_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A waiter can return while the adder is still inside, so a tally is never freed or reset. */
struct tally {
    /* Both sequentially consistent: an adder writes count and then reads wake_at, while a waiter
     * does the reverse, and one of them must see the other. */
    _Atomic int64_t count;
    _Atomic int64_t wake_at; /* The lowest target of any waiter. Written under mutex. */
    pthread_mutex_t mutex;   /* Not a GMutex, which ThreadSanitizer cannot see. */
    pthread_cond_t reached;
};

void tally_init(struct tally *tally);
/* Adds one, and returns the new count. */
int64_t tally_add(struct tally *tally);
int64_t tally_read(struct tally *tally);
void tally_await(struct tally *tally, int64_t target);
/* False if the count is still short of the target after that long. */
bool tally_await_for(struct tally *tally, int64_t target, int64_t timeout_ns);

#endif
