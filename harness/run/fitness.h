/* Checks whether the machine and the run are fit for measuring. Each check records a reading, and a
 * check that fails adds a warning that says how to fix the problem. */
#ifndef HARNESS_RUN_FITNESS_H
#define HARNESS_RUN_FITNESS_H

#include "harness/machine/conditions.h"
#include "harness/plan/plan.h"
#include "results/model/context.h"

struct fitness;

struct fitness *fitness_begin(const struct plan *plan, int cpus, struct conditions start);
/* Feeds one trial's figures to the checks. `name` is the pool's name, and `params` holds the
 * workload's keys. */
void fitness_note_row(struct fitness *fitness, const char *name, const struct facts *params,
                      const struct facts *figures);
/* Updates the context's readings and warnings, and prints new warnings if `aloud`. Warnings from
 * before a run was resumed are kept. */
void fitness_record(struct fitness *fitness, struct conditions now, struct run_context *context,
                    bool aloud);
void fitness_free(struct fitness *fitness);

#endif
