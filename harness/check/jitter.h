/* Ways to vary when and where a thread runs, so that it meets another in a narrow window. */
#ifndef HARNESS_CHECK_JITTER_H
#define HARNESS_CHECK_JITTER_H

#include <stdint.h>

/* Spread evenly over the orders of magnitude. */
int64_t jitter_draw_ns(uint64_t bits, double shortest_ns, double longest_ns);
/* Moves the calling thread off that CPU, if it may use another. The kernel tends to keep a
 * submitter and its worker on one CPU, where they cannot race. */
void jitter_leave_cpu(int cpu);
void jitter_spin_until(int64_t moment);

#endif
