/* Starts the threads of one pool, and makes sure that every thread is joined.
 *
 * A thread that has finished its work joins any earlier threads that have exited, and lists itself
 * for a later thread to join. This takes no lock and never waits. Only the last thread, and those
 * that were exiting at the same moment, stay unjoined until thread_group_join. */
#ifndef POOLS_SYNC_THREAD_GROUP_H
#define POOLS_SYNC_THREAD_GROUP_H

#include "pools/sync/parker.h"

/* The group frees this struct, so it must be the first member of a block from platform_alloc or
 * platform_alloc_lines. */
struct group_thread {
    struct parker parker;
    void (*run)(struct group_thread *thread);
    struct thread_group *group;
    /* The thread writes its own handle before it joins the `finished` list. */
    struct platform_thread handle;
    struct group_thread *next; /* Links the threads in the group's `finished` list. */
};

/* To create a group, zero this and set the stack size. */
struct thread_group {
    size_t stack;
    /* Counts the threads that are not yet in `finished`. The top bit is set while
     * thread_group_join waits. */
    atomic_uint working;
    /* This lock-free stack has no ABA problem, because it is only ever emptied whole, never
     * popped. */
    _Atomic(struct group_thread *) finished;
};

/* Runs thread->run on a new thread. The other members of `thread` must be zero. On success the
 * group owns `thread`, and frees it some time after `run` has returned. */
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

/* Returns once every thread has been joined. During the call, only the group's own threads may
 * start new threads. */
void thread_group_join(struct thread_group *group);

#endif
