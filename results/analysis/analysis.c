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
        .labels = g_ptr_array_new(),
        .usual_workers = NAN,
        .rankings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .topics = g_ptr_array_new_with_free_func(ranking_free),
    };
    g_hash_table_insert(analysis->rankings, NULL, g_ptr_array_new());
    return analysis;
}

const GPtrArray *analysis_rankings(const struct analysis *analysis,
                                   const struct compared_case *each)
{
    const GPtrArray *found = g_hash_table_lookup(analysis->rankings, each);
    return found ? found : g_hash_table_lookup(analysis->rankings, NULL);
}

static void rank_case(struct analysis *analysis, const struct compared_case *each)
{
    if (!each || g_hash_table_contains(analysis->rankings, each))
        return;
    GPtrArray *rankings = g_ptr_array_new_with_free_func(ranking_free);
    ranking_add_case(rankings, each);
    g_hash_table_insert(analysis->rankings, (void *)each, rankings);
}

/* Adds a ranking for `topic`, made from the cases whose topic is `of_cases`. It uses their `view`,
 * or their own metric if `view` is VIEWS. Returns whether any pool could be ranked. */
static bool add_topic(struct analysis *analysis, enum topic topic, enum topic of_cases,
                      enum view view)
{
    g_autoptr(GPtrArray) rankings = g_ptr_array_new();
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *own = &analysis->cases[i];
        const struct compared_case *each = view == VIEWS ? own : own->views[view];
        if (own->topic == of_cases && each && (view == VIEWS || !each->pools->former_meaning))
            g_ptr_array_extend(rankings, (GPtrArray *)analysis_rankings(analysis, each), NULL,
                               NULL);
    }
    struct ranking *ranking = ranking_of_topic(topic, rankings);
    if (ranking)
        g_ptr_array_add(analysis->topics, ranking);
    return ranking != NULL;
}

/* Whether the topic's cases share one metric. Round trips are compared by their mean and other
 * latencies by their tail, and a ranking must not average the two. */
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
    /* CPU time is ranked on the first of these topics that has cases. Latency comes first because
     * its pools are partly idle; a busy pool's CPU time only repeats its throughput. Averaging over
     * several topics could hide a cost. */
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

static GPtrArray *find_grain_sweep(const GPtrArray *cases)
{
    g_autoptr(GPtrArray) sweeps = sweeps_group(cases, "grain", NULL);
    GPtrArray *longest = NULL;
    for (guint i = 0; i < sweeps->len; i++)
        if (((GPtrArray *)sweeps->pdata[i])->len > (longest ? longest->len : 1))
            longest = sweeps->pdata[i];
    return longest ? g_ptr_array_ref(longest) : g_ptr_array_new();
}

/* Adds the rankings and the other results that need the pools to have run in the same rounds. */
static struct analysis *finish_analysis(struct analysis *analysis)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < analysis->case_count && analysis->cases[i].verdicts; i++) {
        struct compared_case *each = &analysis->cases[i];
        g_ptr_array_add(cases, each);
        rank_case(analysis, each);
        for (enum view view = 0; view < VIEWS; view++)
            rank_case(analysis, each->views[view]);
        for (size_t j = 0; j < each->pool_count; j++)
            if (g_hash_table_add(seen, (char *)each->pools[j].label))
                g_ptr_array_add(analysis->labels, (char *)each->pools[j].label);
    }
    rank_topics(analysis);
    analysis->usual_workers = find_usual_workers(cases);
    analysis->task_sizes = task_sizes_find(cases);
    analysis->scaling = scaling_find(cases);
    analysis->grain_sweep = find_grain_sweep(cases);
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

static GArray *locate_all(const struct result_set *set)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct located_result));
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *owner = result_case_at(set, i);
        for (guint j = 0; j < owner->results->len; j++)
            g_array_append_vals(all, &(struct located_result){set, owner, result_pool_at(owner, j)},
                                1);
    }
    return all;
}

static void add_unmatched(struct analysis *analysis, struct located_result row, const char *file)
{
    g_array_append_vals(analysis->unmatched, &(struct unmatched_row){row.result, file}, 1);
}

struct analysis *analysis_of_runs(const struct result_set *old, const struct result_set *set,
                                  const char *metric)
{
    g_autoptr(GArray) old_rows = locate_all(old);
    g_autoptr(GArray) new_rows = locate_all(set);
    struct analysis *analysis = start_analysis(set, metric, new_rows->len);
    analysis->old = old;

    g_autoptr(GHashTable) waiting = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < old_rows->len; i++) {
        struct located_result *row = &g_array_index(old_rows, struct located_result, i);
        g_hash_table_insert(waiting, row->result->name, row);
    }
    for (guint i = 0; i < new_rows->len; i++) {
        struct located_result row = g_array_index(new_rows, struct located_result, i);
        struct located_result *match = g_hash_table_lookup(waiting, row.result->name);
        if (match && match->result) {
            compared_case_init_runs(&analysis->cases[analysis->case_count++], *match, row, metric,
                                    analysis->margin);
            match->result = NULL;
        } else {
            add_unmatched(analysis, row, "new");
        }
    }
    for (guint i = 0; i < old_rows->len; i++)
        if (g_array_index(old_rows, struct located_result, i).result)
            add_unmatched(analysis, g_array_index(old_rows, struct located_result, i), "old");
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
    g_hash_table_unref(analysis->rankings);
    g_ptr_array_unref(analysis->topics);
    g_array_unref(analysis->task_sizes);
    g_array_unref(analysis->scaling);
    g_ptr_array_unref(analysis->grain_sweep);
    g_free(analysis);
}
