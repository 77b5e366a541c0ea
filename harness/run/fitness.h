/* Whether this machine and this run are fit to measure with: the readings, and a warning with the
 * cure for each that is not. */
#ifndef HARNESS_RUN_FITNESS_H
#define HARNESS_RUN_FITNESS_H

#include "harness/machine/conditions.h"
#include "harness/plan/plan.h"
#include "results/model/context.h"

struct fitness;

struct fitness *fitness_begin(const struct plan *plan, int cpus, struct conditions start);
/* A row of the pool of that name, with its workload's keys. */
void fitness_note_row(struct fitness *fitness, const char *name, const struct facts *params,
                      const struct facts *figures);
/* Renews the context's fitness and warnings, and if `aloud` prints the new warnings. Those of a
 * resumed run's earlier part stay. */
void fitness_record(struct fitness *fitness, struct conditions now, struct run_context *context,
                    bool aloud);
/* Fills the last two, which start empty, with the same. It prints nothing. */
void fitness_so_far(struct fitness *fitness, struct conditions now,
                    const struct run_context *context, struct facts *readings,
                    struct facts *warnings);
void fitness_free(struct fitness *fitness);

#endif
