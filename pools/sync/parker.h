/* A parker is what a thread sleeps on, like Java's LockSupport. It is a futex word that holds a
 * wake-up permit and an interrupt flag.
 *
 * Each permit is granted and consumed exactly once. A thread that takes a waiter off a list must
 * call parker_unpark once, and the waiter does not return before it has consumed that permit.
 * Granting the permit is the waker's last access to the waiter's memory, so a woken thread may exit
 * at once. The futex call that follows uses only the address. At worst it wakes a later sleeper at
 * that address, which checks its word and sleeps again. */
#ifndef POOLS_SYNC_PARKER_H
#define POOLS_SYNC_PARKER_H

#include "pools/executor.h"
#include "pools/sync/platform.h"

#include <errno.h>

enum wait_result { WAIT_DONE, WAIT_TIMED_OUT, WAIT_INTERRUPTED };
enum { PARKER_PERMIT = 1, PARKER_INTERRUPT = 2, PARKER_ASLEEP = 4 };

/* A zeroed parker is ready to use. Any thread may set PARKER_PERMIT and PARKER_INTERRUPT; only the
 * owning thread clears them. */
struct parker {
    atomic_uint word;
    atomic_uint late_arrived; /* Counts the interrupts from parker_interrupt_late. */
    /* Counts the calls of parker_expect_late_interrupt. Only the owning thread uses this. */
    unsigned late_expected;
};

/* The library's thread-local state. */
struct thread_record {
    struct parker *adopted; /* A pool thread's parker, which exists before the thread does. */
    /* The thread's group, or NULL if this is not a pool thread. */
    const struct thread_group *group;
    /* A thread that does not belong to a pool uses this parker. */
    struct parker own;
    /* Where executor_task_fail stores a failure; see executor/task.h. */
    struct executor_failure *failure_slot;
    struct executor_failure last_failure;
    struct future *future; /* The innermost future that the thread is running, or NULL. */
};

extern PLATFORM_THREAD_LOCAL struct thread_record parker_thread_record;

/* Returns the calling thread's parker, whose address also identifies the thread. */
static inline struct parker *parker_self(void)
{
    struct thread_record *record = &parker_thread_record;
    return record->adopted ? record->adopted : &record->own;
}

static inline void parker_adopt(struct parker *parker)
{
    parker_thread_record.adopted = parker;
}

/* Every access to the interrupt flag is sequentially consistent, because of this race: a worker
 * clears the flag and then reads the run state, while a shutdown writes the state and then sets the
 * flag. */
static inline bool parker_is_interrupted(struct parker *parker)
{
    return atomic_load(&parker->word) & PARKER_INTERRUPT;
}

/* Clears the interrupt flag, and returns whether it was set. Only the owning thread may call
 * this. */
static inline bool parker_take_interrupt(struct parker *self)
{
    if (!parker_is_interrupted(self))
        return false;
    atomic_fetch_and(&self->word, ~(unsigned)PARKER_INTERRUPT);
    return true;
}

/* Returns whether a park would return at once. A spinning thread polls this function. Relaxed,
 * because the park that follows does the acquire. */
static inline bool parker_is_ready(struct parker *self)
{
    return atomic_load_explicit(&self->word, memory_order_relaxed) != 0;
}

/* Returns the time that lies timeout_ns from now. Does not read the clock if timeout_ns is
 * FOREVER. */
int64_t parker_deadline(int64_t timeout_ns);

static inline bool parker_has_passed(int64_t deadline)
{
    return deadline != FOREVER && platform_now() >= deadline;
}

/* Converts a result to the status that the public interface returns. */
static inline int wait_status(enum wait_result result)
{
    if (result == WAIT_DONE)
        return 0;
    return result == WAIT_TIMED_OUT ? -ETIMEDOUT : -EINTR;
}

/* Waits for the permit and consumes it. Leaves the interrupt flag as it is. */
void parker_park(struct parker *self);

/* Like parker_park, but also returns at the deadline or when the interrupt flag is set. */
enum wait_result parker_park_until(struct parker *self, int64_t deadline);

/* Grants the permit. The caller's earlier writes are visible to the thread that consumes the
 * permit. */
void parker_unpark(struct parker *parker);

/* Sets the interrupt flag and wakes the thread. The caller must keep the parker alive. For example,
 * holding a pool's main lock keeps the parkers of its workers alive. */
void parker_interrupt(struct parker *parker);

/* Like parker_interrupt, but for a caller that cannot stop the target thread from exiting. The
 * target must instead call parker_expect_late_interrupt once for each such interrupt, so that it
 * does not exit before the interrupt has arrived. The two calls may come in either order. */
void parker_interrupt_late(struct parker *parker);

/* Notes that one parker_interrupt_late is aimed at the calling thread. A pool thread returns at
 * once, and waits for the interrupt before it exits. Any other thread waits for the interrupt
 * here. */
void parker_expect_late_interrupt(void);
void parker_await_late_interrupts(struct parker *self);

#endif
