#include "results/model/round_values.h"

#include <math.h>
#include <stdlib.h>

/* Long and short trials agree if their times are within this factor, as they usually are on a
 * shared machine. Even when they agree, a comparison's interval is widened to include the ratio
 * that the long trials gave. */
#define AGREEMENT 1.1

GArray *round_values_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct round_value));
}

static int by_size(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double *round_values_sorted(const GArray *values)
{
    double *sorted = g_new(double, values->len + 1);
    for (guint i = 0; i < values->len; i++)
        sorted[i] = g_array_index(values, struct round_value, i).value;
    qsort(sorted, values->len, sizeof *sorted, by_size);
    return sorted;
}

double sorted_quantile(const double *sorted, size_t count, double fraction)
{
    double rank = fraction * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

struct quartiles quartiles_of(const GArray *values)
{
    size_t count = values->len;
    if (count == 0)
        return (struct quartiles){0};
    g_autofree double *sorted = round_values_sorted(values);
    return (struct quartiles){.count = count,
                              .median = sorted_quantile(sorted, count, 0.5),
                              .low_quartile = sorted_quantile(sorted, count, 0.25),
                              .high_quartile = sorted_quantile(sorted, count, 0.75)};
}

double quartiles_median(struct quartiles quartiles)
{
    return quartiles.count ? quartiles.median : NAN;
}

GArray *round_values_of_length(const GArray *values, bool is_short)
{
    GArray *chosen = round_values_new();
    for (guint i = 0; i < values->len; i++)
        if (g_array_index(values, struct round_value, i).is_short == is_short)
            g_array_append_val(chosen, g_array_index(values, struct round_value, i));
    return chosen;
}

bool round_values_disagree(const GArray *values)
{
    g_autoptr(GArray) short_rounds = round_values_of_length(values, true);
    if (short_rounds->len == 0 || short_rounds->len == values->len)
        return false;
    g_autoptr(GArray) long_rounds = round_values_of_length(values, false);
    struct quartiles usual = quartiles_of(short_rounds);
    g_autofree double *sorted = round_values_sorted(long_rounds);
    /* More than half of the long rounds must be too high, or more than half too low. A pool's own
     * cost shows in every long trial, whereas the machine's noise shows only in some. */
    return sorted[(long_rounds->len - 1) / 2] > usual.high_quartile * AGREEMENT ||
           sorted[long_rounds->len / 2] < usual.low_quartile / AGREEMENT;
}

GArray *round_values_that_count(const GArray *values)
{
    return round_values_disagree(values) ? round_values_of_length(values, false)
                                         : g_array_copy((GArray *)values);
}
