/* Tracks how far a run has got with each pool on each case. The table of states is keyed by name,
 * so a copy of a pool with another trial time shares the original's state. */
#ifndef HARNESS_RUN_POOL_STATE_H
#define HARNESS_RUN_POOL_STATE_H

#include "harness/plan/case_pool.h"
#include "results/model/round_values.h"
#include "results/model/row.h"

/* The figures by which a run chooses its next rounds. */
enum watched { WATCHED_HEADLINE, WATCHED_MEDIAN, WATCHED_CPU, WATCHED_MEMORY, WATCHED_COUNT };

/* The size of a pool's long trials, or of its short trials. */
struct trial_size {
    int64_t operations; /* 0 until calibrated. A schedule needs no calibration. */
    double took_ns;     /* Wall time of the last such trial's process; 0 before the first. */
};

struct pool_state {
    struct trial_size sizes[2]; /* Indexed by is_short. */
    int64_t least_operations;
    bool unsupported; /* Found while planning, or by a trial. */
    bool failed;
    bool failure_saved;
    bool explained;
    int rounds, long_rounds;
    int next_round;                /* Exceeds `rounds` if the pool has skipped rounds. */
    GArray *values[WATCHED_COUNT]; /* Of struct round_value. NULL before the first round. */
};

GHashTable *pool_states_new(void);
/* Returns the pool's state, or its initial state if `states` is NULL or has no entry for it. */
struct pool_state pool_state_of(GHashTable *states, const struct case_pool *case_pool);
struct pool_state *pool_state_edit(GHashTable *states, const struct case_pool *case_pool);

/* Counts a new or resumed row, and uses its timing to size the pool's next trial. */
void pool_state_add_row(struct pool_state *state, const struct case_pool *case_pool,
                        const struct row *row);
void pool_state_calibrate(struct pool_state *state, const struct case_pool *case_pool,
                          double operation_ns, int64_t least_operations);
/* Whether the pool's short trials disagree with its long trials in any watched figure. */
bool pool_state_disagrees(struct pool_state state);

static inline bool pool_state_can_run(struct pool_state state)
{
    return !state.unsupported && !state.failed;
}

#endif
