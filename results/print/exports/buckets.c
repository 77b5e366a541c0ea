#include "results/print/exports/buckets.h"

#include <math.h>

/* With three digits, a value keeps its highest eleven bits. */
enum { KEPT_BITS = 11 };

/* Asking half a rank early keeps rounding away from the edge between two ranks. */
static struct bucket at_rank(const struct histogram *histogram, int64_t rank)
{
    double percentile = 100 * ((double)rank - 0.5) / (double)histogram_count(histogram);
    return (struct bucket){histogram_percentile(histogram, percentile), rank};
}

/* A histogram answers only for percentiles, so the rank at which a bucket ends is found by halving.
 * `ahead` holds the samples already seen beyond the current one, the nearest last. */
GArray *buckets_of(const struct histogram *histogram)
{
    GArray *buckets = g_array_new(FALSE, FALSE, sizeof(struct bucket));
    g_autoptr(GArray) ahead = g_array_new(FALSE, FALSE, sizeof(struct bucket));
    struct bucket current = at_rank(histogram, 1);
    struct bucket last = at_rank(histogram, histogram_count(histogram));
    g_array_append_val(ahead, last);
    while (ahead->len) {
        struct bucket next = g_array_index(ahead, struct bucket, ahead->len - 1);
        if (next.top != current.top && next.total - current.total > 1) {
            struct bucket middle = at_rank(histogram, (current.total + next.total) / 2);
            g_array_append_val(ahead, middle);
            continue;
        }
        if (next.top != current.top)
            g_array_append_val(buckets, current);
        current = next;
        g_array_set_size(ahead, ahead->len - 1);
    }
    return g_array_append_val(buckets, current);
}

double buckets_deviation(const GArray *buckets, double mean)
{
    double squares = 0;
    int64_t total = 0;
    for (guint i = 0; i < buckets->len; i++) {
        struct bucket bucket = g_array_index(buckets, struct bucket, i);
        int64_t width = INT64_C(1) << MAX(0, (int)g_bit_storage(bucket.top) - KEPT_BITS);
        int64_t middle = bucket.top + 1 - width + width / 2;
        squares += pow((double)middle - mean, 2) * (double)(bucket.total - total);
        total = bucket.total;
    }
    return sqrt(squares / (double)total);
}
