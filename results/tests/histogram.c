#include "results/model/histogram.h"

#include <gio/gio.h>
#include <math.h>

static GByteArray *convert(void *converter, const guint8 *in, size_t length)
{
    GByteArray *out = g_byte_array_set_size(g_byte_array_new(), 1 << 16);
    gsize read = 0, written = 0;
    GConverterResult result = g_converter_convert(converter, in, length, out->data, out->len,
                                                  G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
    g_assert_cmpint(result, ==, G_CONVERTER_FINISHED);
    g_object_unref(converter);
    return g_byte_array_set_size(out, (guint)written);
}

/* Two builds of zlib may compress alike bytes differently, so compare what is inside. */
static GByteArray *unpack(const char *base64)
{
    gsize size = 0;
    g_autofree guint8 *packed = g_base64_decode(base64, &size);
    g_assert_cmpmem(packed, 6, "\x1c\x84\x93\x14\0\0", 6);
    g_assert_cmpuint(packed[6] * 256 + packed[7], ==, size - 8);
    return convert(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB), packed + 8, size - 8);
}

static struct histogram *decode(char *base64, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, base64);
    return histogram_decode_all(parts, error);
}

static void check_against_java(GKeyFile *file, const char *group)
{
    gsize count = 0, length = 0;
    g_autofree double *values = g_key_file_get_double_list(file, group, "values", &count, NULL);
    g_autofree double *pairs =
        g_key_file_get_double_list(file, group, "percentiles", &length, NULL);
    g_autofree char *java = g_key_file_get_string(file, group, "base64", NULL);
    int repeats = g_key_file_get_integer(file, group, "repeats", NULL);
    struct histogram *recorded = histogram_new(), *decoded = decode(java, NULL);
    for (size_t i = 0; i < count * repeats; i++)
        histogram_record(recorded, (int64_t)values[i % count]);
    g_assert_cmpint(histogram_count(decoded), ==, count * repeats);
    g_assert_cmpuint(length, >, 0);
    for (size_t i = 0; i < length; i += 2) {
        g_assert_cmpint(histogram_percentile(recorded, pairs[i]), ==, (int64_t)pairs[i + 1]);
        g_assert_cmpint(histogram_percentile(decoded, pairs[i]), ==, (int64_t)pairs[i + 1]);
    }
    double mean = g_key_file_get_double(file, group, "mean", NULL);
    g_assert_cmpfloat_with_epsilon(histogram_mean(decoded), mean, mean * 1e-12);

    g_autofree char *ours = histogram_encode(recorded);
    g_autoptr(GByteArray) our_bytes = unpack(ours);
    g_autoptr(GByteArray) java_bytes = unpack(java);
    g_assert_cmpmem(our_bytes->data, our_bytes->len, java_bytes->data, java_bytes->len);
    histogram_free(recorded);
    histogram_free(decoded);
}

static void test_java(void)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_assert_true(g_key_file_load_from_file(file, SOURCE_DIR "/results/tests/histograms.ini",
                                            G_KEY_FILE_NONE, NULL));
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    g_assert_nonnull(groups[0]);
    for (size_t i = 0; groups[i]; i++)
        check_against_java(file, groups[i]);
}

static void test_precision_merge_and_reset(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct histogram *one = histogram_new(), *merged = histogram_new(), *all = histogram_new();
    for (int i = 0; i < 2000; i++) {
        int64_t ns = (int64_t)pow(3.6e12, g_rand_double(random));
        histogram_reset(one);
        histogram_record(one, ns);
        g_assert_cmpint(histogram_percentile(one, 50), >=, ns);
        g_assert_cmpint(histogram_percentile(one, 50), <=, ns + ns / 1000);
        g_assert_cmpfloat(histogram_mean(one), ==, (double)ns);
        histogram_merge(merged, one);
        histogram_record(all, ns);
    }
    histogram_prefault(merged);
    g_autofree char *left = histogram_encode(merged);
    g_autofree char *right = histogram_encode(all);
    g_assert_cmpstr(left, ==, right);
    g_assert_cmpfloat(histogram_mean(merged), ==, histogram_mean(all));
    histogram_free(one);
    histogram_free(merged);
    histogram_free(all);
}

static void test_empty_and_out_of_range(void)
{
    struct histogram *empty = histogram_new();
    g_autofree char *text = histogram_encode(empty);
    struct histogram *histogram = decode(text, NULL);
    g_assert_cmpint(histogram_percentile(histogram, 99), ==, 0);
    histogram_record(histogram, INT64_MIN);
    histogram_record(histogram, INT64_MAX);
    g_assert_cmpint(histogram_percentile(histogram, 0), ==, 1);
    g_assert_cmpfloat_with_epsilon((double)histogram_percentile(histogram, 100), 3.6e12, 3.6e9);
    histogram_free(empty);
    histogram_free(histogram);
}

/* The damage is done under the compression too, whose checksum would catch all of it. */
static void test_damaged(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct histogram *source = histogram_new();
    for (int i = 0; i < 40; i++)
        histogram_record(source, INT64_C(1) << i);
    g_autofree char *good = histogram_encode(source);
    histogram_free(source);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
        g_autoptr(GByteArray) plain = unpack(good);
        int start = g_rand_int_range(random, 0, (int)plain->len);
        for (int at = start; at < MIN(start + i % 12, (int)plain->len); at++)
            plain->data[at] = (guint8)(g_rand_int(random) | (i % 5 ? 0 : 0x80));
        g_autoptr(GByteArray) packed = convert(
            g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 1), plain->data, plain->len);
        g_byte_array_prepend(packed, (const guint8 *)"\x1c\x84\x93\x14\0\0\0\0", 8);
        g_autofree char *text =
            g_base64_encode(packed->data, i % 7 ? packed->len : i % packed->len);
        g_autoptr(GError) error = NULL;
        struct histogram *histogram = decode(text, &error);
        g_assert_true(histogram ? histogram_count(histogram) >= 0 : error != NULL);
        refused += !histogram;
        histogram_free(histogram);
    }
    g_assert_cmpint(refused, >, 0);
    g_assert_cmpint(refused, <, 2000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/histogram/java", test_java);
    g_test_add_func("/histogram/precision-merge-and-reset", test_precision_merge_and_reset);
    g_test_add_func("/histogram/empty-and-out-of-range", test_empty_and_out_of_range);
    g_test_add_func("/histogram/damaged", test_damaged);
    return g_test_run();
}
