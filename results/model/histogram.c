#include "results/model/histogram.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <gio/gio.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* This is HdrHistogram's layout for three significant digits. Each value under 2048 has its own
 * slot, and each doubling of the value after that adds 1024 slots. */
enum { DIGITS = 3, DOUBLING_BITS = 10, DOUBLING = 1 << DOUBLING_BITS, SLOTS = 33 * DOUBLING };
#define HIGHEST_NS INT64_C(3600000000000)
/* A double can represent every count up to this limit exactly. */
#define MOST_SAMPLES (UINT64_C(1) << 53)

enum {
    OUTER_COOKIE = 0x1c849314,
    INNER_COOKIE = 0x1c849313,
    OUTER_HEADER = 8,
    INNER_HEADER = 40,
    LONGEST_VARINT = 9,
    LONGEST_PLAIN = INNER_HEADER + SLOTS * LONGEST_VARINT,
    /* Compressing LONGEST_PLAIN bytes with zlib adds fewer bytes than this. */
    DEFLATE_SLACK = 1024,
};

struct histogram {
    uint64_t count;
    double sum;
    size_t first, end; /* Every slot outside [first, end) is zero. */
    uint64_t slots[SLOTS];
};

static size_t slot_of(int64_t ns)
{
    int shift = 63 - DOUBLING_BITS - __builtin_clzll((uint64_t)ns | DOUBLING);
    return ((size_t)shift << DOUBLING_BITS) + (size_t)(ns >> shift);
}

static int64_t slot_bottom(size_t slot)
{
    size_t shift = slot < DOUBLING ? 0 : slot / DOUBLING - 1;
    return (int64_t)((slot - shift * DOUBLING) << shift);
}

static void add_to_slot(struct histogram *histogram, size_t slot, uint64_t count)
{
    histogram->slots[slot] += count;
    histogram->count += count;
    histogram->first = MIN(histogram->first, slot);
    histogram->end = MAX(histogram->end, slot + 1);
}

struct histogram *histogram_new(void)
{
    struct histogram *histogram =
        mmap(NULL, sizeof *histogram, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (histogram == MAP_FAILED)
        g_error("out of memory for a histogram");
    histogram->first = SLOTS;
    return histogram;
}

void histogram_free(struct histogram *histogram)
{
    if (histogram)
        munmap(histogram, sizeof *histogram);
}

void histogram_prefault(struct histogram *histogram)
{
    /* Write to each page. A read alone would map the shared page of zeros, and the first write
     * would still fault. */
    volatile char *bytes = (volatile char *)histogram;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < sizeof *histogram; i += page) {
        char byte = bytes[i];
        bytes[i] = byte;
    }
}

size_t histogram_resident_bytes(const struct histogram *histogram)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = (sizeof *histogram + page - 1) / page,
           bytes = 0;
    g_autofree unsigned char *is_resident = g_malloc0(pages);
    mincore((void *)histogram, sizeof *histogram, is_resident);
    for (size_t i = 0; i < pages; i++)
        bytes += is_resident[i] & 1 ? page : 0;
    return bytes;
}

void histogram_reset(struct histogram *histogram)
{
    for (size_t slot = histogram->first; slot < histogram->end; slot++)
        histogram->slots[slot] = 0;
    histogram->count = 0;
    histogram->sum = 0;
    histogram->first = SLOTS;
    histogram->end = 0;
}

void histogram_record(struct histogram *histogram, int64_t ns)
{
    ns = CLAMP(ns, 1, HIGHEST_NS);
    add_to_slot(histogram, slot_of(ns), 1);
    histogram->sum += (double)ns;
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
    for (size_t slot = from->first; slot < from->end; slot++)
        if (from->slots[slot])
            add_to_slot(into, slot, from->slots[slot]);
    into->sum += from->sum;
}

int64_t histogram_count(const struct histogram *histogram)
{
    return (int64_t)histogram->count;
}

double histogram_mean(const struct histogram *histogram)
{
    return histogram->count ? histogram->sum / (double)histogram->count : 0;
}

int64_t histogram_percentile(const struct histogram *histogram, double percentile)
{
    /* Round the percentile down with nextafter. The double nearest 99.9 is slightly above it, which
     * would put p99.9 of 1000 samples at rank 1000. */
    double rank = ceil(nextafter(percentile, 0) / 100 * (double)histogram->count);
    uint64_t seen = 0;
    for (size_t slot = histogram->first; slot < histogram->end; slot++) {
        seen += histogram->slots[slot];
        if ((double)seen >= rank || slot + 1 == histogram->end)
            return slot_bottom(slot + 1) - 1;
    }
    return 0;
}

bool histogram_next_bucket(const struct histogram *histogram, struct histogram_bucket *bucket)
{
    for (size_t slot = MAX(bucket->next_slot, histogram->first); slot < histogram->end; slot++) {
        int64_t count = (int64_t)histogram->slots[slot];
        if (count) {
            *bucket = (struct histogram_bucket){slot_bottom(slot + 1) - 1, count,
                                                bucket->total + count, slot + 1};
            return true;
        }
    }
    return false;
}

static uint8_t *put_big_endian(uint8_t *at, uint64_t value, int bytes)
{
    while (bytes--)
        *at++ = (uint8_t)(value >> (8 * bytes));
    return at;
}

static uint64_t get_big_endian(const uint8_t *at, int bytes)
{
    uint64_t value = 0;
    while (bytes--)
        value = value << 8 | *at++;
    return value;
}

/* Writes a variable-length integer. Each byte holds seven bits, except that a ninth byte holds
 * eight. */
static uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    for (int i = 1; i < LONGEST_VARINT && value >= 0x80; i++, value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* Returns the position after the number, or NULL if the number runs past `end`. */
static const uint8_t *get_varint(const uint8_t *at, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (int i = 0; at < end; i++) {
        uint64_t byte = *at++;
        bool last = byte < 0x80 || i == LONGEST_VARINT - 1;
        *value |= (last ? byte : byte & 0x7f) << (7 * i);
        if (last)
            return at;
    }
    return NULL;
}

/* Runs the converter and unrefs it. Returns the size of the output, or 0 if the input is damaged or
 * the output does not fit. */
static size_t convert(void *converter, const uint8_t *in, size_t length, uint8_t *out, size_t room)
{
    gsize read = 0, written = 0;
    g_autoptr(GError) error = NULL;
    GConverterResult result = g_converter_convert(
        converter, in, length, out, room, G_CONVERTER_INPUT_AT_END, &read, &written, &error);
    g_object_unref(converter);
    return result == G_CONVERTER_FINISHED ? written : 0;
}

/* Writes the counts in zigzag form: 2n is a count of n, and 2n - 1 is a run of n empty slots. */
static uint8_t *put_counts(uint8_t *at, const struct histogram *histogram)
{
    uint64_t empty = histogram->first;
    for (size_t slot = histogram->first; slot < histogram->end; slot++) {
        if (!histogram->slots[slot]) {
            empty++;
            continue;
        }
        if (empty)
            at = put_varint(at, empty == 1 ? 0 : 2 * empty - 1);
        at = put_varint(at, 2 * histogram->slots[slot]);
        empty = 0;
    }
    return at;
}

static bool get_counts(const uint8_t *at, const uint8_t *end, struct histogram *histogram)
{
    for (size_t slot = 0; at < end;) {
        uint64_t zigzag = 0;
        at = get_varint(at, end, &zigzag);
        if (!at || slot >= SLOTS)
            return false;
        uint64_t count = zigzag / 2;
        if (zigzag % 2) {
            slot += count + 1;
            continue;
        }
        if (count > MOST_SAMPLES - histogram->count)
            return false;
        if (count) {
            int64_t middle = (slot_bottom(slot) + slot_bottom(slot + 1)) / 2;
            add_to_slot(histogram, slot, count);
            histogram->sum += (double)middle * (double)count;
        }
        slot++;
    }
    return true;
}

char *histogram_encode(const struct histogram *histogram)
{
    g_autofree uint8_t *plain = g_malloc(LONGEST_PLAIN);
    size_t length = (size_t)(put_counts(plain + INNER_HEADER, histogram) - plain);
    uint8_t *at = put_big_endian(plain, INNER_COOKIE, 4);
    at = put_big_endian(at, length - INNER_HEADER, 4);
    at = put_big_endian(at, 0, 4); /* This header field is the index offset. */
    at = put_big_endian(at, DIGITS, 4);
    at = put_big_endian(at, 1, 8);
    at = put_big_endian(at, HIGHEST_NS, 8);
    /* This header field is the scale, 1.0 as a double. */
    put_big_endian(at, UINT64_C(0x3ff0000000000000), 8);

    g_autofree uint8_t *packed = g_malloc(OUTER_HEADER + length + DEFLATE_SLACK);
    size_t size = convert(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1), plain, length,
                          packed + OUTER_HEADER, length + DEFLATE_SLACK);
    put_big_endian(put_big_endian(packed, OUTER_COOKIE, 4), size, 4);
    return g_base64_encode(packed, OUTER_HEADER + size);
}

static bool decode_into(struct histogram *histogram, const char *base64, GError **error)
{
    gsize size = 0;
    g_autofree uint8_t *packed = g_base64_decode(base64, &size);
    if (size <= OUTER_HEADER || get_big_endian(packed, 4) != OUTER_COOKIE)
        return input_error(error, "the histogram is not in HdrHistogram's compressed form");
    g_autofree uint8_t *plain = g_malloc(LONGEST_PLAIN);
    size_t length = convert(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB),
                            packed + OUTER_HEADER, size - OUTER_HEADER, plain, LONGEST_PLAIN);
    if (length < INNER_HEADER || get_big_endian(plain, 4) != INNER_COOKIE ||
        get_big_endian(plain + 4, 4) != length - INNER_HEADER)
        return input_error(error, "the histogram is cut short or damaged");
    if (get_big_endian(plain + 12, 4) != DIGITS || get_big_endian(plain + 16, 8) != 1)
        return input_error(error, "the histogram does not have three digits, counted from 1 ns");
    if (!get_counts(plain + INNER_HEADER, plain + length, histogram))
        return input_error(error, "the histogram's counts are damaged or out of range");
    return true;
}

struct histogram *histogram_decode_all(const GPtrArray *encoded, GError **error)
{
    struct histogram *histogram = histogram_new();
    for (guint i = 0; i < encoded->len; i++) {
        if (!decode_into(histogram, text_list_at(encoded, i), error)) {
            histogram_free(histogram);
            return NULL;
        }
    }
    return histogram;
}
