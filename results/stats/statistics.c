#include "results/stats/statistics.h"

#include <math.h>

GArray *statistics_paired_ratios(const GArray *candidate, const GArray *baseline)
{
    GArray *ratios = round_values_new();
    for (guint i = 0, j = 0; i < candidate->len && j < baseline->len;) {
        struct round_value over = g_array_index(candidate, struct round_value, i);
        struct round_value under = g_array_index(baseline, struct round_value, j);
        i += over.round <= under.round;
        j += under.round <= over.round;
        if (over.round != under.round)
            continue;
        struct round_value ratio = {
            over.round, over.value == under.value ? 1 : over.value / under.value, over.is_short};
        g_array_append_val(ratios, ratio);
    }
    return ratios;
}

/* Returns the sum of the distances from their median of the sorted values at indices [from, to).
 * sums[i] is the sum of the first i values. */
static double scatter(const double *sums, size_t from, size_t to)
{
    size_t half = (to - from) / 2;
    return (sums[to] - sums[to - half]) - (sums[from + half] - sums[from]);
}

struct humps statistics_humps(const GArray *values)
{
    /* The two groups' medians must be this many mean deviations apart. Cutting a single peak in two
     * already gives medians that are 3 or 4 mean deviations apart, so the limit must be much
     * higher. */
    static const double LEAST_SEPARATION = 9;
    /* Two peaks whose ratio is below this are too close to be worth reporting. */
    static const double LEAST_RATIO = 1.15;
    size_t count = values->len, fewest = MAX(3, count / 7);
    g_autofree double *sorted = round_values_sorted(values);
    if (count < 3 * fewest || sorted[0] <= 0)
        return (struct humps){0};
    g_autofree double *sums = g_new0(double, count + 1);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + log(sorted[i]);

    size_t cut = fewest;
    double least = INFINITY;
    for (size_t at = fewest; at <= count - fewest; at++) {
        double total = scatter(sums, 0, at) + scatter(sums, at, count);
        cut = total < least ? at : cut;
        least = fmin(least, total);
    }
    struct humps humps = {sorted_quantile(sorted, cut, 0.5),
                          sorted_quantile(sorted + cut, count - cut, 0.5)};
    double ratio = humps.high / humps.low;
    bool apart = ratio >= LEAST_RATIO && log(ratio) >= LEAST_SEPARATION * least / (double)count;
    return apart ? humps : (struct humps){0};
}
