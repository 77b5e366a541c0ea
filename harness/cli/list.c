#include "harness/cli/command.h"
#include "harness/plan/suite.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/wrap.h"
#include "results/model/metrics.h"
#include "workloads/kinds/registry.h"
#include "workloads/tasks/value.h"

#include <stdio.h>
#include <string.h>

enum { TERM_WIDTH = 26 };

/* Prints a term, and beside it a text that wraps between words. */
static void print_entry(int indent, const char *term, const char *text)
{
    int column = printf("%*s%s", indent, "", term);
    if (column >= TERM_WIDTH) {
        putchar('\n');
        column = 0;
    }
    wrap_print(text, column, TERM_WIDTH + 1, 0, stdout);
}

static void print_keys(int indent, const struct key *table)
{
    for (const struct key *key = table; key && key->name; key++) {
        g_autofree char *syntax = key_syntax(key);
        g_autofree char *term = g_strconcat(key->name, "=", syntax, NULL);
        g_autofree char *text = key->fallback
                                    ? g_strdup_printf("%s (default %s)", key->help, key->fallback)
                                    : g_strdup(key->help);
        print_entry(indent, term, text);
    }
}

static void print_source(const char *name, const struct pool_source *source)
{
    print_entry(2, name, source->design.summary);
    g_autoptr(GString) text = g_string_new("Keys:");
    const struct key *tables[] = {pool_option_keys, pool_keys};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct key *key = tables[i]; key->name; key++)
            if (source_has_key(source, key->name))
                g_string_append_printf(text, " %s", key->name);
    if (source->design.defaults)
        g_string_append_printf(text, ". Defaults: %s", source->design.defaults);
    if (source->absent || source->broken)
        g_string_printf(text, "Unavailable: %s", source->absent ? source->absent : source->broken);
    print_entry(2, "", text->str);
    if (source->library)
        print_entry(2, "", source->library);
    print_keys(4, catalog_own_keys(source));
}

static void list_pools(void)
{
    puts("Pools (--pool NAME[:key=value,...])");
    for (const char *const *name = catalog_names(); *name; name++)
        print_source(*name, catalog_find(*name, NULL));
    print_entry(2, "PATH.so", "Your own pool, as a plug-in; 'poolbench list PATH.so' describes it");
    puts("\nPool keys");
    print_keys(2, pool_option_keys);
    print_keys(2, pool_keys);
}

static enum exit_status list_plugin(const char *path, GError **error)
{
    const struct pool_source *source = catalog_find(path, NULL);
    if (source->broken) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", path, source->broken);
        return EXIT_USAGE;
    }
    print_source(source->design.name, source);
    return EXIT_DONE;
}

static void list_workloads(void)
{
    puts("Workloads (--workload NAME[:key=value,...])");
    for (size_t i = 0; workloads[i]; i++) {
        const struct workload *workload = workloads[i];
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "%s. real_time is the %s", workload->summary, workload->operation);
        if (workload->traits.headline)
            g_string_append_printf(text, "; compared by %s", workload->traits.headline);
        if (workload->pool_defaults)
            g_string_append_printf(text, ". Pools default to %s", workload->pool_defaults);
        print_entry(2, workload->name, text->str);
        print_keys(4, workload->keys);
    }
    puts("\nKeys of every workload");
    print_keys(2, workload_common_keys);
    puts("\nDistributions");
    for (const struct distribution_form *form = distribution_forms; form->syntax; form++)
        print_entry(2, form->syntax, form->help);
}

static void list_suites(void)
{
    puts("Suites (poolbench run NAME)");
    for (const struct shipped_suite *shipped = shipped_suites; shipped->name; shipped++)
        print_entry(2, shipped->name, shipped->description);
}

static void list_metrics(void)
{
    puts("Metrics (poolbench compare --metric NAME)");
    for (const struct metric *metric = metrics; metric->name; metric++)
        print_entry(2, metric->name, metric->help);
    print_entry(2, metric_class_tasks.name, metric_class_tasks.help);
    print_entry(2, metric_class_latency.name, metric_class_latency.help);
}

static enum exit_status list_main(int argc, char **argv, GError **error)
{
    static const char *const topics[] = {"pools", "workloads", "suites", "metrics", NULL};
    static void (*const printers[])(void) = {list_pools, list_workloads, list_suites, list_metrics};
    if (!command_parse(&command_list, (const GOptionEntry[]){{0}}, NULL, &argc, &argv, error))
        return EXIT_USAGE;
    if (argc > 2) {
        g_set_error(error, INPUT_ERROR, 0, "list takes one topic, or none for all of them");
        return EXIT_USAGE;
    }
    if (argc == 2 && catalog_is_plugin_path(argv[1]))
        return list_plugin(argv[1], error);
    if (argc == 2) {
        int topic = suggest_choice("topic", argv[1], topics, error);
        if (topic < 0)
            return EXIT_USAGE;
        printers[topic]();
        return EXIT_DONE;
    }
    for (size_t i = 0; topics[i]; i++) {
        if (i > 0)
            putchar('\n');
        printers[i]();
    }
    return EXIT_DONE;
}

const struct command command_list = {
    .name = "list",
    .arguments = "[pools|workloads|suites|metrics|PATH.so]",
    .summary = "Explain every pool, workload, key, suite and metric",
    .main = list_main,
};
