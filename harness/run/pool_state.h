/* How far a run has got with each pool on each case. A table goes by the pool's name, so that a
 * copy with another time is the same pool. */
#ifndef HARNESS_RUN_POOL_STATE_H
#define HARNESS_RUN_POOL_STATE_H

#include "harness/plan/case_pool.h"
#include "results/model/round_values.h"
#include "results/model/row.h"

/* The figures by which a run chooses its next rounds. */
enum watched { WATCHED_HEADLINE, WATCHED_MEDIAN, WATCHED_CPU, WATCHED_MEMORY, WATCHED_COUNT };

/* A pool's long trials, or its short ones. */
struct trial_size {
    int64_t operations; /* 0 until calibrated. A schedule needs no calibration. */
    double took_ns;     /* The last such trial, with its process; 0 before the first. */
};

struct pool_state {
    struct trial_size sizes[2]; /* By whether the trial is short. */
    int64_t least_operations;
    bool unsupported; /* As planned, or as a trial found. */
    bool failed;
    bool failure_saved;
    bool explained;
    int rounds, long_rounds;
    int next_round;                /* Past `rounds` if it has sat some out. */
    GArray *values[WATCHED_COUNT]; /* Of struct round_value. NULL before the first round. */
};

GHashTable *pool_states_new(void);
/* With no table, or nothing in it, the state before any trial. */
struct pool_state pool_state_of(GHashTable *states, const struct case_pool *case_pool);
struct pool_state *pool_state_edit(GHashTable *states, const struct case_pool *case_pool);

/* Counts a new row or a resumed one, and sizes the pool's next trial by it. */
void pool_state_add_row(struct pool_state *state, const struct case_pool *case_pool,
                        const struct row *row);
void pool_state_calibrate(struct pool_state *state, const struct case_pool *case_pool,
                          double operation_ns, int64_t least_operations);
/* Whether its short trials disagree with its long ones, in any watched figure. */
bool pool_state_disagrees(struct pool_state state);

static inline bool pool_state_can_run(struct pool_state state)
{
    return !state.unsupported && !state.failed;
}

#endif
