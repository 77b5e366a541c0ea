/* A platform on which it is known exactly when every thread has come to rest.
 *
 * Included ahead of each source of the pools, this header redirects their futexes, clock and new
 * threads. Threads run side by side as usual, but time stands still while any of them can move.
 * Then the earliest wait that is due within a second expires, alone; longer waits never do. */
#ifndef POOLS_TESTS_SCENARIO_REST_H
#define POOLS_TESTS_SCENARIO_REST_H

#include "pools/sync/platform.h"

/* Only the main thread calls this. It returns once every other thread has ended or is asleep until
 * woken. All their writes are then visible, and nothing changes until the caller acts. */
void rest_await(void);

int64_t rest_now(void);
/* Aborts on a deadlock: when all threads sleep, the main one included. */
void rest_futex_wait(atomic_uint *word, unsigned expected, int64_t deadline);
void rest_futex_wake(atomic_uint *word);
bool rest_thread_create(size_t stack, void *(*run)(void *), void *arg);

#ifndef REST_KEEP_PLATFORM
#define platform_now rest_now
#define platform_futex_wait rest_futex_wait
#define platform_futex_wake rest_futex_wake
#define platform_thread_create rest_thread_create
#endif

#endif
