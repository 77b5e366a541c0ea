/* The buckets of a histogram that hold samples. */
#ifndef RESULTS_PRINT_EXPORTS_BUCKETS_H
#define RESULTS_PRINT_EXPORTS_BUCKETS_H

#include "results/model/histogram.h"

struct bucket {
    int64_t top;   /* The highest value that it holds. */
    int64_t total; /* The samples in it and below it. */
};

/* Of struct bucket, rising. The histogram must not be empty. The caller unrefs it. */
GArray *buckets_of(const struct histogram *histogram);

/* With each sample at the middle of its bucket, as HdrHistogram takes it. */
double buckets_deviation(const GArray *buckets, double mean);

#endif
