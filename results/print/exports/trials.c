/* Exports CSV with a line for each trial, for a data frame or a spreadsheet. */
#include "results/base/text.h"
#include "results/print/exports/export.h"

#include <math.h>

enum setting_group { WORKLOAD_SETTINGS, POOL_SETTINGS, SETTING_GROUPS };
static const char *const setting_groups[] = {
    [WORKLOAD_SETTINGS] = "params", [POOL_SETTINGS] = "pool_params"};

struct csv_columns {
    /* Each array holds borrowed key names, and its last element is NULL. */
    GPtrArray *settings[SETTING_GROUPS];
    GPtrArray *metrics; /* Each element is a borrowed metric name. */
    GHashTable *places; /* Maps a metric's GQuark to its position in `metrics`, counted from 1. */
};

static const struct facts *settings_of(const struct result_pool *result, enum setting_group group)
{
    return group == WORKLOAD_SETTINGS ? &result->settings.params : &result->settings.pool_params;
}

static GPtrArray *setting_keys(const GPtrArray *results, enum setting_group group)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->len; i++) {
        const struct facts *settings = settings_of(export_result_at(results, i), group);
        for (size_t j = 0; j < settings->count; j++)
            g_hash_table_add(keys, (char *)settings->items[j].key);
    }
    return export_append_sorted(g_ptr_array_new(), keys);
}

static struct csv_columns columns_new(const struct export_request *request)
{
    struct csv_columns columns = {.metrics = g_ptr_array_new(),
                                  .places = g_hash_table_new(NULL, NULL)};
    for (enum setting_group i = 0; i < SETTING_GROUPS; i++)
        columns.settings[i] = setting_keys(request->results, i);
    g_autoptr(GPtrArray) held = export_row_metrics(request->results);
    for (char **name = (char **)held->pdata; *name; name++) {
        if (request->metric && !g_str_equal(*name, request->metric))
            continue;
        g_ptr_array_add(columns.metrics, *name);
        g_hash_table_insert(columns.places, GUINT_TO_POINTER(g_quark_try_string(*name)),
                            GUINT_TO_POINTER(columns.metrics->len));
    }
    return columns;
}

static void columns_clear(struct csv_columns *columns)
{
    for (enum setting_group i = 0; i < SETTING_GROUPS; i++)
        g_ptr_array_unref(columns->settings[i]);
    g_ptr_array_unref(columns->metrics);
    g_hash_table_unref(columns->places);
}

/* Appends a comma, and then the text as a CSV cell. */
static void add_text(GString *line, const char *text)
{
    g_autofree char *cell = text_for_csv(text ? text : "");
    g_string_append(g_string_append_c(line, ','), cell);
}

static void add_number(GString *line, double number)
{
    g_string_append_c(line, ',');
    if (isfinite(number))
        g_string_append_printf(line, "%.15g", number);
}

static void print_heading(const struct csv_columns *columns, FILE *out)
{
    g_autoptr(GString) line = g_string_new("name,case,workload,pool,design,status,reason");
    for (enum setting_group i = 0; i < SETTING_GROUPS; i++) {
        for (guint j = 0; text_list_at(columns->settings[i], j); j++) {
            g_autofree char *heading =
                g_strjoin(".", setting_groups[i], text_list_at(columns->settings[i], j), NULL);
            add_text(line, heading);
        }
    }
    add_text(line, "round");
    for (guint i = 0; i < columns->metrics->len; i++)
        add_text(line, text_list_at(columns->metrics, i));
    fprintf(out, "%s\n", line->str);
}

/* Returns the first cells of a line, which are the same for every round of the pool. */
static char *line_start(const struct csv_columns *columns, const struct result_case *owner,
                        const struct result_pool *result)
{
    GString *line = g_string_new(NULL);
    const char *texts[] = {result->name,
                           owner->name,
                           owner->id.workload,
                           result->label,
                           result->settings.design,
                           status_name(result->failure.status),
                           result->failure.reason};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(line, texts[i]);
    for (enum setting_group i = 0; i < SETTING_GROUPS; i++) {
        const struct facts *settings = settings_of(result, i);
        for (guint j = 0; text_list_at(columns->settings[i], j); j++) {
            const struct fact *value = facts_find(settings, text_list_at(columns->settings[i], j));
            if (value && (value->type == FACT_COUNT || value->type == FACT_NUMBER))
                add_number(line, value->number);
            else
                add_text(line, value ? value->text : NULL);
        }
    }
    return g_string_free(g_string_erase(line, 0, 1), FALSE);
}

static int by_round(const void *left, const void *right)
{
    const struct result_cell *a = left, *b = right;
    return (a->round > b->round) - (a->round < b->round);
}

/* Prints a line for each round. A pool with no rounds still gets one line, whose status says
 * why. */
static void print_pool(const struct csv_columns *columns, const char *start,
                       const struct result_pool *result, FILE *out)
{
    g_autoptr(GArray) sorted = g_array_copy(result->store->cells);
    g_array_sort(sorted, by_round);
    const struct result_cell *cells = (const void *)sorted->data;
    /* values[0] collects the metrics that were not asked for, and is never printed. */
    g_autofree double *values = g_new(double, columns->metrics->len + 1);
    guint next = 0;
    do {
        double round = sorted->len ? (double)cells[next].round : NAN;
        /* The --explain counters come from one extra trial, so every line of the pool repeats
         * them. */
        for (guint i = 1; i <= columns->metrics->len; i++)
            values[i] = facts_number(&result->explained.per_operation,
                                     text_list_at(columns->metrics, i - 1));
        for (; next < sorted->len && cells[next].round == round; next++) {
            void *place =
                g_hash_table_lookup(columns->places, GUINT_TO_POINTER(cells[next].metric));
            values[GPOINTER_TO_UINT(place)] = cells[next].value;
        }
        g_autoptr(GString) line = g_string_new(start);
        add_number(line, round);
        for (guint i = 1; i <= columns->metrics->len; i++)
            add_number(line, values[i]);
        fprintf(out, "%s\n", line->str);
    } while (next < sorted->len);
}

static bool write_trials(const struct export_request *request, FILE *out, GError **error)
{
    (void)error;
    struct csv_columns columns = columns_new(request);
    print_heading(&columns, out);
    for (guint i = 0; i < request->set->cases->len; i++) {
        const struct result_case *each = result_case_at(request->set, i);
        for (guint j = 0; j < each->results->len; j++) {
            const struct result_pool *result = result_pool_at(each, j);
            if (!export_includes(request, result))
                continue;
            if (result->aggregate)
                export_warn(request, "the line of %s is the %s of its repetitions, not a trial",
                            result->name, result->aggregate);
            g_autofree char *start = line_start(&columns, each, result);
            print_pool(&columns, start, result, out);
        }
    }
    columns_clear(&columns);
    return true;
}

const struct export_format export_csv = {"csv", export_row_metrics, write_trials};
