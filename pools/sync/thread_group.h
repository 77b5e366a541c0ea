/* The threads of one pool: starting them, and joining every one.
 *
 * A thread that has finished its work joins any earlier threads that have exited, and lists itself
 * for a later thread to join. This takes no lock and never waits. Only the last thread, and those
 * that were exiting at the same moment, stay unjoined until thread_group_join. */
#ifndef POOLS_SYNC_THREAD_GROUP_H
#define POOLS_SYNC_THREAD_GROUP_H

#include "pools/sync/parker.h"

/* The first member of a record from platform_alloc or platform_alloc_lines. */
struct group_thread {
    struct parker parker;
    void (*run)(struct group_thread *thread);
    struct thread_group *group;
    struct platform_thread handle; /* Written by the thread itself, before it is listed. */
    struct group_thread *next;     /* In the finished list. */
};

/* To create a group, zero this and set the stack size. */
struct thread_group {
    size_t stack;
    atomic_uint
        /* Counts the threads not yet in `finished`. The top bit means that thread_group_join
         * waits. */
        working;
    _Atomic(struct group_thread *) finished; /* Pushed singly and taken whole, so free of ABA. */
};

/* Runs thread->run on a new thread; the other members must be zero. On success the group owns the
 * record, and frees it some time after run has returned. */
bool thread_group_start_with_stack(struct thread_group *group, struct group_thread *thread,
                                   size_t stack);

static inline bool thread_group_start(struct thread_group *group, struct group_thread *thread)
{
    return thread_group_start_with_stack(group, thread, group->stack);
}

static inline bool thread_group_has_caller(const struct thread_group *group)
{
    return parker_thread_record.group == group;
}

/* Returns once every thread is gone. Meanwhile only the group's own threads may start others. */
void thread_group_join(struct thread_group *group);

#endif
