/* The threads of one pool: starting them, and joining every one.
 *
 * A thread that has finished its work joins those of its predecessors that are already gone, and
 * leaves itself for a successor. That takes no lock and never waits, and what stays unjoined is
 * only the threads that were exiting at the same moment as the last one. */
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

/* All zero but for the stack size is a new group. */
struct thread_group {
    size_t stack;
    atomic_uint
        working; /* Threads not yet in the list, and a bit for a waiting thread_group_join. */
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
