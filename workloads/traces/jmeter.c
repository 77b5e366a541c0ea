#include "workloads/traces/jmeter.h"

#include "results/error.h"
#include "workloads/traces/columns.h"

#include <stdlib.h>
#include <string.h>

/* JMeter's clock and its elapsed times are rounded apart. */
#define SLACK_NS (2 * NS_PER_MS)

/* How many rows apart a total and its first part are looked for. It keeps the time linear. */
enum { MAX_NESTING = 16 };

/* What is kept of a row beside its task. Names are kept as hashes: labels can all differ. */
struct sample {
    uint32_t task;
    uint32_t thread;
    uint32_t label;
    uint32_t parent_label; /* "Home" for "Home-0", the name of a sub-result; else as label. */
    int32_t idle_ms;       /* A transaction's pauses, which its elapsed time leaves out. */
    bool first_part;       /* The label ends in "-0". */
    bool transaction;
    bool has_parts;
};

struct jmeter {
    int label, thread, message, idle, sample_count; /* Columns, or -1. */
    GArray *samples;
};

struct jmeter *jmeter_new(const struct table_row *header)
{
    struct jmeter *jmeter = g_new(struct jmeter, 1);
    *jmeter = (struct jmeter){.label = columns_find(header, "label"),
                              .thread = columns_find(header, "threadName"),
                              .message = columns_find(header, "responseMessage"),
                              .idle = columns_find(header, "IdleTime"),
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
    int64_t idle_ms =
        sample.transaction ? g_ascii_strtoll(table_cell(row, jmeter->idle), NULL, 10) : 0;
    sample.idle_ms = (int32_t)CLAMP(idle_ms, 0, INT32_MAX);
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

static bool is_first_part(const struct sample *whole, const struct sample *part,
                          const GArray *tasks)
{
    const struct trace_task *outer = task_of(whole, tasks), *inner = task_of(part, tasks);
    return part->parent_label == whole->label && part->thread == whole->thread &&
           llabs(inner->arrival_ns - outer->arrival_ns) <= SLACK_NS &&
           inner->sleep_ns <= outer->sleep_ns + SLACK_NS;
}

/* A request with redirects or embedded resources is written once whole, and again as NAME-0,
 * NAME-1 and so on. The whole starts with NAME-0, so it is near it in the sorted samples. */
static void mark_wholes(GArray *samples, const GArray *tasks)
{
    struct sample *all = (struct sample *)samples->data;
    for (size_t part = 0; part < samples->len; part++) {
        size_t end = all[part].first_part ? MIN(samples->len, part + MAX_NESTING) : 0;
        for (size_t i = part - MIN(part, MAX_NESTING); i < end; i++) {
            if (!all[i].has_parts && is_first_part(&all[i], &all[part], tasks)) {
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
        /* Parts overlap their whole, and embedded resources each other. */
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

static int64_t span_of(const struct sample *sample, const GArray *tasks)
{
    return task_of(sample, tasks)->sleep_ns + sample->idle_ms * NS_PER_MS;
}

/* Adds the labels of the transactions that have a request of their thread in their midst. Each
 * request looks at the few rows round it, since the transactions that it opens start with it. */
static void find_itemized(const GArray *samples, const GArray *tasks, GHashTable *labels)
{
    const struct sample *all = (const struct sample *)samples->data;
    for (size_t request = 0; request < samples->len; request++) {
        const struct trace_task *task = task_of(&all[request], tasks);
        size_t end = all[request].transaction ? 0 : MIN(samples->len, request + MAX_NESTING);
        for (size_t i = request - MIN(request, MAX_NESTING); i < end; i++) {
            if (!all[i].transaction || all[i].thread != all[request].thread)
                continue;
            int64_t middle =
                task->arrival_ns + task->sleep_ns / 2 - task_of(&all[i], tasks)->arrival_ns;
            if (middle >= 0 && middle <= span_of(&all[i], tasks))
                g_hash_table_add(labels, GUINT_TO_POINTER(all[i].label));
        }
    }
}

static void note_count(GString *understood, const char *what, size_t count)
{
    if (count)
        g_string_append_printf(understood, "; %s: %zu", what, count);
}

/* A transaction stays only if the file never lists its requests: they would be lost with it. */
static void remove_totals(const struct jmeter *jmeter, GArray *tasks, GString *understood)
{
    g_autoptr(GHashTable) itemized = g_hash_table_new(NULL, NULL);
    find_itemized(jmeter->samples, tasks, itemized);
    size_t totals = 0, unlisted = 0, wholes = 0;
    struct trace_task *all = (struct trace_task *)tasks->data;
    for (size_t i = 0; i < jmeter->samples->len; i++) {
        const struct sample *sample = &g_array_index(jmeter->samples, struct sample, i);
        bool total = sample->transaction &&
                     (sample->has_parts || all[sample->task].sleep_ns == 0 ||
                      g_hash_table_contains(itemized, GUINT_TO_POINTER(sample->label)));
        totals += total;
        unlisted += sample->transaction && !total;
        wholes += sample->has_parts && !total;
        if (total || sample->has_parts)
            all[sample->task].sleep_ns = -1;
    }
    guint kept = 0;
    for (size_t i = 0; i < tasks->len; i++)
        if (all[i].sleep_ns >= 0)
            all[kept++] = all[i];
    g_array_set_size(tasks, kept);
    note_count(understood, "transaction totals left out", totals);
    note_count(understood, "transactions replayed whole, as their requests are not listed",
               unlisted);
    note_count(understood, "samples replaced by their sub-results", wholes);
}

void jmeter_finish(struct jmeter *jmeter, GArray *tasks, GString *understood)
{
    GArray *samples = jmeter->samples;
    g_array_sort_with_data(samples, by_thread_and_time, tasks);
    bool ends = jmeter->thread >= 0 && stamps_mark_ends(samples, tasks);
    if (ends) {
        for (size_t i = 0; i < samples->len; i++) {
            const struct sample *sample = &g_array_index(samples, struct sample, i);
            g_array_index(tasks, struct trace_task, sample->task).arrival_ns -=
                span_of(sample, tasks);
        }
        g_array_sort_with_data(samples, by_thread_and_time, tasks);
    }
    g_string_append_printf(understood,
                           "JMeter results: arrival from timeStamp%s, sleep from elapsed (the "
                           "response time that the client saw, in ms), no work",
                           ends ? " less elapsed (the stamps mark the samples' ends)" : "");
    mark_wholes(samples, tasks);
    remove_totals(jmeter, tasks, understood);
}
