/* Imports the rows of a file that another program wrote with Google Benchmark. */
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/units.h"
#include "results/file/builder.h"

#include <string.h>

#define ONLY_CASE "benchmarks"

/* Returns the row's kind of aggregate, or NULL for a repetition. In files from before 2019, only
 * the end of the name marks an aggregate. */
static const char *aggregate_of(json_object *row)
{
    static const char *const known[] = {"mean", "median", "stddev", "cv", "BigO", "RMS", NULL};
    const char *type = field_text(row, "run_type");
    if (type && strcmp(type, "aggregate") != 0)
        return NULL;
    if (field_text(row, "aggregate_name"))
        return field_text(row, "aggregate_name");
    const char *suffix = strrchr(field_text(row, "name"), '_');
    if (suffix && g_strv_contains(known, suffix + 1))
        return suffix + 1;
    return type;
}

/* Returns the row's time unit in ns. Returns NAN if the unit is unknown or longer than a second,
 * since Google Benchmark never writes such a unit. */
static double ns_per_unit(json_object *row)
{
    const char *name = field_text(row, "time_unit");
    const struct duration_unit *unit = units_find_duration(name ? name : "ns");
    return unit && unit->ns <= 1000000000 ? (double)unit->ns : NAN;
}

static void set_status(struct result_pool *result, enum trial_status status, const char *reason)
{
    failure_set(&result->failure, status, "%s", reason ? reason : "no reason was recorded");
}

static void set_name(struct result_pool *result, const char *name)
{
    g_free(result->name);
    g_free(result->label);
    result->name = g_strdup(name);
    result->label = g_strdup(name);
}

/* Keeps the most detailed data, whatever the order of the rows: single repetitions replace a
 * median, and a median replaces a mean. */
static void add_sample(struct result_pool *result, json_object *row, const char *aggregate)
{
    if (aggregate && result->rounds && g_strcmp0(result->aggregate, "mean") != 0)
        return;
    if (result->aggregate) {
        g_array_set_size(result->store->cells, 0);
        result->rounds = 0;
    }
    result->aggregate = aggregate;
    if (result->failure.status == STATUS_NO_TIMING)
        failure_clear(&result->failure);
    result_builder_store(result, row, (int)result->rounds, ns_per_unit(row));
}

static char *benchmark_name(const char *name, const char *aggregate)
{
    g_autofree char *suffix = g_strconcat("_", aggregate, NULL);
    bool cut = aggregate && g_str_has_suffix(name, suffix);
    return g_strndup(name, strlen(name) - (cut ? strlen(suffix) : 0));
}

/* Two benchmarks may share a name. If so, the later one's family number is appended to *name. */
static struct result_pool *pool_of(struct result_builder *builder, char **name, json_object *row)
{
    struct result_pool *result = result_builder_pool(builder, ONLY_CASE, *name);
    int family = json_object_get_int(field_of_type(row, "family_index", json_type_int));
    if (result->rounds == 0 && !result->failure.status)
        result->store->family = family;
    if (result->store->family == family)
        return result;
    g_autofree char *shared = *name;
    *name = g_strdup_printf("%s#%d", shared, family);
    return result_builder_pool(builder, ONLY_CASE, *name);
}

bool gbench_import_row(struct result_builder *builder, json_object *row, GError **error)
{
    const char *name = field_text(row, "name");
    if (!name)
        return input_error(error, "a row has no text under \"name\"");
    if (isnan(ns_per_unit(row)))
        return input_error(error, "a row's \"time_unit\" is none of ns, us, ms and s");
    const char *aggregate = aggregate_of(row);
    bool fit = g_strcmp0(aggregate, "BigO") == 0 || g_strcmp0(aggregate, "RMS") == 0;
    g_autofree char *benchmark = benchmark_name(name, fit ? NULL : aggregate);
    struct result_pool *result = pool_of(builder, &benchmark, row);
    /* Google Benchmark writes no aggregates after a single repetition. So this row is a separate
     * benchmark, whose name happens to end in a suffix such as "_mean". */
    if (aggregate && !field_text(row, "run_type") && result->rounds == 1 && !result->aggregate) {
        aggregate = NULL;
        g_free(benchmark);
        benchmark = g_strdup(name);
        result = pool_of(builder, &benchmark, row);
    }
    if (field_switch(row, "error_occurred")) {
        set_status(result, STATUS_ERROR, field_text(row, "error_message"));
    } else if (field_switch(row, "skipped")) {
        set_status(result, STATUS_SKIPPED, field_text(row, "skip_message"));
    } else if (fit) {
        set_status(result, STATUS_NO_TIMING, "it is a complexity fit");
    } else if (!aggregate) {
        add_sample(result, row, NULL);
    } else if (strcmp(aggregate, "median") == 0) {
        add_sample(result, row, "median");
    } else if (strcmp(aggregate, "mean") == 0) {
        add_sample(result, row, "mean");
    } else if (result->rounds == 0 && !result->failure.status) {
        g_autofree char *reason = g_strconcat("the file has only its ", aggregate, NULL);
        set_status(result, STATUS_NO_TIMING, reason);
        set_name(result, name);
    }
    /* set_name may have named the pool after an aggregate row. Once the pool has samples, restore
     * the benchmark's name. */
    if (result->rounds && strcmp(result->name, benchmark) != 0)
        set_name(result, benchmark);
    return true;
}
