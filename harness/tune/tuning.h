/* One search on real trials, from its plan to its result file. */
#ifndef HARNESS_TUNE_TUNING_H
#define HARNESS_TUNE_TUNING_H

#include "harness/run/runner.h"
#include "harness/tune/swept_pool.h"

#include <stdio.h>

struct tuning {
    struct target target;
    struct swept_pools pools;
    struct search search;
    struct runner *runner; /* While it runs. */
};

/* Gathers the pools, and fits the plan to the search. The target must be set. */
bool tuning_prepare(struct tuning *tuning, struct plan *plan, const struct section *section,
                    GError **error);
/* A runner_driver whose data is a struct tuning. */
void tuning_drive(struct runner *runner, struct run_context *context, void *data);
/* For --dry-run. */
void tuning_print_plan(const struct tuning *tuning, FILE *out);

#endif
