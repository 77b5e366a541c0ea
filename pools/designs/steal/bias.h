/* Lets the owner of a deque leave out its barriers while nobody else looks at it, like a biased
 * lock.
 *
 * The owner writes, and then asks bias_holds; if not, it writes again with a barrier. Any other
 * thread revokes the bias before it relies on those barriers. It waits a moment for the owner to
 * give the bias up. An owner that is busy or blocked does not answer, and the kernel runs a barrier
 * on its CPU instead. After that, the owner's writes are visible, or it will find the bias gone. */
#ifndef POOLS_DESIGNS_STEAL_BIAS_H
#define POOLS_DESIGNS_STEAL_BIAS_H

#include "pools/sync/platform.h"

enum { BIAS_OFF, BIAS_ON, BIAS_ASKED_FOR, BIAS_ERA = 4 };

/* All zero is off. */
struct bias {
    /* The state, plus an era that rises with each end of a bias, so that a slow revoker cannot end
     * a later one. Sequentially consistent, but in bias_holds. Only the owner turns it on. */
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

/* These three are for the owner. This one needs platform_enable_fence. */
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

/* Only the compiler is held to the order of the write and this read; a revoker sees to the CPU's.
 */
static inline bool bias_holds(struct bias *bias)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect(atomic_load_explicit(&bias->word, memory_order_relaxed) & BIAS_ON, 1))
        return true;
    bias_give_up(bias);
    return false;
}

/* Ends the bias that is in force, if any. The owner may have taken a new one by the return. */
void bias_revoke(struct bias *bias);

#endif
