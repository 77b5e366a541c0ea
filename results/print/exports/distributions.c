/* Exports HdrHistogram's two text formats: the table of percentiles (.hgrm) and the log (.hlog). */
#include "results/base/error.h"
#include "results/base/text.h"
#include "results/print/exports/export.h"

#include <inttypes.h>
#include <math.h>

/* BUCKETS and SUB_BUCKET_BITS give the histogram's layout in HdrHistogram's terms. ROWS_PER_HALVING
 * is HdrHistogram's usual number of rows for each halving of the distance to 100%. */
enum { BUCKETS = 32, SUB_BUCKET_BITS = 11, ROWS_PER_HALVING = 5 };

static double next_percentile(double percentile)
{
    double halvings = floor(log(100 / (100 - percentile)) / log(2));
    return percentile + 100 / (ROWS_PER_HALVING * pow(2, halvings + 1));
}

/* Returns the standard deviation. As in HdrHistogram, each sample counts as the middle of its
 * bucket. */
static double deviation(const struct histogram *histogram, double mean)
{
    double squares = 0;
    for (struct histogram_bucket bucket = {0}; histogram_next_bucket(histogram, &bucket);) {
        int64_t width = INT64_C(1) << g_bit_storage(bucket.top_ns) >> SUB_BUCKET_BITS;
        int64_t middle = bucket.top_ns - (MAX(width, 1) - 1) / 2;
        squares += pow((double)middle - mean, 2) * (double)bucket.count;
    }
    return sqrt(squares / (double)histogram_count(histogram));
}

static void print_percentile_rows(const struct histogram *histogram, FILE *out)
{
    int64_t count = histogram_count(histogram);
    double percentile = 0;
    struct histogram_bucket bucket = {0};
    for (; bucket.total < count; percentile = next_percentile(percentile)) {
        while (!bucket.total ||
               (bucket.total < count && 100 * (double)bucket.total / (double)count < percentile))
            histogram_next_bucket(histogram, &bucket);
        fprintf(out, "%12.3f %2.12f %10" PRId64 " %14.2f\n", (double)bucket.top_ns,
                percentile / 100, bucket.total, 1 / (1 - percentile / 100));
        /* With over about 10^15 samples, the step becomes too small to change a double. Jump to 100
         * so that the loop ends. */
        if (next_percentile(percentile) == percentile)
            percentile = 100;
    }
    fprintf(out, "%12.3f %2.12f %10" PRId64 "\n", (double)bucket.top_ns, 1.0, count);
}

static void print_table(const char *name, const struct histogram *histogram, FILE *out)
{
    g_autofree char *title = text_for_terminal(name);
    double mean = histogram_mean(histogram);
    fprintf(out, "# %s, in ns\n", title);
    fprintf(out, "%12s %14s %10s %14s\n\n", "Value", "Percentile", "TotalCount",
            "1/(1-Percentile)");
    print_percentile_rows(histogram, out);
    fprintf(out, "#[Mean    = %12.3f, StdDeviation   = %12.3f]\n", mean,
            deviation(histogram, mean));
    fprintf(out, "#[Max     = %12.3f, Total count    = %12" PRId64 "]\n",
            (double)histogram_percentile(histogram, 100), histogram_count(histogram));
    fprintf(out, "#[Buckets = %12d, SubBuckets     = %12d]\n", BUCKETS, 1 << SUB_BUCKET_BITS);
}

/* Prints one line of the log. Its start time and length are 0, because the rounds are merged. By
 * the format's convention, the maximum is in ms. */
static void print_log_line(const char *name, const struct histogram *histogram, FILE *out)
{
    /* Escape the name, because a tag must not contain a comma or white space. */
    g_autofree char *tag = g_uri_escape_string(name, "/=:", FALSE);
    g_autofree char *encoded = histogram_encode(histogram);
    fprintf(out, "Tag=%s,0.000,0.000,%.6f,%s\n", tag,
            (double)histogram_percentile(histogram, 100) / 1e6, encoded);
}

static const char log_header[] =
    "#[Histogram log format version 1.3]\n"
    "\"StartTimestamp\",\"Interval_Length\",\"Interval_Max\",\"Interval_Compressed_Histogram\"\n";

static bool write_histograms(bool as_log, const struct export_request *request, FILE *out,
                             GError **error)
{
    g_autoptr(GPtrArray) held = export_histogram_metrics(request->results);
    size_t count = 0;
    for (guint i = 0; i < request->results->len; i++) {
        const struct result_pool *result = export_result_at(request->results, i);
        if (export_skips_failed(request, result))
            continue;
        for (char **metric = (char **)held->pdata; *metric; metric++) {
            if (request->metric && !g_str_equal(*metric, request->metric))
                continue;
            struct histogram *histogram = result_pool_histogram(result, *metric);
            if (histogram && histogram_count(histogram)) {
                g_autofree char *name = g_strjoin("/", result->name, *metric, NULL);
                if (as_log && count == 0)
                    fputs(log_header, out);
                if (!as_log && count > 0)
                    fputc('\n', out);
                (as_log ? print_log_line : print_table)(name, histogram, out);
                count++;
            }
            histogram_free(histogram);
        }
    }
    return count || input_error(error, "there is no histogram to export; only a workload that "
                                       "times single tasks, such as open, records them");
}

static bool write_tables(const struct export_request *request, FILE *out, GError **error)
{
    return write_histograms(false, request, out, error);
}

static bool write_log(const struct export_request *request, FILE *out, GError **error)
{
    return write_histograms(true, request, out, error);
}

const struct export_format export_hgrm = {"hgrm", export_histogram_metrics, write_tables};
const struct export_format export_hlog = {"hlog", export_histogram_metrics, write_log};
