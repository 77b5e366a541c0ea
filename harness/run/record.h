/* The result file's context, rows and failures, as docs/result-file.md lays them out. */
#ifndef HARNESS_RUN_RECORD_H
#define HARNESS_RUN_RECORD_H

#include "harness/run/stopping.h"

/* What every trial of a run shares. */
struct run_basis {
    const char *command_line;
    uint64_t seed;
    double steps_per_us;
    struct goal goal;
    bool explain, timeline;
    int64_t start; /* On the monotonic clock; for a resumed run, as if it had never paused. */
};

/* The untimed trials of each pool on each case, beside its calibration. */
static inline int record_extra_trials(const struct run_basis *basis)
{
    return basis->explain + basis->timeline;
}

json_object *record_context(const struct plan *plan, const struct topology *topology,
                            const struct run_basis *basis);
/* `measured` is the row of a trial's reply. */
json_object *record_row(const struct plan_case *plan_case, const struct case_pool *case_pool,
                        int round, json_object *measured);
json_object *record_explanation(const struct plan_case *plan_case,
                                const struct case_pool *case_pool, json_object *counted);
json_object *record_failure(const struct plan_case *plan_case, const struct case_pool *case_pool,
                            const char *status, const char *reason);

#endif
