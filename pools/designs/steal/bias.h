/* A bias works like a biased lock: it lets the owner of a deque skip its memory barriers while no
 * other thread looks at the deque.
 *
 * After each write, the owner calls bias_holds. If the bias is gone, the owner repeats the write
 * with a barrier. Any other thread must call bias_revoke before it relies on the owner's barriers.
 * bias_revoke first waits a moment for the owner to give the bias up. If the owner does not
 * respond, bias_revoke has the kernel run a barrier on the owner's CPU. After that, either the
 * revoking thread sees the owner's write, or the owner's bias_holds returns false. */
#ifndef POOLS_DESIGNS_STEAL_BIAS_H
#define POOLS_DESIGNS_STEAL_BIAS_H

#include "pools/sync/platform.h"

enum { BIAS_OFF, BIAS_ON, BIAS_ASKED_FOR, BIAS_ERA = 4 };

/* A zeroed struct means that the bias is off. */
struct bias {
    /* Holds BIAS_OFF, BIAS_ON or BIAS_ASKED_FOR, plus a version in multiples of BIAS_ERA. The
     * version rises whenever a bias ends, so that a slow bias_revoke cannot end a later bias. Only
     * the owner turns the bias on. Accesses are sequentially consistent, except in bias_holds. */
    atomic_uint word;
};

static inline bool bias_is_off(struct bias *bias)
{
    return atomic_load(&bias->word) % BIAS_ERA == BIAS_OFF;
}

static inline unsigned bias_ended(unsigned word)
{
    return word - word % BIAS_ERA + BIAS_ERA;
}

/* Only the owner calls the next three functions. platform_enable_fence must succeed before
 * bias_take. */
static inline void bias_take(struct bias *bias)
{
    if (bias_is_off(bias))
        atomic_fetch_add(&bias->word, BIAS_ON);
}

static inline void bias_give_up(struct bias *bias)
{
    unsigned word = atomic_load(&bias->word);
    if (word % BIAS_ERA != BIAS_OFF)
        atomic_store(&bias->word, bias_ended(word));
}

/* The signal fence only stops the compiler from moving this read before the owner's write. The CPU
 * may still reorder the two, but the barrier in bias_revoke covers that case. */
static inline bool bias_holds(struct bias *bias)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect(atomic_load_explicit(&bias->word, memory_order_relaxed) & BIAS_ON, 1))
        return true;
    bias_give_up(bias);
    return false;
}

/* Ends the current bias, if any. The owner may take a new one before this returns. */
void bias_revoke(struct bias *bias);

#endif
