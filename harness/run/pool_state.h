/* How far a run has got with each pool on each case. A table goes by the pool's name, so that a
 * copy with another time is the same pool. */
#ifndef HARNESS_RUN_POOL_STATE_H
#define HARNESS_RUN_POOL_STATE_H

#include "harness/plan/case_pool.h"

struct pool_state {
    int64_t operations; /* In a trial or a slice. 0 until calibrated; a whole, scheduled one needs
                           no calibration. */
    int64_t least_operations;
    bool has_pauses;
    /* The least wall time that an operation has taken; 0 before any trial. Not a typical time,
     * which on a busy machine would shorten the slices, and so raise itself further. */
    double pace_ns;
    bool unsupported; /* As planned, or as a trial found. */
    bool failed;
    bool failure_saved;
    bool explained;
    int rounds;
    int next_round;    /* Past `rounds` if it has sat some out. */
    GArray *headlines; /* Of struct round_value: one for each round. NULL before the first. */
};

GHashTable *pool_states_new(void);
/* With no table, or nothing in it, the state before any trial. */
struct pool_state pool_state_of(GHashTable *states, const struct case_pool *case_pool);
struct pool_state *pool_state_edit(GHashTable *states, const struct case_pool *case_pool);

static inline bool pool_state_can_run(struct pool_state state)
{
    return !state.unsupported && !state.failed;
}

#endif
