#include "workloads/runtime/surge.h"

#include <math.h>
#include <stdatomic.h>

/* The time between two surges is divided into this many bins. Every period adds to the same
 * bins. */
enum { BINS = 200 };
/* A pool has recovered once this share of the tasks is on time. */
static const double RECOVERED_SHARE = 0.9;

static struct surge recorded; /* Set while no task exists. */
/* Relaxed: these counters are read only after every task has settled. */
static _Atomic int64_t arrived[BINS], on_time[BINS];

double surge_arrival_ns(struct surge surge, double steady_ns)
{
    if (surge.factor == 0)
        return steady_ns;
    /* Work out how much of the steady schedule is compressed into one period, and into its
     * surge. */
    double in_period = surge_mean_factor(surge) * (double)surge.period_ns;
    double in_surge = surge.factor * (double)surge.length_ns;
    double periods = floor(steady_ns / in_period), rest = steady_ns - periods * in_period;
    return periods * (double)surge.period_ns + fmin(rest, in_surge) / surge.factor +
           fmax(rest - in_surge, 0);
}

void surge_reset_record(struct surge surge)
{
    recorded = surge;
    for (int i = 0; i < BINS; i++)
        arrived[i] = on_time[i] = 0;
}

static void count_in_bin(_Atomic int64_t *bins, int64_t arrival_ns)
{
    if (recorded.factor == 0)
        return;
    int64_t since_surge = arrival_ns % recorded.period_ns - recorded.length_ns;
    if (since_surge >= 0)
        atomic_fetch_add_explicit(
            &bins[since_surge * BINS / (recorded.period_ns - recorded.length_ns)], 1,
            memory_order_relaxed);
}

void surge_note_arrival(int64_t arrival_ns)
{
    count_in_bin(arrived, arrival_ns);
}

void surge_note_on_time(int64_t arrival_ns)
{
    count_in_bin(on_time, arrival_ns);
}

/* `shortfall` accumulates how far the on-time tasks fall below RECOVERED_SHARE. It rises while the
 * pool is behind and falls afterwards, so its peak marks the recovery. A few late tasks after that
 * do not move the peak. */
double surge_recovery_ns(void)
{
    double shortfall = 0, peak = 0;
    int bins = 0;
    for (int i = 0; i < BINS; i++) {
        shortfall += RECOVERED_SHARE * (double)arrived[i] - (double)on_time[i];
        if (shortfall > 0 && shortfall >= peak) {
            peak = shortfall;
            bins = i + 1;
        }
    }
    return (double)(recorded.period_ns - recorded.length_ns) * bins / BINS;
}
