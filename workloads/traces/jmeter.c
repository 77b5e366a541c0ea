#include "workloads/traces/jmeter.h"

#include "results/error.h"
#include "workloads/traces/columns.h"

#include <string.h>

/* JMeter's clock and its elapsed times are rounded apart. */
#define SLACK_NS (2 * NS_PER_MS)

/* What is kept of a row beside its task. Names are kept as hashes: labels can all differ. */
struct sample {
    uint32_t task;
    uint32_t thread;
    uint32_t label;
    uint32_t parent_label; /* "Home" for "Home-0", the name of a sub-result; else as label. */
    bool first_part;       /* The label ends in "-0". */
    bool transaction;
    bool has_parts;
};

struct jmeter {
    int label, thread, message, sample_count; /* Columns, or -1. */
    GArray *samples;
};

struct jmeter *jmeter_new(const struct table_row *header)
{
    struct jmeter *jmeter = g_new(struct jmeter, 1);
    *jmeter = (struct jmeter){.label = columns_find(header, "label"),
                              .thread = columns_find(header, "threadName"),
                              .message = columns_find(header, "responseMessage"),
                              .sample_count = columns_find(header, "SampleCount"),
                              .samples = g_array_new(FALSE, FALSE, sizeof(struct sample))};
    return jmeter;
}

void jmeter_free(struct jmeter *jmeter)
{
    g_array_unref(jmeter->samples);
    g_free(jmeter);
}

/* FNV-1a. g_str_hash gives "1-10" and its like too many twins. */
static uint32_t hash_name(const char *name, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    return hash;
}

bool jmeter_add(struct jmeter *jmeter, const struct table_row *row, GError **error)
{
    const char *label = table_cell(row, jmeter->label), *thread = table_cell(row, jmeter->thread);
    const char *dash = strrchr(label, '-');
    bool numbered = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")];
    struct sample sample = {
        .task = jmeter->samples->len,
        .thread = hash_name(thread, strlen(thread)),
        .label = hash_name(label, strlen(label)),
        .parent_label = hash_name(label, numbered ? (size_t)(dash - label) : strlen(label)),
        .first_part = numbered && strcmp(dash, "-0") == 0,
        .transaction =
            g_str_has_prefix(table_cell(row, jmeter->message), "Number of samples in transaction")};
    const char *count = table_cell(row, jmeter->sample_count);
    if (!sample.transaction && g_ascii_strtoll(count, NULL, 10) > 1)
        return input_error(error,
                           "the row sums up %.20s samples, whose own times are lost; record with "
                           "a mode other than Statistical",
                           count);
    g_array_append_val(jmeter->samples, sample);
    return true;
}

static const struct trace_task *task_of(const struct sample *sample, const GArray *tasks)
{
    return &g_array_index(tasks, struct trace_task, sample->task);
}

static int by_thread_and_time(const void *left, const void *right, void *tasks)
{
    const struct sample *a = left, *b = right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    int64_t a_ns = task_of(a, tasks)->arrival_ns, b_ns = task_of(b, tasks)->arrival_ns;
    return (a_ns > b_ns) - (a_ns < b_ns);
}

/* Whether b's stamp lies within the elapsed time of a's, on the same thread. */
static bool is_within(const struct sample *a, const struct sample *b, const GArray *tasks)
{
    const struct trace_task *outer = task_of(a, tasks), *inner = task_of(b, tasks);
    uint64_t apart = (uint64_t)MAX(outer->arrival_ns, inner->arrival_ns) -
                     (uint64_t)MIN(outer->arrival_ns, inner->arrival_ns);
    return a->thread == b->thread && apart <= (uint64_t)outer->sleep_ns + SLACK_NS;
}

static bool is_first_part(const struct sample *whole, const struct sample *part,
                          const GArray *tasks)
{
    const struct trace_task *outer = task_of(whole, tasks), *inner = task_of(part, tasks);
    if (!part->first_part || part->parent_label != whole->label ||
        inner->sleep_ns > outer->sleep_ns)
        return false;
    /* They start together, whichever end the stamps mark. */
    int64_t apart = inner->arrival_ns - outer->arrival_ns;
    return llabs(apart) <= SLACK_NS || llabs(apart + outer->sleep_ns - inner->sleep_ns) <= SLACK_NS;
}

/* A request with redirects or embedded resources is written once whole, and again as NAME-0,
 * NAME-1 and so on. The search is bounded, so that the time stays linear in any file. */
static void mark_wholes(GArray *samples, const GArray *tasks)
{
    enum { MAX_PARTS = 256 };
    struct sample *all = (struct sample *)samples->data;
    for (size_t part = 0; part < samples->len; part++) {
        if (!all[part].first_part)
            continue;
        size_t end = MIN(samples->len, part + MAX_PARTS);
        for (size_t i = part - MIN(part, 8); i < end; i++) {
            if (!all[i].has_parts && is_within(&all[i], &all[part], tasks) &&
                is_first_part(&all[i], &all[part], tasks)) {
                all[i].has_parts = true;
                break;
            }
        }
    }
}

/* One thread's samples follow each other. Read from the wrong end, many would overlap. */
static bool stamps_mark_ends(const GArray *samples, const GArray *tasks)
{
    size_t overlaps_as_starts = 0, overlaps_as_ends = 0;
    const struct sample *previous = NULL;
    for (size_t i = 0; i < samples->len; i++) {
        const struct sample *sample = &g_array_index(samples, struct sample, i);
        /* Embedded resources are fetched side by side. */
        if (sample->transaction || sample->parent_label != sample->label)
            continue;
        if (previous && previous->thread == sample->thread) {
            const struct trace_task *a = task_of(previous, tasks), *b = task_of(sample, tasks);
            overlaps_as_starts += b->arrival_ns - a->arrival_ns < a->sleep_ns - SLACK_NS;
            overlaps_as_ends += b->arrival_ns - a->arrival_ns < b->sleep_ns - SLACK_NS;
        }
        previous = sample;
    }
    return overlaps_as_starts >= 3 && overlaps_as_ends == 0;
}

void jmeter_finish(struct jmeter *jmeter, GArray *tasks, GString *understood)
{
    GArray *samples = jmeter->samples;
    g_array_sort_with_data(samples, by_thread_and_time, tasks);
    mark_wholes(samples, tasks);
    bool ends = jmeter->thread >= 0 && stamps_mark_ends(samples, tasks);
    g_string_append_printf(understood,
                           "JMeter results: arrival from timeStamp%s, sleep from elapsed (the "
                           "response time that the client saw, in ms), no work",
                           ends ? " less elapsed (the stamps mark the samples' ends)" : "");

    size_t transactions = 0, wholes = 0;
    for (size_t i = 0; i < samples->len; i++)
        transactions += g_array_index(samples, struct sample, i).transaction;
    bool only_transactions = transactions == samples->len;
    struct trace_task *all = (struct trace_task *)tasks->data;
    for (size_t i = 0; i < samples->len; i++) {
        const struct sample *sample = &g_array_index(samples, struct sample, i);
        wholes += sample->has_parts && !sample->transaction;
        if (sample->has_parts || (sample->transaction && !only_transactions))
            all[sample->task].sleep_ns = -1;
    }
    guint kept = 0;
    for (size_t i = 0; i < tasks->len; i++) {
        if (all[i].sleep_ns < 0)
            continue;
        all[i].arrival_ns -= ends ? all[i].sleep_ns : 0;
        all[kept++] = all[i];
    }
    g_array_set_size(tasks, kept);

    if (only_transactions)
        g_string_append(understood, "; each task is a whole transaction, as no request is listed");
    else if (transactions)
        g_string_append_printf(understood, "; transaction totals left out: %zu", transactions);
    if (wholes)
        g_string_append_printf(understood, "; samples replaced by their sub-results: %zu", wholes);
}
