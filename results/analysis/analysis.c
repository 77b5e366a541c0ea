#include "results/analysis/analysis.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"

#include <math.h>

static struct analysis *start_analysis(const struct result_set *set, const char *metric,
                                       size_t most_cases)
{
    double margin = facts_number(&set->run->options, "margin");
    struct analysis *analysis = g_new(struct analysis, 1);
    *analysis = (struct analysis){
        .set = set,
        .unmatched = g_array_new(FALSE, FALSE, sizeof(struct unmatched_row)),
        .metric = metric,
        .margin = margin >= 0 ? margin : VERDICT_MARGIN,
        .cases = g_new(struct compared_case, most_cases),
        .pools = g_ptr_array_new(),
        .topics = g_ptr_array_new_with_free_func(ranking_free),
    };
    return analysis;
}

/* Adds a ranking for `topic`, made from the cases whose topic is `of_cases`. Each case is ranked by
 * `view`, or by its main metric if `view` is VIEWS. Returns whether any pool could be ranked. */
static bool add_topic(struct analysis *analysis, enum topic topic, enum topic of_cases,
                      enum view view)
{
    g_autoptr(GPtrArray) rankings = g_ptr_array_new();
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *own = &analysis->cases[i];
        const struct compared_case *each = view == VIEWS ? own : own->views[view];
        if (own->topic == of_cases && each && (view == VIEWS || !each->pools->former_meaning))
            g_ptr_array_extend(rankings, each->rankings, NULL, NULL);
    }
    struct ranking *ranking = ranking_of_topic(topic, rankings);
    if (ranking)
        g_ptr_array_add(analysis->topics, ranking);
    return ranking != NULL;
}

/* Whether the topic's cases share one metric. Only latency cases can differ: round trips use the
 * mean and the others use p99. A ranking must not average the two. */
static bool has_one_metric(const struct analysis *analysis, enum topic topic)
{
    const char *metric = NULL;
    for (size_t i = 0; i < analysis->case_count && topic == TOPIC_LATENCY; i++) {
        const struct compared_case *each = &analysis->cases[i];
        if (each->topic == topic && metric && !g_str_equal(metric, each->metric.name))
            return false;
        metric = each->topic == topic ? each->metric.name : metric;
    }
    return true;
}

static void rank_topics(struct analysis *analysis)
{
    for (enum topic topic = TOPIC_NONE + 1; topic < TOPIC_CPU; topic++)
        add_topic(analysis, topic, topic, has_one_metric(analysis, topic) ? VIEWS : VIEW_P99);
    /* CPU time is ranked on the first topic in for_cpu that has cases, because an average over
     * several topics could hide a cost. Latency comes first because its pools are partly idle. A
     * busy pool's CPU time says no more than its throughput. */
    static const enum topic for_cpu[] = {TOPIC_LATENCY, TOPIC_THROUGHPUT, TOPIC_OVERHEAD,
                                         TOPIC_FORK_JOIN, TOPIC_JOIN};
    for (size_t i = 0; i < G_N_ELEMENTS(for_cpu); i++)
        if (add_topic(analysis, TOPIC_CPU, for_cpu[i], VIEW_CPU))
            break;
    if (!add_topic(analysis, TOPIC_MEMORY, TOPIC_MEMORY, VIEWS) &&
        !add_topic(analysis, TOPIC_MEMORY, TOPIC_THROUGHPUT, VIEW_MEMORY))
        add_topic(analysis, TOPIC_MEMORY, TOPIC_OVERHEAD, VIEW_MEMORY);
}

static double find_usual_workers(const GPtrArray *cases)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    double usual = NAN;
    for (guint i = 0, most = 0; i < cases->len; i++) {
        double workers = sweeps_value(compared_case_at(cases, i), "workers");
        if (!(workers >= 1 && workers <= G_MAXINT))
            continue;
        void *key = GINT_TO_POINTER((int)workers);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
        g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
        usual = count > most ? workers : usual;
        most = MAX(most, count);
    }
    return usual;
}

/* Fills in the fields that are computed from analysis->cases. */
static struct analysis *finish_analysis(struct analysis *analysis)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (size_t i = 0; i < analysis->case_count; i++) {
        struct compared_case *each = &analysis->cases[i];
        for (size_t j = 0; j < each->pool_count; j++)
            g_ptr_array_add(analysis->pools, &each->pools[j]);
        if (!each->verdicts)
            continue;
        g_ptr_array_add(cases, each);
        ranking_rank_case(each);
        for (enum view view = 0; view < VIEWS; view++)
            if (each->views[view] && each->views[view] != each)
                ranking_rank_case(each->views[view]);
    }
    analysis->labels = compared_labels(cases);
    rank_topics(analysis);
    analysis->usual_workers = find_usual_workers(cases);
    analysis->task_sizes = task_sizes_find(cases);
    analysis->scaling = scaling_find(cases);
    g_autoptr(GPtrArray) grains = sweeps_longest_first(cases, "grain");
    analysis->grain_sweep = grains->len ? g_ptr_array_steal_index(grains, 0) : g_ptr_array_new();
    return analysis;
}

struct analysis *analysis_new(const struct result_set *set, const char *baseline,
                              const char *metric)
{
    struct analysis *analysis = start_analysis(set, metric, set->cases->len);
    for (guint i = 0; i < set->cases->len; i++)
        compared_case_init(&analysis->cases[analysis->case_count++], set, result_case_at(set, i),
                           baseline, metric, analysis->margin);
    return finish_analysis(analysis);
}

/* Returns a struct compared_pool for each result in the file, with only `result`, `owner` and `set`
 * filled in. */
static GArray *list_rows(const struct result_set *set)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct compared_pool));
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *owner = result_case_at(set, i);
        for (guint j = 0; j < owner->results->len; j++) {
            struct compared_pool row = {result_pool_at(owner, j), owner, .set = set};
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

struct analysis *analysis_of_runs(const struct result_set *old, const struct result_set *set,
                                  const char *metric)
{
    g_autoptr(GArray) old_rows = list_rows(old);
    g_autoptr(GArray) new_rows = list_rows(set);
    struct compared_pool *before = (struct compared_pool *)old_rows->data;
    struct analysis *analysis = start_analysis(set, metric, new_rows->len);
    analysis->old = old;

    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < old_rows->len; i++)
        g_hash_table_insert(by_name, before[i].result->name, &before[i]);
    for (guint i = 0; i < new_rows->len; i++) {
        struct compared_pool row = g_array_index(new_rows, struct compared_pool, i);
        struct compared_pool *match = g_hash_table_lookup(by_name, row.result->name);
        if (match && match->result) {
            compared_case_init_runs(&analysis->cases[analysis->case_count++], *match, row, metric,
                                    analysis->margin);
            match->result = NULL; /* Marks the old row as matched. */
        } else {
            g_array_append_vals(analysis->unmatched, &(struct unmatched_row){row.result, "new"}, 1);
        }
    }
    for (guint i = 0; i < old_rows->len; i++)
        if (before[i].result)
            g_array_append_vals(analysis->unmatched,
                                &(struct unmatched_row){before[i].result, "old"}, 1);
    return finish_analysis(analysis);
}

GPtrArray *analysis_labels_by_rank(const struct analysis *analysis)
{
    GPtrArray *labels = g_ptr_array_new();
    for (guint i = 0; i < analysis->topics->len; i++) {
        const struct ranking *topic = ranking_at(analysis->topics, i);
        for (size_t j = 0; j < topic->pool_count; j++)
            text_list_add_once(labels, topic->pools[j].label);
    }
    return labels;
}

const struct task_sizes *analysis_task_sizes(const struct analysis *analysis,
                                             const struct compared_case *each, const char *label)
{
    for (guint i = 0; i < analysis->task_sizes->len; i++) {
        const struct task_sizes *sizes = &g_array_index(analysis->task_sizes, struct task_sizes, i);
        if (g_strcmp0(sizes->label, label) == 0 && g_ptr_array_find(sizes->sweep, each, NULL))
            return sizes;
    }
    return NULL;
}

void analysis_free(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->case_count; i++)
        compared_case_clear(&analysis->cases[i]);
    g_free(analysis->cases);
    g_array_unref(analysis->unmatched);
    g_ptr_array_unref(analysis->labels);
    g_ptr_array_unref(analysis->pools);
    g_ptr_array_unref(analysis->topics);
    g_array_unref(analysis->task_sizes);
    g_array_unref(analysis->scaling);
    g_ptr_array_unref(analysis->grain_sweep);
    g_free(analysis);
}
