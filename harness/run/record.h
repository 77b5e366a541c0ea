/* Describes a plan and its pools for the result file. */
#ifndef HARNESS_RUN_RECORD_H
#define HARNESS_RUN_RECORD_H

#include "harness/machine/speed.h"
#include "harness/run/stopping.h"
#include "results/model/context.h"
#include "results/model/details.h"

/* The settings that every trial of a run shares. */
struct run_basis {
    const char *command_line;
    uint64_t seed;
    struct speed speed;
    struct stopping_rule stopping;
    /* The run's start on the monotonic clock. For a resumed run, it is shifted as if the run had
     * never paused. */
    int64_t start;
};

struct run_context *record_context(const struct plan *plan, const struct topology *topology,
                                   const struct run_basis *basis);
/* Returns the settings to save with each of the pool's rows. The caller clears them. */
struct row_settings record_settings(const struct plan_case *plan_case,
                                    const struct case_pool *case_pool);

#endif
