/* The one place where a thread blocks: a permit and an interrupt flag in a futex word.
 *
 * Permits are exact. Whoever takes a waiter off a list owes it one parker_unpark, and the waiter
 * does not leave before it has consumed that permit. Granting it is the waker's last access to the
 * waiter's memory, so a woken thread may exit at once. The futex call that follows only names the
 * address; at worst it wakes a later sleeper there, which looks at its word and sleeps again. */
#ifndef POOLS_SYNC_PARKER_H
#define POOLS_SYNC_PARKER_H

#include "pools/executor.h"
#include "pools/sync/platform.h"

#include <errno.h>

enum wait_result { WAIT_DONE, WAIT_TIMED_OUT, WAIT_INTERRUPTED };
enum { PARKER_PERMIT = 1, PARKER_INTERRUPT = 2, PARKER_ASLEEP = 4 };

/* All zero is a new parker. Any thread sets PERMIT and INTERRUPT; only the owner clears them. */
struct parker {
    atomic_uint word;
    atomic_uint late_arrived; /* Counts the interrupts from parker_interrupt_late. */
    unsigned late_expected;   /* Owner only. */
};

struct thread_record {
    struct parker *adopted; /* A pool thread's parker, which exists before the thread does. */
    const struct thread_group *group;      /* NULL unless this is a pool thread. */
    struct parker own;                     /* The parker of any other thread. */
    struct executor_failure *failure_slot; /* See executor/task.h. */
    struct executor_failure last_failure;
};

extern PLATFORM_THREAD_LOCAL struct thread_record parker_thread_record;

/* Also serves as the identity of the calling thread. */
static inline struct parker *parker_self(void)
{
    struct thread_record *record = &parker_thread_record;
    return record->adopted ? record->adopted : &record->own;
}

static inline void parker_adopt(struct parker *parker)
{
    parker_thread_record.adopted = parker;
}

/* Sequentially consistent, like every access to the flag: a worker clears it and then reads the
 * run state, against a shutdown that writes the state and then sets it. */
static inline bool parker_is_interrupted(struct parker *parker)
{
    return atomic_load(&parker->word) & PARKER_INTERRUPT;
}

/* Owner only. Clears the flag, and says whether it was set. */
static inline bool parker_take_interrupt(struct parker *self)
{
    if (!parker_is_interrupted(self))
        return false;
    atomic_fetch_and(&self->word, ~(unsigned)PARKER_INTERRUPT);
    return true;
}

/* For spinning: whether a park would return at once. Relaxed, as the park does the acquiring. */
static inline bool parker_is_ready(struct parker *self)
{
    return atomic_load_explicit(&self->word, memory_order_relaxed) != 0;
}

/* The deadline that lies timeout_ns from now. Reads no clock for FOREVER. */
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

/* The same, but gives up at the deadline or when the flag is set. */
enum wait_result parker_park_until(struct parker *self, int64_t deadline);

/* What the caller wrote before is visible to the thread that consumes the permit. */
void parker_unpark(struct parker *parker);

/* The caller must keep the parker alive, as a pool's main lock does for the workers in its set. */
void parker_interrupt(struct parker *parker);

/* Interrupts a parker that the caller cannot keep alive. The owner keeps it alive instead, by
 * calling parker_expect_late_interrupt once for each such interrupt, before or after it arrives. */
void parker_interrupt_late(struct parker *parker);

/* A pool thread returns at once and awaits the interrupt before it exits. Others wait here. */
void parker_expect_late_interrupt(void);
void parker_await_late_interrupts(struct parker *self);

#endif
