/* The threads of one pool: starting them, and joining every one.
 *
 * A thread that has finished its work joins those of its predecessors that are already gone, and
 * leaves itself for a successor. That takes no lock and never waits, and what stays unjoined is
 * only the threads that were exiting at the same moment as the last one. */
#ifndef POOLS_SYNC_CREW_H
#define POOLS_SYNC_CREW_H

#include "pools/sync/parker.h"

/* The first member of a record from platform_alloc or platform_alloc_lines. */
struct crew_thread {
    struct parker parker;
    void (*run)(struct crew_thread *thread);
    struct crew *crew;
    struct platform_thread handle; /* Written by the thread itself, before it is listed. */
    struct crew_thread *next;      /* In the finished list. */
};

/* All zero but for the stack size is a new crew. */
struct crew {
    size_t stack;
    atomic_uint working; /* Threads not yet in the list, and a bit for a waiting crew_join. */
    _Atomic(struct crew_thread *) finished; /* Pushed singly and taken whole, so free of ABA. */
};

/* Runs thread->run on a new thread; the other members must be zero. On success the crew owns the
 * record, and frees it some time after run has returned. */
bool crew_start_with_stack(struct crew *crew, struct crew_thread *thread, size_t stack);

static inline bool crew_start(struct crew *crew, struct crew_thread *thread)
{
    return crew_start_with_stack(crew, thread, crew->stack);
}

static inline bool crew_has_caller(const struct crew *crew)
{
    return parker_thread_record.crew == crew;
}

/* Returns once every thread is gone. Meanwhile only the crew's own threads may start others. */
void crew_join(struct crew *crew);

#endif
