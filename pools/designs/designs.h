/* The registry of designs. */
#ifndef POOLS_DESIGNS_DESIGNS_H
#define POOLS_DESIGNS_DESIGNS_H

#include "pools/pool.h"

#define POOL_DESIGNS(DESIGN) \
    DESIGN(pool_jdk6)        \
    DESIGN(pool_jdk8)        \
    DESIGN(pool_single)      \
    DESIGN(pool_spawn)       \
    DESIGN(pool_inline)      \
    DESIGN(pool_steal)

#define POOL_DECLARE(name) extern const struct pool_design name;
POOL_DESIGNS(POOL_DECLARE)

extern const struct future_ops jdk6_future_ops;
extern const struct future_ops jdk8_future_ops;
struct future;
/* Says whether a cancel has interrupted the thread that runs a jdk8 future, or is about to. */
enum cancel_interrupt { CANCEL_INTERRUPT_NONE, CANCEL_INTERRUPT_COMING, CANCEL_INTERRUPT_SENT };
enum cancel_interrupt jdk8_future_interrupt(struct future *future);

#endif
