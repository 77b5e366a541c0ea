/* Repairs what a log's clock does to the arrivals. Each takes an array of struct trace_task. */
#ifndef WORKLOADS_TRACES_STAMPS_H
#define WORKLOADS_TRACES_STAMPS_H

#include "workloads/traces/trace_task.h"

#include <glib.h>
#include <stdbool.h>

/* Takes local times in the file's order, counted from origin_ns. If the clock went back at the end
 * of daylight saving time, adds an hour to the later ones and returns true. */
bool stamps_undo_repeated_hour(GArray *tasks, int64_t origin_ns);

/* Sorts by arrival. Ties keep the file's order, or its reverse if the file lists newest first. */
void stamps_sort(GArray *tasks);

/* Moves the sorted tasks to random moments of their seconds. That is how independent clients
 * arrive; even gaps would flatter a small pool. The seed is fixed, so that a file always gives the
 * same replay. */
void stamps_spread_over_seconds(GArray *tasks, bool keep_order);

#endif
