/* An HDR histogram of durations: 1 ns to 1 hour, three significant digits. Not thread-safe: give
 * each thread its own, and merge them afterwards. */
#ifndef RESULTS_MODEL_HISTOGRAM_H
#define RESULTS_MODEL_HISTOGRAM_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct histogram;

/* Pages are mapped on first use, so an idle histogram costs almost no memory. */
struct histogram *histogram_new(void);
void histogram_free(struct histogram *histogram);
/* Maps every page in advance, so that histogram_record never takes a page fault. */
void histogram_prefault(struct histogram *histogram);
size_t histogram_resident_bytes(const struct histogram *histogram);
void histogram_reset(struct histogram *histogram);

/* Records one duration without allocating. A value outside the range is clamped. */
void histogram_record(struct histogram *histogram, int64_t ns);
void histogram_merge(struct histogram *into, const struct histogram *from);

int64_t histogram_count(const struct histogram *histogram);
/* The mean is exact for recorded values. For a decoded histogram, it is estimated from the bucket
 * midpoints. */
double histogram_mean(const struct histogram *histogram);
/* Returns the highest value of the bucket that holds this percentile (0 to 100). Returns 0 if the
 * histogram is empty. */
int64_t histogram_percentile(const struct histogram *histogram, double percentile);

struct histogram_bucket {
    int64_t top_ns; /* The highest value that the bucket holds. */
    int64_t count;
    int64_t total; /* The count of this bucket and all below it. */
    size_t next_slot;
};

/* Moves `bucket` to the next bucket that is not empty, or returns false if there is none. Start
 * with a zeroed `bucket`. */
bool histogram_next_bucket(const struct histogram *histogram, struct histogram_bucket *bucket);

/* Returns the histogram in HdrHistogram's compressed form, in base64. The caller frees the text
 * with g_free. */
char *histogram_encode(const struct histogram *histogram);
/* Decodes an array of base64 strings, and merges them into one histogram. */
struct histogram *histogram_decode_all(const GPtrArray *encoded, GError **error);

#endif
