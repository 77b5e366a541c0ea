/* The fast path of pool_join on a steal pool. It is inline, so that the compiler can call the
 * join's two functions directly. pool.h includes this header. Use nothing from it yourself: its
 * names and layouts may change in any release.
 *
 * A thread offers the second function of each join to other threads, on a stack that it owns. A
 * thread that takes an offer is a thief. The library's join_stack.h explains the protocol. The
 * shared fields use the compiler's atomic builtins instead of _Atomic, so that C++ can include
 * them. */
#ifndef POOLS_JOIN_H
#define POOLS_JOIN_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef POOL_THREAD_LOCAL
#define POOL_THREAD_LOCAL __thread
#endif

struct pool;

/* The second function of a join, which other threads may take while it is on offer. */
struct pool_offer {
    void (*task)(void *arg);
    void *arg;
    struct pool_offer *newer; /* Valid only while another offer is pushed above this one. */
};

/* One thread's offers, which are linked through its call stack. */
struct pool_offers {
    struct pool *pool;         /* This pointer never changes. */
    struct pool_offer *newest; /* Only the owner uses it. */
    unsigned depth;            /* Only the owner writes it. */
    unsigned bound;            /* The owner must lock to push or pop at this depth or below. */
};

/* The calling thread's offers. The pointer is NULL unless the thread is a worker of a steal pool,
 * or is in a join or loop on one. */
extern POOL_THREAD_LOCAL struct pool_offers *pool_own_offers;

void pool_join(struct pool *pool, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg);
/* Wakes the threads that could take the newest offer. */
void pool_offers_announce(struct pool_offers *offers);
/* If another thread took the offer that was just popped, waits until that thread has run it and
 * returns true. Otherwise returns false, and the caller must run the offer. */
bool pool_offers_await(struct pool_offers *offers, struct pool_offer *offer);

/* Relaxed: only the owner calls this. */
static inline unsigned pool_offers_depth(struct pool_offers *own)
{
    return __atomic_load_n(&own->depth, __ATOMIC_RELAXED);
}

/* The owner calls this after a write that a thief must see. The fence stops only the compiler from
 * reordering the write and this read. The thief forces a barrier on the owner's CPU if it needs
 * one. */
static inline unsigned pool_offers_bound(struct pool_offers *own)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return __atomic_load_n(&own->bound, __ATOMIC_RELAXED);
}

/* Pushes an offer, and returns the offer below it. Release, paired with the thief's load of the
 * depth: the store publishes the offer. */
static inline struct pool_offer *pool_offers_push(struct pool_offers *own, struct pool_offer *offer,
                                                  unsigned depth)
{
    struct pool_offer *older = own->newest;
    own->newest = older->newer = offer;
    __atomic_store_n(&own->depth, depth + 1, __ATOMIC_RELEASE);
    return older;
}

/* Pops the newest offer. Returns true if the caller must run it, or false once a thief has finished
 * running it. Release, because a thief that reads this depth may take an older offer. */
static inline bool pool_offers_take_back(struct pool_offers *own, struct pool_offer *offer,
                                         struct pool_offer *older)
{
    unsigned depth = pool_offers_depth(own);
    own->newest = older;
    __atomic_store_n(&own->depth, depth - 1, __ATOMIC_RELEASE);
    return __builtin_expect(pool_offers_bound(own) < depth, 1) || !pool_offers_await(own, offer);
}

static inline void pool_join_inline(struct pool *pool, void (*a)(void *), void *a_arg,
                                    void (*b)(void *), void *b_arg)
{
    struct pool_offers *own = pool_own_offers;
    if (__builtin_expect(!own || own->pool != pool, 0)) {
        pool_join(pool, a, a_arg, b, b_arg);
        return;
    }
    struct {
        struct pool_offer offer;
        uint64_t for_thief[5]; /* A thief keeps its own record of the offer here. */
    } half;
    half.offer.task = b;
    half.offer.arg = b_arg;
    unsigned depth = pool_offers_depth(own);
    struct pool_offer *older = pool_offers_push(own, &half.offer, depth);
    if (__builtin_expect(pool_offers_bound(own) >= depth, 0))
        pool_offers_announce(own);
    a(a_arg);
    if (pool_offers_take_back(own, &half.offer, older))
        b(b_arg);
}

#ifdef __cplusplus
}
#endif

#endif
