#include "results/print/exports/export.h"
#include "harness/cli/command.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/text.h"
#include "results/file/reader.h"

static const struct export_format *const formats[] = {
    &export_csv, &export_hgrm, &export_hlog, &export_bencher, &export_github, &export_perfetto,
};

static const char details[] =
    "Formats:\n"
    "  csv       A line for each trial, with its settings and every metric\n"
    "  hgrm      HdrHistogram's table of percentiles, for each histogram\n"
    "  hlog      HdrHistogram's log, which its libraries read\n"
    "  bencher   Each pool's median on each case, in Bencher Metric Format\n"
    "  github    The same for github-action-benchmark's customSmallerIsBetter\n"
    "  perfetto  Each thread's tasks, from a run with --timeline, for ui.perfetto.dev\n\n"
    "It writes to standard output. For ratios and verdicts, see 'poolbench compare --format'.\n";

struct options {
    char *format, *name, *metric;
};

static const struct export_format *choose_format(const char *word, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i]->name;
    int index = suggest_choice("format", word ? word : "csv", names, error);
    return index < 0 ? NULL : formats[index];
}

static bool choose_pools(struct export_request *request, const char *word, GError **error)
{
    GPtrArray *all = request->results;
    result_set_list_pools(request->set, all);
    if (!all->len)
        return input_error(error, "%s holds no trial; finish its run with 'poolbench run --resume'",
                           request->set->path);
    if (!word)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        g_ptr_array_add(names, ((struct result_pool *)all->pdata[i])->name);
    g_ptr_array_add(names, NULL);
    int index = suggest_choice("name", word, (const char *const *)names->pdata, error);
    if (index < 0)
        return false;
    all->pdata[0] = all->pdata[index];
    g_ptr_array_set_size(all, 1);
    return true;
}

static bool choose_metric(struct export_request *request, const struct export_format *format,
                          const char *word, GError **error)
{
    if (!word)
        return true;
    g_autoptr(GPtrArray) names = format->metrics(request->results);
    if (!text_list_at(names, 0))
        return input_error(error, "nothing here has a metric for --format %s; leave out --metric",
                           format->name);
    int index = suggest_choice("metric", word, (const char *const *)names->pdata, error);
    request->metric = index < 0 ? NULL : text_list_at(names, index);
    return index >= 0;
}

static bool export_file(const char *path, const struct options *options, GError **error)
{
    const struct export_format *format = choose_format(options->format, error);
    struct result_set *set = format ? result_set_load(path, error) : NULL;
    if (!set)
        return false;
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct export_request request = {.set = set, .results = pools, .warnings = warnings};
    if (!result_set_complete(set))
        export_warn(&request, "the run is unfinished, so some trials are missing");
    bool written = choose_pools(&request, options->name, error) &&
                   choose_metric(&request, format, options->metric, error) &&
                   format->write(&request, stdout, error);
    for (guint i = 0; i < warnings->len; i++)
        command_say("warning: %s", text_list_at(warnings, i));
    result_set_free(set);
    return written;
}

static enum exit_status export_main(int argc, char **argv, GError **error)
{
    struct options options = {0};
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &options.format,
         "csv (the default), hgrm, hlog, bencher, github or perfetto", "FORMAT"},
        {"name", 0, 0, G_OPTION_ARG_STRING, &options.name, "Only this pool on this case",
         "CASE/LABEL"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &options.metric,
         "Only this metric, or this histogram", "NAME"},
        {0},
    };
    bool done = command_parse(&command_export, entries, details, &argc, &argv, error);
    if (done && argc != 2)
        done = input_error(error, "export takes one result file, as in 'poolbench export "
                                  "quick.json --format csv'; 'poolbench run' writes one");
    done = done && export_file(argv[1], &options, error);
    g_free(options.format);
    g_free(options.name);
    g_free(options.metric);
    return done ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_export = {
    .name = "export",
    .arguments = "FILE",
    .summary = "Write a result file's trials, histograms, medians or events for other tools",
    .main = export_main,
};
