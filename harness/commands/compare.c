#include "results/compare.h"
#include "harness/command.h"
#include "results/error.h"
#include "results/text.h"

static const struct format {
    const char *name;
    void (*print)(const struct comparison *comparison, FILE *out);
    bool shows_warnings;
} formats[] = {
    {"text", compare_print_text, true},   {"json", compare_print_json, false},
    {"md", compare_print_markdown, true}, {"csv", compare_print_csv, false},
    {"latex", compare_print_latex, true},
};

static const char details[] =
    "For each case, it shows each pool's median and quartiles over the rounds, and its ratio to\n"
    "the baseline: the median of the ratios within each round. FILE may be the journal of an\n"
    "unfinished run. 'poolbench list metrics' explains the metrics.\n";

static const struct format *choose_format(const char *word, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i].name;
    int index = command_choose("format", word ? word : "text", names, error);
    return index < 0 ? NULL : &formats[index];
}

static GPtrArray *all_series(const struct result_set *set)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < set->cases->len; i++)
        g_ptr_array_extend(all, ((struct result_case *)set->cases->pdata[i])->series, NULL, NULL);
    return all;
}

/* An exact match comes first, since two labels may differ only in letter case. */
static const char *choose_baseline(const GPtrArray *all, const char *word, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const struct result_series *series = all->pdata[i];
        if (g_hash_table_add(seen, series->pool))
            g_ptr_array_add(labels, series->pool);
    }
    if (g_hash_table_contains(seen, word))
        return word;
    g_ptr_array_add(labels, NULL);
    int index = command_choose("baseline", word, (const char *const *)labels->pdata, error);
    return index < 0 ? NULL : labels->pdata[index];
}

static bool is_measured(const GPtrArray *all, const char *metric)
{
    for (guint i = 0; i < all->len; i++)
        if (result_series_summary(all->pdata[i], metric).count)
            return true;
    return false;
}

static const char *choose_metric(const GPtrArray *all, const char *word, GError **error)
{
    if (is_measured(all, word))
        return word;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct metric *metric = metrics; metric->name; metric++)
        g_ptr_array_add(names, (char *)metric->name);
    g_ptr_array_add(names, NULL);
    int index = command_choose("metric", word, (const char *const *)names->pdata, error);
    if (index < 0)
        return NULL;
    if (is_measured(all, metrics[index].name))
        return metrics[index].name;
    g_set_error(error, INPUT_ERROR, 0,
                "no trial in this file measured %s; choose another metric, or leave out --metric",
                metrics[index].name);
    return NULL;
}

static bool print_set(const struct result_set *set, const char *baseline, const char *metric,
                      const struct format *format, GError **error)
{
    g_autoptr(GPtrArray) all = all_series(set);
    const char *label = baseline && all->len ? choose_baseline(all, baseline, error) : baseline;
    if (baseline && !label)
        return false;
    const char *key = metric ? choose_metric(all, metric, error) : NULL;
    if (metric && !key)
        return false;
    struct comparison *comparison = comparison_new(set, label, key);
    format->print(comparison, stdout);
    for (guint i = 0; !format->shows_warnings && i < comparison->warnings->len; i++) {
        g_autofree char *warning = text_for_terminal(comparison->warnings->pdata[i]);
        fprintf(stderr, "poolbench: warning: %s\n", warning);
    }
    comparison_free(comparison);
    return true;
}

static bool compare(int argc, char **argv, GError **error)
{
    g_autofree char *baseline = NULL;
    g_autofree char *metric = NULL;
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {
        {"baseline", 0, 0, G_OPTION_ARG_STRING, &baseline,
         "The pool to compare against (default: each case's first)", "LABEL"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &metric,
         "What to compare (default: each case's headline metric)", "NAME"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
         "text (the default), json, md, csv or latex", "FORMAT"},
        {0},
    };
    if (!command_parse(&command_compare, options, details, &argc, &argv, error))
        return false;
    /* GLib leaves "--" in place when a name after it starts with a dash. */
    int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
    if (argc - first != 1)
        return input_error(error, "compare takes one result file, as in 'poolbench compare "
                                  "quick.json'; 'poolbench run' writes one");
    const struct format *format = choose_format(format_name, error);
    struct result_set *set = format ? result_set_load(argv[first], error) : NULL;
    bool ok = set && print_set(set, baseline, metric, format, error);
    result_set_free(set);
    return ok;
}

static enum exit_status compare_main(int argc, char **argv, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (compare(argc, argv, &cause))
        return EXIT_DONE;
    /* The message may quote labels from the file. */
    g_autofree char *message = text_for_terminal(cause->message);
    g_set_error_literal(error, INPUT_ERROR, 0, message);
    return EXIT_USAGE;
}

const struct command command_compare = {
    .name = "compare",
    .arguments = "FILE",
    .summary = "Compare the pools in a result file",
    .main = compare_main,
};
