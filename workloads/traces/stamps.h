/* Repairs arrival times that a log's clock has distorted. In each function, every element of
 * `tasks` is a struct trace_task. */
#ifndef WORKLOADS_TRACES_STAMPS_H
#define WORKLOADS_TRACES_STAMPS_H

#include "workloads/traces/trace_task.h"

#include <glib.h>
#include <stdbool.h>

/* Undoes the repeated hour at the end of daylight saving time. The arrivals must be local times in
 * the file's order, counted from origin_ns. If the clock went back, adds an hour to the later
 * arrivals and returns true. */
bool stamps_undo_repeated_hour(GArray *tasks, int64_t origin_ns);

/* Sorts by arrival. Ties keep the file's order, or its reverse if the file lists newest first. */
void stamps_sort(GArray *tasks);

/* Moves each task to a random moment within its second. The tasks must be sorted. Independent
 * clients arrive at random, and even gaps would make a small pool look too good. The seed is fixed,
 * so that a file always gives the same replay. */
void stamps_spread_over_seconds(GArray *tasks, bool keep_order);

#endif
