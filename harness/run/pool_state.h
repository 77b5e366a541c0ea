/* Tracks how far a run has got with each pool on each case. The table of states is keyed by
 * CASE/LABEL, so a copy of a struct case_pool shares the original's state. */
#ifndef HARNESS_RUN_POOL_STATE_H
#define HARNESS_RUN_POOL_STATE_H

#include "harness/plan/case_pool.h"
#include "results/model/round_values.h"
#include "results/model/row.h"

/* The metrics that a run watches to decide which rounds to run next. */
enum watched { WATCHED_HEADLINE, WATCHED_MEDIAN, WATCHED_CPU, WATCHED_MEMORY, WATCHED_COUNT };

/* The size of a pool's long trials, or of its short trials. */
struct trial_size {
    /* `operations` is 0 until the pool is calibrated. A workload with an arrival schedule needs no
     * calibration. */
    int64_t operations;
    /* The wall time of the latest trial's process, or 0 before the first trial. */
    double took_ns;
};

struct pool_state {
    struct trial_size sizes[2]; /* Entry 0 is for long trials, and entry 1 for short trials. */
    int64_t least_operations;
    bool unsupported; /* Either the planner or a trial found that the pool cannot run this case. */
    bool failed;
    bool failure_saved;

    int rounds, long_rounds;
    int next_round; /* This exceeds `rounds` if the pool has skipped rounds. */
    /* Each element is a struct round_value. The arrays are NULL before the first round. */
    GArray *values[WATCHED_COUNT];
};

GHashTable *pool_states_new(void);
/* Returns the pool's state, or its initial state if `states` is NULL or has no entry for it. */
struct pool_state pool_state_of(GHashTable *states, const struct case_pool *case_pool);
struct pool_state *pool_state_edit(GHashTable *states, const struct case_pool *case_pool);

/* Counts a new or resumed row, and keeps its values of the watched metrics. */
void pool_state_add_row(struct pool_state *state, const struct case_pool *case_pool,
                        const struct row *row);
/* Returns whether the pool's short trials disagree with its long trials in any metric of enum
 * watched. */
bool pool_state_disagrees(struct pool_state state);

static inline bool pool_state_can_run(struct pool_state state)
{
    return !state.unsupported && !state.failed;
}

#endif
