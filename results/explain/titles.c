#include "results/explain/titles.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"

#include <math.h>
#include <string.h>

/* How titles name each workload. A workload that is not listed appears under its own name. The
 * first matching row is used, and its key is not repeated in the rest of the title. */
static const struct noun {
    const char *workload, *key, *value, *preposition, *words;
} nouns[] = {
    {"flood", NULL, NULL, "on", ""},
    {"fanout", NULL, NULL, "on", "nested tasks"},
    {"pingpong", NULL, NULL, "on", "round trips"},
    {"open", NULL, NULL, "at", "steady load"},
    {"closed", NULL, NULL, "with", "waiting clients"},
    {"trace", NULL, NULL, "on", "replayed traffic"},
    {"burst", NULL, NULL, "on", "bursts"},
    {"lifecycle", "phase", "grow", "in", "starting a thread"},
    {"lifecycle", "phase", "shutdown", "in", "shutting down"},
    {"lifecycle", "phase", NULL, "in", "creating a pool"},
    {"saturate", NULL, NULL, "in", "rejecting a task"},
    {"forkjoin", NULL, NULL, "on", "fork-join"},
    {"loop", NULL, NULL, "on", "parallel loops"},
    {"futures", NULL, NULL, "on", "futures"},
    {"queued", NULL, NULL, "for", "queued tasks"},
};

/* How titles word each key, in the order in which they list them. The first matching row is used,
 * and * stands for the value. */
static const struct phrase {
    const char *key, *value, *words;
} phrases[] = {
    {"kernel", NULL, "*"},
    {"n", NULL, "size *"},
    {"file", NULL, "*"},
    {"task", NULL, "*"},
    {"work", "0", "empty tasks"},
    {"work", NULL, "* tasks"},
    {"sleep", NULL, "blocking for *"},
    {"memory", NULL, "* of data"},
    {"rate", NULL, "* arrivals a second"},
    {"load", NULL, "* load"},
    {"surge", NULL, "surges of * times the rate"},
    {"surge-length", NULL, "for *"},
    {"surge-period", NULL, "every *"},
    {"deadline", NULL, "due within *"},
    {"size", NULL, "* at once"},
    {"batch", "1", "one at a time"},
    {"batch", NULL, "* at once"},
    {"spacing", NULL, "* apart"},
    {"items", NULL, "* items"},
    {"gap", NULL, "gaps of *"},
    {"background", NULL, "behind a * task that resubmits itself"},
    {"lead-in", NULL, "after * of empty tasks"},
    {"blocked", NULL, "* blocked"},
    {"nested", "yes", "awaited in a task"},
    {"clients", "1", "1 client"},
    {"clients", NULL, "* clients"},
    {"producers", "1", "1 producer"},
    {"producers", NULL, "* producers"},
    {"workers", "1", "1 worker"},
    {"workers", NULL, "* workers"},
    {"workers-per-producer", "1", "a producer for each worker"},
    {"workers-per-producer", NULL, "a producer for every * workers"},
    {"pin", "cores", "threads on neighbouring cores"},
    {"pin", "compact", "threads on SMT siblings"},
    {"pin", "spread", "threads on different NUMA nodes"},
    {"pin", "slow", "threads on slow cores"},
    {"reject", NULL, "*"},
    {"keepalive", NULL, "keep-alive *"},
    {"core-timeout", "yes", "all threads may retire"},
    {"stack-cache", "no", "fresh stacks"},
};

static char *fill_in(const char *words, const char *value)
{
    g_auto(GStrv) parts = g_strsplit(words, "*", 2);
    if (!parts[1])
        return g_strdup(words);
    /* Put a space before a unit, so that "10us" becomes "10 us". */
    size_t digits = strspn(value, "0123456789.");
    bool has_unit = digits && g_regex_match_simple("^([num]?s|[KMG]i?B)$", value + digits, 0, 0);
    return g_strdup_printf("%s%.*s%s%s%s", parts[0], (int)digits, value, has_unit ? " " : "",
                           value + digits, parts[1]);
}

static const struct phrase *phrase_of(const struct fact *fact)
{
    for (const struct phrase *phrase = phrases; phrase < phrases + G_N_ELEMENTS(phrases); phrase++)
        if (g_str_equal(phrase->key, fact->key) &&
            (!phrase->value || g_str_equal(phrase->value, fact->text)))
            return phrase;
    return NULL;
}

static char *describe_setting(const struct fact *fact)
{
    const struct phrase *phrase = phrase_of(fact);
    return phrase ? fill_in(phrase->words, fact->text)
                  : g_strconcat(fact->key, " ", fact->text, NULL);
}

char *title_of_setting(const struct compared_case *each, const char *key)
{
    g_autofree char *number = g_strdup_printf("%g", sweeps_value(each, key));
    const struct fact *given = sweeps_assignment(&each->source->id, key);
    key = given && g_str_equal(given->key, "load") ? given->key : key;
    g_autofree char *words =
        describe_setting(&(struct fact){.key = key, .text = given ? given->text : number});
    return g_strconcat("with ", words, NULL);
}

static struct noun noun_of(const struct case_id *id)
{
    for (const struct noun *noun = nouns; noun < nouns + G_N_ELEMENTS(nouns); noun++)
        if (g_str_equal(id->workload, noun->workload) &&
            (!noun->value || g_strcmp0(facts_text(&id->assignments, noun->key), noun->value) == 0))
            return *noun;
    return (struct noun){.preposition = "on", .words = id->workload};
}

/* A flood is named after its tasks. Returns "" if the phrase for `work` or `sleep` will name them.
 */
static const char *noun_of_flood(const struct case_id *id, const char *const *omitted)
{
    const struct facts *given = &id->assignments;
    if (g_strv_contains(omitted, "work"))
        return "a flood of tasks";
    bool sleeps = facts_find(given, "sleep") && !g_strv_contains(omitted, "sleep");
    if (facts_find(given, "work") || (sleeps && !facts_find(given, "task")))
        return "";
    bool busy = facts_find(given, "task") || facts_find(given, "memory") ||
                g_strv_contains(omitted, "sleep") || g_strv_contains(omitted, "memory");
    return busy ? "tasks" : "empty tasks";
}

/* Returns the parts of a case's title. There is always at least one part. */
static GPtrArray *parts_of(const struct case_id *id, const char *const *unwanted)
{
    struct noun noun = noun_of(id);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_ptr_array_add(keys, (char *)(noun.key ? noun.key : ""));
    for (; *unwanted; unwanted++)
        g_ptr_array_add(keys, (char *)*unwanted);
    const char *const *omitted = (const char *const *)keys->pdata;
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    const char *first = *noun.words ? noun.words : noun_of_flood(id, omitted);
    if (*first)
        g_ptr_array_add(parts, g_strdup(first));
    /* The extra, last pass adds the keys that have no phrase. */
    for (size_t turn = 0; turn <= G_N_ELEMENTS(phrases); turn++) {
        const struct phrase *wanted = turn < G_N_ELEMENTS(phrases) ? &phrases[turn] : NULL;
        for (size_t i = 0; i < id->assignments.count; i++) {
            const struct fact *fact = &id->assignments.items[i];
            if (phrase_of(fact) != wanted || g_strv_contains(omitted, fact->key))
                continue;
            bool names_tasks = parts->len == 0 && g_str_equal(fact->key, "sleep");
            g_ptr_array_add(parts, names_tasks ? fill_in("tasks that block for *", fact->text)
                                               : describe_setting(fact));
        }
    }
    if (parts->len == 0)
        g_ptr_array_add(parts, g_strdup("tasks"));
    return parts;
}

static char *join_from(GPtrArray *parts, guint first)
{
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", ", (char **)parts->pdata + first);
}

char *title_of_sweep(const struct case_id *id, const char *key, const char *other_key)
{
    /* A case may give `load` instead of `rate`, so omit both from the title. */
    bool sweeps_rate = g_strcmp0(key, "rate") == 0 || g_strcmp0(other_key, "rate") == 0;
    g_autoptr(GPtrArray) parts =
        parts_of(id, (const char *[]){key ? key : "", other_key ? other_key : "",
                                      sweeps_rate ? "load" : "", NULL});
    return join_from(parts, 0);
}

static bool has_workload(const struct result_case *each)
{
    return each->id.workload && *each->id.workload;
}

char *title_of_case(const struct result_case *each)
{
    return has_workload(each) ? title_of_sweep(&each->id, NULL, NULL) : g_strdup(each->name);
}

struct title title_in_run(const struct analysis *analysis, const struct compared_case *each,
                          const char *policy)
{
    /* Two runs are compared row by row, and only the row's name says which pool it is. */
    if ((analysis && analysis->old) || !has_workload(each->source))
        return (struct title){"on", g_strdup(each->name), g_strdup("")};
    const struct case_id *id = &each->source->id;
    double workers = sweeps_value(each, "workers"), load = 100 * sweeps_load(each);
    const char *said_otherwise[] = {workers >= 1 ? "workers" : "", policy ? "reject" : "",
                                    round(load) >= 1 ? "load" : "", "workers-per-producer", NULL};
    g_autoptr(GPtrArray) parts = parts_of(id, said_otherwise);
    if (sweeps_assignment(id, "workers-per-producer") && sweeps_value(each, "producers") > 1)
        g_ptr_array_add(parts, g_strdup_printf("%g producers", sweeps_value(each, "producers")));
    if (workers >= 1 && !(analysis && workers == analysis->usual_workers))
        g_ptr_array_add(parts, g_strdup_printf("%g worker%s", workers, workers == 1 ? "" : "s"));
    if (policy)
        g_ptr_array_add(parts, g_strdup(policy));
    char *head = round(load) >= 1
                     ? g_strdup_printf("%.0f%% load%s", round(load),
                                       sweeps_assignment(id, "surge") ? " with surges" : "")
                     : g_strdup(text_list_at(parts, 0));
    return (struct title){noun_of(id).preposition, head, join_from(parts, 1)};
}

void title_clear(struct title *title)
{
    g_free(title->head);
    g_free(title->details);
}

/* Whether no other case has the same load, so that the load alone identifies this one. */
static bool is_known_by_load(const struct analysis *analysis, const struct compared_case *each)
{
    double load = round(100 * sweeps_load(each));
    size_t alike = 0;
    for (size_t i = 0; analysis && !analysis->old && load >= 1 && i < analysis->case_count; i++)
        alike += round(100 * sweeps_load(&analysis->cases[i])) == load;
    return alike == 1;
}

char *title_as_place(const struct analysis *analysis, const struct compared_case *each,
                     const char *policy)
{
    struct title title = title_in_run(analysis, each, policy);
    char *place = *title.details && !is_known_by_load(analysis, each)
                      ? g_strdup_printf("%s %s (%s)", title.preposition, title.head, title.details)
                      : g_strdup_printf("%s %s", title.preposition, title.head);
    title_clear(&title);
    return place;
}

const char *title_of_metric(const struct compared_case *each)
{
    static const char *const titles[][2] = {
        {METRIC_REAL_TIME, "time"},
        {METRIC_CPU_TIME, "CPU time"},
        {METRIC_CPU_TIME_PER_TASK_NS, "CPU time"},
        {METRIC_LATENCY_MEAN_NS, "mean latency"},
        {METRIC_LATENCY_P50_NS, "median latency"},
        {METRIC_LATENCY_P99_NS, "p99 latency"},
        {METRIC_GOODPUT_PER_SECOND, "goodput"},
        {METRIC_TASKS_ON_TIME, "share of tasks on time"},
        {METRIC_RECOVERY_NS, "recovery time"},
        {METRIC_POOL_RSS_BYTES, "added memory"},
        {METRIC_PEAK_RSS_BYTES, "peak memory"},
        {METRIC_QUEUED_TASK_BYTES, "memory"},
    };
    const struct traits *traits = &each->source->traits;
    if (g_str_equal(each->metric.name, METRIC_REAL_TIME) && traits->times_tasks)
        return traits->paced || traits->producers_wait ? "mean latency" : "time";
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(each->metric.name, titles[i][0]))
            return titles[i][1];
    return each->metric.name;
}

const char *title_of_axis(const struct compared_case *each)
{
    const char *metric = title_of_metric(each), *unit = each->source->traits.unit;
    if (metric == each->metric.name)
        return metric;
    if (g_str_equal(each->metric.name, METRIC_GOODPUT_PER_SECOND))
        return "Tasks on time per second";
    if (g_str_equal(each->metric.name, METRIC_RECOVERY_NS))
        return "Time to recover from a surge";
    if (g_str_equal(each->metric.name, METRIC_CPU_TIME_PER_TASK_NS))
        unit = "task";
    bool is_per_operation = g_str_has_suffix(metric, "time") || g_str_equal(metric, "memory");
    g_autofree char *title =
        is_per_operation && unit ? g_strconcat(metric, " per ", unit, NULL) : g_strdup(metric);
    if (!g_ascii_isdigit(title[1])) /* A percentile keeps its small p. */
        *title = g_ascii_toupper(*title);
    return g_intern_string(title);
}

char *title_of_topic(const struct ranking *topic)
{
    const char *name = topic->topic == TOPIC_CPU ? "CPU" : topic_name(topic->topic);
    if (topic->topic == TOPIC_LATENCY &&
        ranking_case(topic, 0) == ranking_case(topic, 0)->pools->each->views[VIEW_P99])
        return g_strdup("Latency (p99)");
    char *title = topic->policy ? g_strdup_printf("%s (%s)", name, topic->policy) : g_strdup(name);
    *title = g_ascii_toupper(*title);
    return title;
}
