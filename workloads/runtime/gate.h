/* Tasks that hold their threads until the gate opens, to make a pool grow or keep it full. */
#ifndef WORKLOADS_RUNTIME_GATE_H
#define WORKLOADS_RUNTIME_GATE_H

#include "workloads/runtime/timing.h"

/* Call only while no gate task is outstanding. The wakeup is posted once `threads` are held. */
struct wakeup *gate_close(int threads);
void gate_open(void);
bool gate_is_full(void);

/* Holds its thread until the gate opens. On a producer it returns at once, since nobody would be
 * left to open the gate. */
void gate_task(void *id);

#endif
