#include "pools/sync/crew.h"

#define JOINING (1U << 31)

static void push_finished(struct crew *crew, struct crew_thread *thread)
{
    /* Release, paired with take_finished: publishes the record. */
    struct crew_thread *top = atomic_load_explicit(&crew->finished, memory_order_relaxed);
    do
        thread->next = top;
    while (!atomic_compare_exchange_weak_explicit(&crew->finished, &top, thread,
                                                  memory_order_release, memory_order_relaxed));
}

static struct crew_thread *take_finished(struct crew *crew)
{
    return atomic_exchange_explicit(&crew->finished, NULL, memory_order_acquire);
}

static void reap_without_waiting(struct crew *crew)
{
    for (struct crew_thread *thread = take_finished(crew), *next; thread; thread = next) {
        next = thread->next;
        if (platform_thread_try_join(thread->handle))
            platform_free(thread);
        else
            push_finished(crew, thread);
    }
}

static void count_out(struct crew *crew)
{
    /* Release, paired with crew_join: at zero the list is complete. */
    if (atomic_fetch_sub_explicit(&crew->working, 1, memory_order_release) == (JOINING | 1))
        platform_futex_wake(&crew->working);
}

static void *thread_main(void *arg)
{
    struct crew_thread *thread = arg;
    struct crew *crew = thread->crew;
    parker_adopt(&thread->parker);
    parker_thread_record.crew = crew;
    thread->run(thread);
    parker_await_late_interrupts(&thread->parker);

    thread->handle = platform_thread_self();
    reap_without_waiting(crew);
    push_finished(crew, thread);
    count_out(crew);
    return NULL;
}

bool crew_start_with_stack(struct crew *crew, struct crew_thread *thread, size_t stack)
{
    thread->crew = crew;
    /* Relaxed: the caller is either counted itself or done before crew_join begins. */
    atomic_fetch_add_explicit(&crew->working, 1, memory_order_relaxed);
    if (platform_thread_create(stack, thread_main, thread))
        return true;
    count_out(crew);
    return false;
}

void crew_join(struct crew *crew)
{
    /* Relaxed: the bit only asks for a wake-up. The load acquires from count_out. */
    atomic_fetch_or_explicit(&crew->working, JOINING, memory_order_relaxed);
    unsigned working;
    while ((working = atomic_load_explicit(&crew->working, memory_order_acquire)) != JOINING)
        platform_futex_wait(&crew->working, working, FOREVER);

    for (struct crew_thread *thread = take_finished(crew), *next; thread; thread = next) {
        next = thread->next;
        platform_thread_join(thread->handle);
        platform_free(thread);
    }
}
