#include "harness/check/tally.h"

#include "workloads/runtime/timing.h"

void tally_init(struct tally *tally)
{
    atomic_init(&tally->count, 0);
    atomic_init(&tally->wake_at, INT64_MAX);
    pthread_mutex_init(&tally->mutex, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&tally->reached, &attributes);
    pthread_condattr_destroy(&attributes);
}

int64_t tally_add(struct tally *tally)
{
    int64_t count = atomic_fetch_add(&tally->count, 1) + 1;
    if (count >= atomic_load(&tally->wake_at)) {
        pthread_mutex_lock(&tally->mutex);
        atomic_store(&tally->wake_at, INT64_MAX);
        pthread_mutex_unlock(&tally->mutex);
        pthread_cond_broadcast(&tally->reached);
    }
    return count;
}

int64_t tally_read(struct tally *tally)
{
    return atomic_load(&tally->count);
}

/* A NULL deadline never passes. */
static bool await_until(struct tally *tally, int64_t target, const struct timespec *deadline)
{
    if (tally_read(tally) >= target)
        return true;
    pthread_mutex_lock(&tally->mutex);
    for (int timed_out = 0; !timed_out;) {
        if (target < atomic_load(&tally->wake_at))
            atomic_store(&tally->wake_at, target);
        if (tally_read(tally) >= target)
            break;
        timed_out = deadline ? pthread_cond_timedwait(&tally->reached, &tally->mutex, deadline)
                             : pthread_cond_wait(&tally->reached, &tally->mutex);
    }
    pthread_mutex_unlock(&tally->mutex);
    return tally_read(tally) >= target;
}

void tally_await(struct tally *tally, int64_t target)
{
    await_until(tally, target, NULL);
}

bool tally_await_for(struct tally *tally, int64_t target, int64_t timeout_ns)
{
    int64_t deadline = timing_now() + timeout_ns;
    return await_until(tally, target,
                       &(struct timespec){deadline / 1000000000, deadline % 1000000000});
}
