/* A C interface to Google Benchmark, which owns the iteration count, the timing loop and the CPU
 * clock. */
#ifndef HARNESS_TRIAL_GBENCH_H
#define HARNESS_TRIAL_GBENCH_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct gbench_timer;

/* Runs the iterations and returns the seconds that they took, or a negative number to stop with an
 * error. The CPU clock is paused on entry, and must be paused again on return. */
typedef double (*gbench_body)(void *context, struct gbench_timer *timer, int64_t iterations);

struct gbench_run {
    int64_t iterations;
    /* Both times are per iteration. The CPU time covers the whole process. */
    double real_ns, cpu_ns;
};

/* Runs exactly `iterations`. If that is 0, raises the count until a run takes min_seconds. */
bool gbench_measure(gbench_body body, void *context, int64_t iterations, double min_seconds,
                    struct gbench_run *run);
void gbench_timer_set(struct gbench_timer *timer, bool running);

/* Returns the JSON that Google Benchmark writes for a run with no benchmarks. Release the text with
 * free(). */
char *gbench_empty_report(const char *executable);

#ifdef __cplusplus
}
#endif

#endif
