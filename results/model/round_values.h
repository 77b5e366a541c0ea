/* The values of one metric of one pool, round by round. In every GArray here, each element is a
 * struct round_value. */
#ifndef RESULTS_MODEL_ROUND_VALUES_H
#define RESULTS_MODEL_ROUND_VALUES_H

#include <glib.h>
#include <stdbool.h>

struct round_value {
    int round;
    double value;
    /* Set if the round's trials were short. A long trial lasts for the case's full time (its
     * horizon); short trials only add precision. */
    bool is_short;
};

struct quartiles {
    size_t count; /* The number of values, which may be 0. */
    double median;
    double low_quartile, high_quartile;
};

GArray *round_values_new(void);
struct quartiles quartiles_of(const GArray *values);
/* Returns the median, or NAN if there were no values. */
double quartiles_median(struct quartiles quartiles);
/* Returns the quantile at `fraction` of `count` sorted values, by linear interpolation. `count`
 * must be at least 1. */
double sorted_quantile(const double *sorted, size_t count, double fraction);
/* Returns the values as a sorted array of doubles. The caller frees the array with g_free. */
double *round_values_sorted(const GArray *values);

/* Returns only the short rounds if `is_short` is set, and otherwise only the long rounds. The
 * caller unrefs the array. */
GArray *round_values_of_length(const GArray *values, bool is_short);
/* Whether the long rounds' values differ from the short rounds', as they do for a pool that pauses
 * or slows down over time. The short rounds then say nothing about a long-running program. */
bool round_values_disagree(const GArray *values);
/* Returns the rounds that a pool's result is computed from: all of them, or only the long rounds if
 * the short ones disagree with them. The caller unrefs the array. */
GArray *round_values_that_count(const GArray *values);

#endif
