/* Exports one median for each pool and case, for services that track results from commit to
 * commit. */
#include "results/analysis/analysis.h"
#include "results/analysis/fairness.h"
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/explain/pool_notes.h"
#include "results/print/exports/export.h"
#include "results/print/json_output.h"

enum tracker { BENCHER, GITHUB };

/* Bencher Metric Format: {NAME: {MEASURE: {value, lower_value, upper_value}}}. */
static void add_for_bencher(json_object *root, const struct compared_pool *pool, bool is_headline)
{
    struct metric metric = pool->each->metric;
    /* Bencher's built-in measure for nanoseconds is "latency". Any other metric is named by a
     * slug. */
    bool built_in = is_headline && metric.unit == METRIC_NS;
    g_autofree char *slug = g_ascii_strdown(built_in ? "latency" : metric.name, -1);
    g_strcanon(slug, G_CSET_a_2_z G_CSET_DIGITS, '-');
    g_autofree char *name = g_utf8_make_valid(pool->result->name, -1);
    json_object *measure = field_put_object(field_put_object(root, name), slug);
    const struct quartiles *value = &pool->value;
    json_output_put_number(measure, "value", value->median);
    if (value->count > 1) {
        json_output_put_number(measure, "lower_value", value->low_quartile);
        json_output_put_number(measure, "upper_value", value->high_quartile);
    }
}

/* github-action-benchmark's custom format: [{name, unit, value, range, extra}]. */
static void add_for_github(json_object *root, const struct compared_pool *pool)
{
    struct metric metric = pool->each->metric;
    const char *divisor = metric_divisor(metric.name);
    g_autofree char *unit = g_strjoin("/", metric_unit_name(metric.unit), divisor, NULL);
    g_autofree char *range =
        g_strdup_printf("%.6g to %.6g", pool->value.low_quartile, pool->value.high_quartile);
    g_autofree char *note = notes_of_pool(pool->each, pool);
    g_autofree char *extra = g_strdup_printf("%s, rounds: %zu%s%s", metric.name, pool->value.count,
                                             *note ? "; " : "", note);
    json_object *entry = json_object_new_object();
    field_put_text(entry, "name", pool->result->name);
    field_put_text(entry, "unit", unit);
    json_output_put_number(entry, "value", pool->value.median);
    if (pool->value.count > 1)
        field_put_text(entry, "range", range);
    field_put_text(entry, "extra", extra);
    json_object_array_add(root, entry);
}

static bool is_tracked(enum tracker tracker, const struct export_request *request,
                       const struct compared_pool *pool)
{
    struct metric metric = pool->each->metric;
    if (!export_includes(request, pool->result) || export_skips_failed(request, pool->result) ||
        !pool->value.count || !isfinite(pool->value.median + pool->value.high_quartile))
        return false;
    /* GitHub's action needs one better direction for the whole file. By default that is lower, so
     * any other metric must be exported on its own. */
    if (tracker == GITHUB && !request->metric && metric.goal != METRIC_LOWER) {
        export_warn(request, "leaving out %s, whose %s is not better when lower; give --metric %s",
                    pool->result->name, metric.name, metric.name);
        return false;
    }
    /* Leave out a pool that had an easier job, for example because it rejected tasks. The service
     * sees only the number, and would report an improvement. */
    g_autofree char *advantage = fairness_advantage(pool, NULL, metric);
    if (advantage) {
        export_warn(request, "leaving out %s: %s", pool->result->name, advantage);
        return false;
    }
    if (pool->former_meaning)
        export_warn(request, "%s: %s", pool->result->name, pool->former_meaning);
    return true;
}

/* Takes the medians from the same analysis as `compare`, so that the two commands never
 * disagree. */
static bool write_medians(enum tracker tracker, const struct export_request *request, FILE *out,
                          GError **error)
{
    struct analysis *analysis = analysis_new(request->set, NULL, request->metric);
    g_autoptr(json_object) root =
        tracker == BENCHER ? json_object_new_object() : json_object_new_array();
    size_t count = 0;
    for (guint i = 0; i < analysis->pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(analysis->pools, i);
        if (!is_tracked(tracker, request, pool))
            continue;
        if (tracker == BENCHER)
            add_for_bencher(root, pool, !request->metric);
        else
            add_for_github(root, pool);
        count++;
    }

    const struct facts *warnings = &request->set->run->warnings;
    for (size_t i = 0; i < warnings->count; i++)
        export_warn(request, "%s", warnings->items[i].text);
    if (count)
        json_output_print(root, out);
    analysis_free(analysis);
    return count || input_error(error, "no pool has a figure to export; 'poolbench compare' shows "
                                       "what became of each");
}

static bool write_bencher(const struct export_request *request, FILE *out, GError **error)
{
    return write_medians(BENCHER, request, out, error);
}

static bool write_github(const struct export_request *request, FILE *out, GError **error)
{
    return write_medians(GITHUB, request, out, error);
}

const struct export_format export_bencher = {"bencher", export_row_metrics, write_bencher};
const struct export_format export_github = {"github", export_row_metrics, write_github};
