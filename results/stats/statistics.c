#include "results/stats/statistics.h"

#include <math.h>
#include <stdlib.h>

static int by_size(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double fraction)
{
    double rank = fraction * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

double *statistics_sorted(const GArray *values)
{
    double *sorted = g_new(double, values->len + 1);
    for (guint i = 0; i < values->len; i++)
        sorted[i] = g_array_index(values, struct round_value, i).value;
    qsort(sorted, values->len, sizeof *sorted, by_size);
    return sorted;
}

struct quartiles statistics_quartiles(const GArray *values)
{
    size_t count = values->len;
    if (count == 0)
        return (struct quartiles){0};
    g_autofree double *sorted = statistics_sorted(values);
    return (struct quartiles){.count = count,
                              .median = quantile(sorted, count, 0.5),
                              .low_quartile = quantile(sorted, count, 0.25),
                              .high_quartile = quantile(sorted, count, 0.75)};
}

GArray *statistics_paired_ratios(const GArray *candidate, const GArray *baseline)
{
    GArray *ratios = g_array_new(FALSE, FALSE, sizeof(struct round_value));
    for (guint i = 0, j = 0; i < candidate->len && j < baseline->len;) {
        struct round_value over = g_array_index(candidate, struct round_value, i);
        struct round_value under = g_array_index(baseline, struct round_value, j);
        i += over.round <= under.round;
        j += under.round <= over.round;
        if (over.round != under.round)
            continue;
        struct round_value ratio = {over.round,
                                    over.value == under.value ? 1 : over.value / under.value};
        g_array_append_val(ratios, ratio);
    }
    return ratios;
}

/* The distances of the sorted values [from, to) from their median, added up. sums[i] is the sum of
 * the first i values. */
static double scatter(const double *sums, size_t from, size_t to)
{
    size_t half = (to - from) / 2;
    return (sums[to] - sums[to - half]) - (sums[from + half] - sums[from]);
}

struct humps statistics_humps(const GArray *values)
{
    /* Cut in two, one hump gives medians 3 or 4 times the mean scatter apart. */
    static const double LEAST_SEPARATION = 9, LEAST_RATIO = 1.15;
    size_t count = values->len, fewest = MAX(3, count / 7);
    g_autofree double *sorted = statistics_sorted(values);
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
    struct humps humps = {quantile(sorted, cut, 0.5), quantile(sorted + cut, count - cut, 0.5)};
    double ratio = humps.high / humps.low;
    bool apart = ratio >= LEAST_RATIO && log(ratio) >= LEAST_SEPARATION * least / (double)count;
    return apart ? humps : (struct humps){0};
}
