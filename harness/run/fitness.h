/* Whether this machine and this run are fit to measure with: the readings, and a warning with the
 * cure for each that is not. docs/fitness.md has the thresholds. */
#ifndef HARNESS_RUN_FITNESS_H
#define HARNESS_RUN_FITNESS_H

#include "harness/machine/conditions.h"
#include "harness/plan/plan.h"

struct fitness;

struct fitness *fitness_begin(const struct plan *plan, int cpus, struct conditions start);
void fitness_note_row(struct fitness *fitness, json_object *row);
/* Puts "fitness" and "warnings" into the file's own context, which has its "build", and prints the
 * warnings that are new. Those of a resumed run's earlier part stay. */
void fitness_record(struct fitness *fitness, struct conditions now, json_object *context);
/* A new object with those two keys. It changes nothing, and prints nothing. */
json_object *fitness_so_far(struct fitness *fitness, struct conditions now, json_object *context);
void fitness_free(struct fitness *fitness);

#endif
