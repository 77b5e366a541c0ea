/* One metric of one pool, round by round. Every GArray here holds struct round_value. */
#ifndef RESULTS_MODEL_ROUND_VALUES_H
#define RESULTS_MODEL_ROUND_VALUES_H

#include <glib.h>
#include <stdbool.h>

struct round_value {
    int round;
    double value;
    /* A long round's trials last for the whole horizon. A short round's only add precision. */
    bool is_short;
};

struct quartiles {
    size_t count; /* 0 if there is no value. */
    double median;
    double low_quartile, high_quartile;
};

GArray *round_values_new(void);
struct quartiles quartiles_of(const GArray *values);
/* The median, or NAN if there were no values. */
double quartiles_median(struct quartiles quartiles);
/* Interpolates among `count` rising values, of which there must be at least one. */
double sorted_quantile(const double *sorted, size_t count, double fraction);
/* The values alone, rising. The caller frees them with g_free. */
double *round_values_sorted(const GArray *values);

/* The short rounds alone, or the long rounds alone. The caller unrefs them. */
GArray *round_values_of_length(const GArray *values, bool is_short);
/* Whether the long rounds show a figure that the short rounds do not, as they do for a pool that
 * pauses or ages. The short rounds then say nothing about a long-running program. */
bool round_values_disagree(const GArray *values);
/* Returns the rounds that give a pool's figure: all of them, or only the long rounds if the short
 * ones disagree with them. The caller unrefs the array. */
GArray *round_values_that_count(const GArray *values);

#endif
