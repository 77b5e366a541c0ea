#include "results/statistics.h"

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

struct summary statistics_summary(const GArray *values)
{
    size_t count = values->len;
    if (count == 0)
        return (struct summary){0};
    g_autofree double *sorted = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = g_array_index(values, struct round_value, i).value;
    qsort(sorted, count, sizeof *sorted, by_size);
    return (struct summary){.count = count,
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
        struct round_value ratio = {over.round, under.value != 0 ? over.value / under.value : NAN};
        if (!isfinite(ratio.value))
            return g_array_set_size(ratios, 0);
        g_array_append_val(ratios, ratio);
    }
    return ratios;
}
