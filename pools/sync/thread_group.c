#include "pools/sync/thread_group.h"

#define JOINING (1U << 31)

static void push_finished(struct thread_group *group, struct group_thread *thread)
{
    /* Release, paired with take_finished: publishes the fields of `thread`. */
    struct group_thread *top = atomic_load_explicit(&group->finished, memory_order_relaxed);
    do
        thread->next = top;
    while (!atomic_compare_exchange_weak_explicit(&group->finished, &top, thread,
                                                  memory_order_release, memory_order_relaxed));
}

static struct group_thread *take_finished(struct thread_group *group)
{
    return atomic_exchange_explicit(&group->finished, NULL, memory_order_acquire);
}

static void reap_without_waiting(struct thread_group *group)
{
    for (struct group_thread *thread = take_finished(group), *next; thread; thread = next) {
        next = thread->next;
        if (platform_thread_try_join(thread->handle))
            platform_free(thread);
        else
            push_finished(group, thread);
    }
}

static void count_out(struct thread_group *group)
{
    /* Release, paired with thread_group_join: when the count reaches zero, every thread is visible
     * in `finished`. */
    if (atomic_fetch_sub_explicit(&group->working, 1, memory_order_release) == (JOINING | 1))
        platform_futex_wake(&group->working);
}

static void *thread_main(void *arg)
{
    struct group_thread *thread = arg;
    struct thread_group *group = thread->group;
    parker_adopt(&thread->parker);
    parker_thread_record.group = group;
    thread->run(thread);
    parker_await_late_interrupts(&thread->parker);

    thread->handle = platform_thread_self();
    reap_without_waiting(group);
    push_finished(group, thread);
    count_out(group);
    return NULL;
}

bool thread_group_start_with_stack(struct thread_group *group, struct group_thread *thread,
                                   size_t stack)
{
    thread->group = group;
    /* Relaxed: either the caller is itself counted in `working`, or this call returns before
     * thread_group_join begins. */
    atomic_fetch_add_explicit(&group->working, 1, memory_order_relaxed);
    if (platform_thread_create(stack, thread_main, thread))
        return true;
    count_out(group);
    return false;
}

void thread_group_join(struct thread_group *group)
{
    /* Relaxed: the JOINING bit only asks for a wake-up. The acquire load below pairs with
     * count_out. */
    atomic_fetch_or_explicit(&group->working, JOINING, memory_order_relaxed);
    unsigned working;
    while ((working = atomic_load_explicit(&group->working, memory_order_acquire)) != JOINING)
        platform_futex_wait(&group->working, working, FOREVER);

    for (struct group_thread *thread = take_finished(group), *next; thread; thread = next) {
        next = thread->next;
        platform_thread_join(thread->handle);
        platform_free(thread);
    }
}
