#include "results/print/compare.h"
#include "harness/cli/command.h"
#include "plots/data/source.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/text.h"
#include "results/file/reader.h"
#include "workloads/tasks/value.h"

#include <unistd.h>

static const struct format {
    const char *name;
    void (*print)(const struct answer *answer, FILE *out);
    bool shows_warnings;
} formats[] = {
    {"text", compare_print_text, true},   {"json", compare_print_json, false},
    {"md", compare_print_markdown, true}, {"csv", compare_print_csv, false},
    {"latex", compare_print_latex, true}, {"answer", compare_print_answer, true},
};

static const char details[] =
    "With one file, it shows each pool's median and quartiles, its ratio to the baseline with a\n"
    "99% interval, and a verdict: better, worse, equivalent (a tie) or inconclusive. It ends on a\n"
    "ranking and the scoreboard. With two files, it compares each row of NEW with the same row of "
    "OLD.\n"
    "A file may be the journal of an unfinished run, or any Google Benchmark JSON file.\n"
    "'poolbench list metrics' explains the metrics.\n";

struct request {
    char *baseline, *metric, *format_name, *fail_on, *margin_text;
    const struct format *format;
    double tolerance, margin;
    struct result_set *old, *set;
};

static const struct key fail_on_key = {
    "fail-on", KEY_PERCENT, offsetof(struct request, tolerance), NULL, 0, 100, NULL, NULL};
static const struct key margin_key = {
    "margin", KEY_PERCENT, offsetof(struct request, margin), NULL, 0, 0.5, NULL, NULL};

static const struct format *choose_format(const char *word, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i].name;
    int index = suggest_choice("format", word ? word : "text", names, error);
    return index < 0 ? NULL : &formats[index];
}

static const char *choose_baseline(const GPtrArray *sets, const char *word, GError **error)
{
    g_autofree const char **labels = source_labels(sets);
    int index = suggest_choice("baseline", word, labels, error);
    return index < 0 ? NULL : labels[index];
}

static struct analysis *analyse(const struct request *request, GError **error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    g_ptr_array_add(sets, request->set);
    const char *label = request->baseline;
    if (label && request->set->cases->len && !(label = choose_baseline(sets, label, error)))
        return NULL;
    if (request->old)
        g_ptr_array_add(sets, request->old);
    const char *metric = request->metric;
    if (metric && !(metric = source_choose_metric(sets, metric, error)))
        return NULL;
    if (metric && request->fail_on && metric_describe(metric).goal == METRIC_NEITHER) {
        g_set_error(error, INPUT_ERROR, 0,
                    "--fail-on cannot judge %s, which is neither better nor worse for being lower; "
                    "choose another metric",
                    metric);
        return NULL;
    }
    return request->old ? analysis_of_runs(request->old, request->set, metric)
                        : analysis_new(request->set, label, metric);
}

static void say_warnings(const struct answer *answer)
{
    for (guint i = 0; i < answer->differences->len; i++)
        command_say("the runs differ in %s", text_list_at(answer->differences, i));
    if (answer->analysis->old)
        command_say("%s", COMPARE_DRIFT);
    for (guint i = 0; i < answer->warnings->len; i++)
        command_say("warning: %s", text_list_at(answer->warnings, i));
}

/* Repeats the --fail-on verdict on standard error. Standard output may have gone to a file, and a
 * failed CI job's log should say why the job failed. */
static void say_gate(const struct gate *gate)
{
    command_say("%s", gate->summary);
    for (guint i = 0; i < gate->reasons->len; i++)
        command_say("%s", text_list_at(gate->reasons, i));
}

static bool read_request(struct request *request, int argc, char **argv, GError **error)
{
    const GOptionEntry options[] = {
        {"baseline", 0, 0, G_OPTION_ARG_STRING, &request->baseline,
         "The pool to compare against (default: each case's first)", "LABEL"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &request->metric,
         "What to compare (default: each case's headline metric)", "NAME"},
        {"margin", 0, 0, G_OPTION_ARG_STRING, &request->margin_text,
         "A difference too small to matter (default: the run's, or 5%)", "5%"},
        {"fail-on", 0, 0, G_OPTION_ARG_STRING, &request->fail_on,
         "Exit 1 if a whole interval is worse than this, or a candidate cannot be judged", "5%"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &request->format_name,
         "text (the default), answer (the scoreboard alone), json, md, csv or latex", "FORMAT"},
        {0},
    };
    if (!command_parse(&command_compare, options, details, &argc, &argv, error))
        return false;
    int files = argc - 1;
    if (files != 1 && files != 2)
        return input_error(error, "compare takes one result file or two, as in 'poolbench compare "
                                  "quick.json'; 'poolbench run' writes one");
    if (files == 2 && request->baseline)
        return input_error(error, "with two files the first is the baseline; leave out --baseline, "
                                  "or give one file");
    if ((request->fail_on && !value_parse(&fail_on_key, request->fail_on, request, error)) ||
        (request->margin_text && !value_parse(&margin_key, request->margin_text, request, error))) {
        g_prefix_error(error, "--");
        return false;
    }
    return (request->format = choose_format(request->format_name, error)) &&
           (files == 1 || (request->old = result_set_load(argv[argc - 2], error))) &&
           (request->set = result_set_load(argv[argc - 1], error));
}

static enum exit_status compare(const struct request *request, GError **error)
{
    if (request->margin_text)
        facts_put_number(&request->set->run->options, "margin", request->margin);
    struct analysis *analysis = analyse(request, error);
    if (!analysis)
        return EXIT_USAGE;
    struct answer *answer = answer_new(analysis);
    if (request->fail_on)
        answer->gate = gate_new(analysis, request->tolerance);
    bool failed = answer->gate && !answer->gate->passed;
    if (failed && !(request->format->shows_warnings && isatty(STDOUT_FILENO)))
        say_gate(answer->gate);
    request->format->print(answer, stdout);
    if (!request->format->shows_warnings)
        say_warnings(answer);
    answer_free(answer);
    return failed ? EXIT_FAILED : EXIT_DONE;
}

static enum exit_status compare_main(int argc, char **argv, GError **error)
{
    struct request request = {0};
    enum exit_status status =
        read_request(&request, argc, argv, error) ? compare(&request, error) : EXIT_USAGE;
    result_set_free(request.old);
    result_set_free(request.set);
    g_free(request.baseline);
    g_free(request.metric);
    g_free(request.format_name);
    g_free(request.fail_on);
    g_free(request.margin_text);
    return status;
}

const struct command command_compare = {
    .name = "compare",
    .arguments = "FILE | OLD NEW",
    .summary = "Compare the pools in a result file, or two runs",
    .main = compare_main,
};
