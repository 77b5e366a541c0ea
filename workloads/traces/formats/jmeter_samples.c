#include "workloads/traces/formats/jmeter_samples.h"

#include "results/base/error.h"

#include <stdlib.h>
#include <string.h>

/* JMeter rounds timestamps and elapsed times separately, so they can disagree by this much. */
#define SLACK_NS (2 * NS_PER_MS)

/* A parent or transaction is searched for within this many rows of its first child, to keep the
 * running time linear. */
enum { MAX_NESTING = 16 };
/* A parent's last child is searched for within this many rows. */
enum { MAX_CHILDREN = 2048 };

enum { IDLE_BITS = 26, MAX_IDLE_MS = (1 << IDLE_BITS) - 1 };

/* What is known about a row, besides its task. The struct takes only 12 bytes, so that a day's rows
 * fit in 1 GB. */
struct sample {
    uint32_t task;
    uint32_t thread;
    unsigned idle_ms : IDLE_BITS; /* A transaction's pauses, which its elapsed time leaves out. */
    bool first_child : 1;         /* The label ends in "-0". */
    bool transaction : 1;
    bool no_network : 1; /* The sample has neither a URL nor a time to the first byte. */
    bool debug : 1;
    bool has_children : 1;
    bool inside : 1; /* The sample starts while a parent sample is running. */
};

/* A sample's labels are kept as hashes to save memory, since every row's label can differ. JMeter
 * records no work, so this struct borrows the task's work_ns until keep_requests runs. */
struct labels {
    uint32_t label;
    /* The label without a sub-result's number: "Home" for "Home-0". For an unnumbered label, this
     * equals `label`. */
    uint32_t base_label;
};

struct jmeter {
    struct trace_builder *builder;
    bool nesting_is_given; /* The file gives has_children and inside, so they are not inferred. */
    bool has_urls, has_threads;
    uint32_t last_thread;
    GArray *samples;
};

const struct jmeter_name jmeter_names[JMETER_FIELDS] = {
    [JMETER_STAMP] = {"timeStamp", "ts"},
    [JMETER_ELAPSED] = {"elapsed", "t"},
    [JMETER_LABEL] = {"label", "lb"},
    [JMETER_MESSAGE] = {"responseMessage", "rm"},
    [JMETER_THREAD] = {"threadName", "tn"},
    [JMETER_HOST] = {"Hostname", "hn"},
    [JMETER_URL] = {"URL", ""},
    [JMETER_LATENCY] = {"Latency", "lt"},
    [JMETER_IDLE] = {"IdleTime", "it"},
    [JMETER_COUNT] = {"SampleCount", "sc"},
};

struct jmeter *jmeter_new(struct trace_builder *builder)
{
    builder->units[ROLE_ARRIVAL] = builder->units[ROLE_SLEEP] = units_find_duration("ms");
    builder->subsecond_stamps = true;
    struct jmeter *jmeter = g_new(struct jmeter, 1);
    *jmeter = (struct jmeter){.builder = builder,
                              .samples = g_array_new(FALSE, FALSE, sizeof(struct sample))};
    return jmeter;
}

void jmeter_free(struct jmeter *jmeter)
{
    g_array_unref(jmeter->samples);
    g_free(jmeter);
}

/* Hashes with FNV-1a, because g_str_hash collides too often on names like "1-10". */
static uint32_t hash_name(const char *name, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    return hash;
}

static bool add_task(struct trace_builder *builder, const char *const *fields, size_t line,
                     GError **error)
{
    const char *stamp = fields[JMETER_STAMP];
    struct cell cell;
    const char *why = cell_read(stamp, builder->units[ROLE_ARRIVAL], &builder->dates, &cell);
    if (!why && cell.form == CELL_NUMBER && cell.ns < EARLIEST_STAMP_NS)
        return input_error(error,
                           "the timeStamp '%.40s' is not in ms since 1970, as JMeter writes it; "
                           "name the columns with their units, such as arrival_s and sleep_ms",
                           stamp);
    return trace_builder_add(builder, (const char *[]){stamp, NULL, fields[JMETER_ELAPSED]}, line,
                             error);
}

bool jmeter_add(struct jmeter *jmeter, const char *const fields[JMETER_FIELDS], size_t line,
                GError **error)
{
    if (!add_task(jmeter->builder, fields, line, error))
        return false;
    const char *label = fields[JMETER_LABEL], *thread = fields[JMETER_THREAD];
    const char *dash = strrchr(label, '-');
    bool numbered = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")];
    const char *host = fields[JMETER_HOST], *url = fields[JMETER_URL];
    bool has_url = *url && g_ascii_strcasecmp(url, "null") != 0;
    jmeter->has_urls |= has_url;
    jmeter->has_threads |= *thread != '\0';
    /* A nested sub-result can lack a thread name. It then takes the thread of the previous row. */
    if (*thread)
        jmeter->last_thread = hash_name(thread, strlen(thread)) ^ hash_name(host, strlen(host));
    struct labels labels = {hash_name(label, strlen(label)),
                            hash_name(label, numbered ? (size_t)(dash - label) : strlen(label))};
    GArray *tasks = jmeter->builder->tasks;
    memcpy(&g_array_index(tasks, struct trace_task, tasks->len - 1).work_ns, &labels,
           sizeof labels);
    struct sample sample = {
        .task = jmeter->samples->len,
        .thread = jmeter->last_thread,
        .first_child = numbered && strcmp(dash, "-0") == 0,
        .no_network = !has_url && strcmp(fields[JMETER_LATENCY], "0") == 0,
        .debug = !has_url && (g_ascii_strncasecmp(label, "Debug Sampler", 13) == 0 ||
                              g_ascii_strncasecmp(label, "Debug PostProcessor", 19) == 0),
        .transaction =
            g_str_has_prefix(fields[JMETER_MESSAGE], "Number of samples in transaction")};
    int64_t idle_ms = sample.transaction ? g_ascii_strtoll(fields[JMETER_IDLE], NULL, 10) : 0;
    sample.idle_ms = (unsigned)CLAMP(idle_ms, 0, MAX_IDLE_MS) & MAX_IDLE_MS;
    const char *count = fields[JMETER_COUNT];
    if (!sample.transaction && g_ascii_strtoll(count, NULL, 10) > 1)
        return input_error(error,
                           "the row sums up %.20s samples, whose own times are lost; record with "
                           "a mode other than Statistical",
                           count);
    g_array_append_val(jmeter->samples, sample);
    return true;
}

void jmeter_nest(struct jmeter *jmeter, size_t parent, size_t child)
{
    struct sample *all = (struct sample *)jmeter->samples->data;
    jmeter->nesting_is_given = true;
    all[child].inside = true;
    /* If a web request's child made no network call, the child comes from a Debug PostProcessor and
     * is not a request. */
    all[child].debug |=
        all[child].no_network && !all[parent].no_network && !all[parent].transaction;
    all[parent].has_children |= !all[child].debug;
}

static const struct trace_task *task_of(const struct sample *sample, const GArray *tasks)
{
    return &g_array_index(tasks, struct trace_task, sample->task);
}

static struct labels labels_of(const struct sample *sample, const GArray *tasks)
{
    struct labels labels;
    memcpy(&labels, &task_of(sample, tasks)->work_ns, sizeof labels);
    return labels;
}

static int by_thread_and_time(const void *left, const void *right, void *tasks)
{
    const struct sample *a = left, *b = right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    int64_t a_ns = task_of(a, tasks)->arrival_ns, b_ns = task_of(b, tasks)->arrival_ns;
    if (a_ns != b_ns)
        return a_ns < b_ns ? -1 : 1;
    return (a->task > b->task) - (a->task < b->task);
}

/* Sorts the samples by thread and time. qsort_r makes a copy of its input. To keep that copy small,
 * first partition the samples in place into buckets of a few threads each, and then sort each
 * bucket. */
static void sort_samples(GArray *samples, GArray *tasks)
{
    enum { BUCKETS = 4096 };
    struct sample *all = (struct sample *)samples->data;
    guint next[BUCKETS], ends[BUCKETS] = {0};
    for (guint i = 0; i < samples->len; i++)
        ends[all[i].thread % BUCKETS]++;
    for (guint bucket = 0; bucket < BUCKETS; bucket++) {
        next[bucket] = bucket ? ends[bucket - 1] : 0;
        ends[bucket] += next[bucket];
    }
    for (guint bucket = 0, first = 0; bucket < BUCKETS; first = ends[bucket++]) {
        while (next[bucket] < ends[bucket]) {
            struct sample moved = all[next[bucket]];
            guint from = next[bucket], to = next[moved.thread % BUCKETS]++;
            all[from] = all[to];
            all[to] = moved;
        }
        qsort_r(all + first, ends[bucket] - first, sizeof *all, by_thread_and_time, tasks);
    }
}

static int64_t end_of(const struct sample *sample, const GArray *tasks)
{
    return task_of(sample, tasks)->arrival_ns + task_of(sample, tasks)->sleep_ns;
}

static bool is_request(const struct sample *sample)
{
    return !sample->transaction && !sample->debug;
}

/* Marks the rows of Debug Samplers that the user renamed. Their rows have no URL or latency, and
 * take under a millisecond on average. A script that calls a server has no URL either, but takes
 * longer. */
static void mark_renamed_debug(const struct jmeter *jmeter, const GArray *tasks)
{
    /* Maps each label to its rows' total elapsed time, less 1 ms for each row. The result is
     * negative if the mean is under 1 ms. */
    g_autoptr(GHashTable) excess_ms = g_hash_table_new(NULL, NULL);
    struct sample *all = (struct sample *)jmeter->samples->data;
    for (int pass = 0; pass < 2 && jmeter->has_urls; pass++) {
        for (struct sample *sample = all; sample < all + jmeter->samples->len; sample++) {
            if (!sample->no_network || sample->transaction)
                continue;
            void *label = GUINT_TO_POINTER(labels_of(sample, tasks).label);
            gssize excess = (gssize)GPOINTER_TO_SIZE(g_hash_table_lookup(excess_ms, label));
            if (pass == 0)
                g_hash_table_insert(
                    excess_ms, label,
                    GSIZE_TO_POINTER(excess + task_of(sample, tasks)->sleep_ns / NS_PER_MS - 1));
            else
                sample->debug |= excess < 0;
        }
    }
}

/* Returns whether the labels show that `child` is the first sub-result of `parent`. Usually "Home"
 * has the first child "Home-0". A parent that is itself a sub-result has two more cases. JMeter
 * numbers its children before renaming it, so "Home-1" can have the first child "Home-0". And with
 * renaming off, the parent and its first child are both named after the same URL. */
static bool is_named_first_child(const struct sample *parent, const struct sample *child,
                                 const GArray *tasks)
{
    struct labels outer = labels_of(parent, tasks), inner = labels_of(child, tasks);
    if (child->first_child && inner.base_label == outer.label)
        return true;
    return parent->inside && parent->task < child->task &&
           (child->first_child ? inner.base_label == outer.base_label
                               : inner.label == outer.label && child->task == parent->task + 1);
}

/* Uses the labels to find the sample whose first sub-result is samples[child]. Returns NULL if
 * there is none. Several candidates may start together, because resources load in parallel. The
 * nearest row above the child in the file then wins. */
static struct sample *find_named_parent(const GArray *samples, const GArray *tasks, size_t child)
{
    struct sample *all = (struct sample *)samples->data, *best = NULL;
    const struct trace_task *inner = task_of(&all[child], tasks);
    size_t end = MIN(samples->len, child + MAX_NESTING);
    for (struct sample *parent = all + child - MIN(child, MAX_NESTING); parent < all + end;
         parent++) {
        if (parent->has_children || parent->thread != all[child].thread ||
            !is_named_first_child(parent, &all[child], tasks))
            continue;
        const struct trace_task *outer = task_of(parent, tasks);
        /* The differences between row numbers are unsigned. So a row below the child wraps round,
         * and counts as farther away than any row above. */
        if (llabs(inner->arrival_ns - outer->arrival_ns) <= SLACK_NS &&
            inner->sleep_ns <= outer->sleep_ns + SLACK_NS &&
            (!best || all[child].task - parent->task < all[child].task - best->task))
            best = parent;
    }
    return best;
}

/* Uses the times to decide whether samples[index] has sub-results. It has if one row of the same
 * thread starts with it, and one ends with it. A thread sends one request at a time, so those rows
 * can only be sub-results. */
static bool spans_other_rows(const GArray *samples, const GArray *tasks, size_t index)
{
    const struct sample *all = (const struct sample *)samples->data, *parent = &all[index];
    const struct trace_task *outer = task_of(parent, tasks);
    const struct sample *first = NULL;
    size_t from = index - (index > 0), end = MIN(samples->len, index + MAX_CHILDREN);
    for (const struct sample *child = all + from; child < all + end; child++) {
        const struct trace_task *inner = task_of(child, tasks);
        bool together = child->thread == parent->thread && inner->arrival_ns == outer->arrival_ns;
        /* If the file was re-sorted, the first sub-result can come before the sample that contains
         * it. */
        if (child == parent || (child < parent && !(together && inner->sleep_ns > 0 &&
                                                    inner->sleep_ns < outer->sleep_ns)))
            continue;
        if (child->thread != parent->thread || inner->arrival_ns > end_of(parent, tasks) ||
            (!first && !together))
            break;
        if (!first && is_request(child) && inner->sleep_ns <= outer->sleep_ns)
            first = child;
        /* The child must have a different label or a later start. Otherwise it could be an
         * identical row from another machine in the same test, whose thread has the same name. */
        if (first && llabs(end_of(child, tasks) - end_of(parent, tasks)) <= SLACK_NS &&
            (labels_of(child, tasks).label != labels_of(parent, tasks).label ||
             (child != first && inner->arrival_ns > outer->arrival_ns &&
              inner->arrival_ns < end_of(parent, tasks))))
            return true;
    }
    return false;
}

/* Marks the samples that have sub-results. JMeter writes a request with redirects or embedded
 * resources once as a total, and again as its sub-results. The first sub-result starts at the same
 * time as the total, so this function sorts the samples to bring the two together. */
static void mark_parents(const struct jmeter *jmeter, GArray *tasks)
{
    GArray *samples = jmeter->samples;
    sort_samples(samples, tasks);
    if (jmeter->nesting_is_given)
        return;
    struct sample *all = (struct sample *)samples->data;
    for (size_t i = 0; i < samples->len; i++)
        all[i].has_children = all[i].inside = false;
    bool use_times = jmeter->has_threads && !jmeter->builder->whole_seconds;
    /* The end of this thread's latest sample that has sub-results. */
    int64_t covered_ns = INT64_MIN;
    for (size_t i = 0; i < samples->len; i++) {
        const struct trace_task *task = task_of(&all[i], tasks);
        if (i > 0 && all[i].thread != all[i - 1].thread)
            covered_ns = INT64_MIN;
        all[i].inside = task->arrival_ns < covered_ns;
        if (!is_request(&all[i]))
            continue;
        struct sample *parent = all[i].first_child || (all[i].inside && use_times)
                                    ? find_named_parent(samples, tasks, i)
                                    : NULL;
        /* If the next row is this sample's "-0" child, find_named_parent will match the two.
         * Matching by time as well could give that child two parents. */
        bool numbered_next =
            i + 1 < samples->len && all[i + 1].first_child &&
            labels_of(&all[i + 1], tasks).base_label == labels_of(&all[i], tasks).label;
        if (!parent && use_times && !all[i].inside && !numbered_next && task->sleep_ns > 0 &&
            spans_other_rows(samples, tasks, i))
            parent = &all[i];
        if (!parent)
            continue;
        parent->has_children = true;
        if (!parent->transaction)
            covered_ns = MAX(covered_ns, end_of(parent, tasks) +
                                             (jmeter->builder->whole_seconds ? NS_PER_S : 0));
    }
}

/* Counts the samples that overlap the previous sample of their thread. A thread's samples run one
 * after another, so many overlaps suggest that the timestamps mark ends, not starts. */
static size_t count_overlaps(const GArray *samples, const GArray *tasks)
{
    size_t overlaps = 0;
    const struct sample *previous = NULL;
    for (size_t i = 0; i < samples->len; i++) {
        const struct sample *sample = &g_array_index(samples, struct sample, i);
        /* Skip sub-results, because they overlap their parent and may overlap each other. */
        if (!is_request(sample) || sample->inside ||
            labels_of(sample, tasks).base_label != labels_of(sample, tasks).label)
            continue;
        overlaps += previous && previous->thread == sample->thread &&
                    task_of(sample, tasks)->arrival_ns < end_of(previous, tasks) - SLACK_NS;
        previous = sample;
    }
    return overlaps;
}

static int64_t span_of(const struct sample *sample, const GArray *tasks)
{
    return task_of(sample, tasks)->sleep_ns + sample->idle_ms * NS_PER_MS;
}

/* Adds to `listed` the label of each transaction whose requests also appear in the file. Only the
 * rows near each request are searched, since a transaction starts together with its first
 * request. */
static void find_listed_transactions(const GArray *samples, const GArray *tasks, GHashTable *listed)
{
    const struct sample *all = (const struct sample *)samples->data;
    for (size_t request = 0; request < samples->len; request++) {
        const struct trace_task *task = task_of(&all[request], tasks);
        size_t end = !is_request(&all[request]) ? 0 : MIN(samples->len, request + MAX_NESTING);
        for (size_t i = request - MIN(request, MAX_NESTING); i < end; i++) {
            if (!all[i].transaction || all[i].thread != all[request].thread)
                continue;
            int64_t middle =
                task->arrival_ns + task->sleep_ns / 2 - task_of(&all[i], tasks)->arrival_ns;
            if (middle >= 0 && middle <= span_of(&all[i], tasks))
                g_hash_table_add(listed, GUINT_TO_POINTER(labels_of(&all[i], tasks).label));
        }
    }
}

/* Drops transaction totals, samples that have sub-results, and debug rows. A transaction is kept
 * only if the file never lists its requests, which would otherwise be lost. */
static void keep_requests(const struct jmeter *jmeter, GArray *tasks)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    find_listed_transactions(jmeter->samples, tasks, listed);
    size_t totals = 0, unlisted = 0, parents = 0, debug = 0;
    struct trace_task *all = (struct trace_task *)tasks->data;
    for (size_t i = 0; i < jmeter->samples->len; i++) {
        const struct sample *sample = &g_array_index(jmeter->samples, struct sample, i);
        bool total =
            sample->transaction &&
            (sample->has_children || all[sample->task].sleep_ns == 0 ||
             g_hash_table_contains(listed, GUINT_TO_POINTER(labels_of(sample, tasks).label)));
        totals += total;
        unlisted += sample->transaction && !total;
        parents += sample->has_children && !total;
        debug += sample->debug && !sample->transaction;
        if (total || sample->has_children || (sample->debug && !sample->transaction))
            all[sample->task].sleep_ns = -1;
    }
    guint kept = 0;
    for (size_t i = 0; i < tasks->len; i++)
        if (all[i].sleep_ns >= 0)
            all[kept++] = (struct trace_task){all[i].arrival_ns, 0, all[i].sleep_ns};
    g_array_set_size(tasks, kept);
    trace_builder_note_count(jmeter->builder, "transaction totals left out", totals);
    trace_builder_note_count(
        jmeter->builder, "transactions replayed whole, as their requests are not listed", unlisted);
    trace_builder_note_count(jmeter->builder, "samples replaced by their sub-results", parents);
    trace_builder_note_count(jmeter->builder, "Debug Sampler rows and their like left out", debug);
}

/* Shifts each sample by its own length: earlier if `direction` is -1, and later if it is 1. Then
 * marks the samples that have sub-results again. */
static void shift(const struct jmeter *jmeter, GArray *tasks, int direction)
{
    for (size_t i = 0; i < jmeter->samples->len; i++) {
        const struct sample *sample = &g_array_index(jmeter->samples, struct sample, i);
        g_array_index(tasks, struct trace_task, sample->task).arrival_ns +=
            direction * span_of(sample, tasks);
    }
    mark_parents(jmeter, tasks);
}

bool jmeter_finish(struct jmeter *jmeter, GError **error)
{
    GArray *tasks = jmeter->builder->tasks;
    if (tasks->len == 0)
        return input_error(error, "no rows with a sample; record some requests");
    trace_builder_check_clock(jmeter->builder);
    mark_renamed_debug(jmeter, tasks);
    mark_parents(jmeter, tasks);
    bool ends = false;
    if (jmeter->has_threads && count_overlaps(jmeter->samples, tasks) >= 3) {
        shift(jmeter, tasks, -1);
        ends = count_overlaps(jmeter->samples, tasks) == 0;
        if (!ends)
            shift(jmeter, tasks, 1);
    }
    g_string_append_printf(jmeter->builder->understood,
                           "JMeter results: arrival from timeStamp%s, sleep from elapsed (the "
                           "response time that the client saw, in ms), no work",
                           ends ? " less elapsed (the stamps mark the samples' ends)" : "");
    keep_requests(jmeter, tasks);
    return tasks->len > 0 ||
           input_error(error, "every row is a Debug Sampler or a transaction with no request; "
                              "record the requests too");
}
