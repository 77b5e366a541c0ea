/* A gate task blocks its thread until the gate opens. Workloads use gate tasks to make a pool grow,
 * or to keep it full. */
#ifndef WORKLOADS_RUNTIME_GATE_H
#define WORKLOADS_RUNTIME_GATE_H

#include "workloads/runtime/timing.h"

/* Closes the gate, and returns a wakeup that is posted once `threads` threads are blocked. Call
 * this only while no gate task is outstanding. */
struct wakeup *gate_close(int threads);
void gate_open(void);
bool gate_is_full(void);

/* Blocks until the gate opens. If it runs on a producer, it returns at once, since a blocked
 * producer could not open the gate. */
void gate_task(void *id);

#endif
