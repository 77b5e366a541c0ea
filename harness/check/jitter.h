/* Varies when and where a thread runs, to provoke races that have a narrow window. */
#ifndef HARNESS_CHECK_JITTER_H
#define HARNESS_CHECK_JITTER_H

#include <stdint.h>

/* Turns random bits into a duration that is log-uniform between the two bounds. */
int64_t jitter_draw_ns(uint64_t bits, double shortest_ns, double longest_ns);
/* Moves the calling thread off `cpu`, if the thread is allowed another CPU. The kernel tends to
 * keep a submitter and its worker on one CPU, where they cannot race. */
void jitter_leave_cpu(int cpu);
void jitter_spin_until(int64_t moment);

#endif
