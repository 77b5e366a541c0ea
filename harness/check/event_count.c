#include "harness/check/event_count.h"

#include "workloads/runtime/timing.h"

void event_count_init(struct event_count *events)
{
    atomic_init(&events->count, 0);
    atomic_init(&events->wake_at, INT64_MAX);
    pthread_mutex_init(&events->mutex, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&events->reached, &attributes);
    pthread_condattr_destroy(&attributes);
}

int64_t event_count_add(struct event_count *events)
{
    int64_t count = atomic_fetch_add(&events->count, 1) + 1;
    if (count >= atomic_load(&events->wake_at)) {
        pthread_mutex_lock(&events->mutex);
        atomic_store(&events->wake_at, INT64_MAX);
        pthread_mutex_unlock(&events->mutex);
        pthread_cond_broadcast(&events->reached);
    }
    return count;
}

int64_t event_count_read(struct event_count *events)
{
    return atomic_load(&events->count);
}

/* Returns whether the count reached `target`. A NULL deadline means no time limit. */
static bool await_until(struct event_count *events, int64_t target, const struct timespec *deadline)
{
    if (event_count_read(events) >= target)
        return true;
    pthread_mutex_lock(&events->mutex);
    for (int timed_out = 0; !timed_out;) {
        if (target < atomic_load(&events->wake_at))
            atomic_store(&events->wake_at, target);
        if (event_count_read(events) >= target)
            break;
        timed_out = deadline ? pthread_cond_timedwait(&events->reached, &events->mutex, deadline)
                             : pthread_cond_wait(&events->reached, &events->mutex);
    }
    pthread_mutex_unlock(&events->mutex);
    return event_count_read(events) >= target;
}

void event_count_await(struct event_count *events, int64_t target)
{
    await_until(events, target, NULL);
}

bool event_count_await_for(struct event_count *events, int64_t target, int64_t timeout_ns)
{
    struct timespec deadline = timing_timespec(timing_now() + timeout_ns);
    return await_until(events, target, &deadline);
}
