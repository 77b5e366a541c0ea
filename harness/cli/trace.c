/* The `trace` command shows how a file is understood, and what traffic it holds. */
#include "workloads/kinds/trace.h"

#include "harness/cli/command.h"
#include "harness/plan/spec.h"
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/suggest.h"
#include "results/base/units.h"
#include "results/base/wrap.h"
#include "results/model/histogram.h"
#include "workloads/tasks/value.h"

#include <string.h>

enum { LABEL_COLUMNS = 14 };

static const char details[] =
    "FILE is a CSV of arrival, work and sleep, the results of JMeter, k6 or Gatling, or a log.\n"
    "It may be gzipped, and - is standard input. The keys are those of the trace workload:\n"
    "  log=nginx|apache|tomcat|tomcat9|haproxy|envoy|traefik|caddy|alb   an access log\n"
    "  pattern=REGEX                any other log, by named groups such as start and sleep_ms\n"
    "  from=10min to=1h busiest=5m  only that part\n"
    "  skip=5min..6min              all but that part; join several parts with +\n"
    "  speed=2 stretch=2            tasks arrive twice as fast, or last twice as long\n";

/* Describes the traffic as it would be replayed, with speed and stretch applied. */
struct summary {
    size_t tasks, peak_rate, peak_concurrency;
    double span_ns, mean_ns, p50_ns, p99_ns, longest_ns;
    struct {
        int64_t from_ns, to_ns; /* These are times in the file, as the from and to keys expect. */
        double rate, concurrency;
    } busiest;
};

static double length_of(const struct trace_task *task, const struct workload_params *params)
{
    const struct trace *trace = workload_own(params);
    return (double)(task->work_ns + task->sleep_ns) * trace->stretch + params->work.mean_ns +
           params->sleep.mean_ns;
}

static void study_durations(struct trace_part part, const struct workload_params *params,
                            struct summary *summary)
{
    struct histogram *lengths = histogram_new();
    double sum_ns = 0;
    for (size_t i = 0; i < part.count; i++) {
        double ns = length_of(&part.tasks[i], params);
        sum_ns += ns;
        summary->longest_ns = MAX(summary->longest_ns, ns);
        histogram_record(lengths, (int64_t)MIN(ns, 1e18));
    }
    summary->mean_ns = sum_ns / (double)part.count;
    summary->p50_ns = MIN((double)histogram_percentile(lengths, 50), summary->longest_ns);
    summary->p99_ns = MIN((double)histogram_percentile(lengths, 99), summary->longest_ns);
    histogram_free(lengths);
}

static void study_busiest(struct trace_part part, const struct workload_params *params,
                          const GArray *skips, struct summary *summary)
{
    const struct trace *trace = workload_own(params);
    int64_t span_s = trace_span_ns(part) / 1000000000;
    int64_t length_s = span_s >= 1800 ? 300 : span_s >= 300 ? 60 : span_s >= 60 ? 10 : 1;
    int64_t length_ns = length_s * 1000000000;
    struct trace_part busiest = trace_busiest(part, length_ns);
    summary->busiest.from_ns = skips_logged_ns(skips, busiest.tasks[0].arrival_ns);
    summary->busiest.to_ns = skips_logged_ns(skips, busiest.tasks[0].arrival_ns + length_ns);
    double replay_s = (double)length_s / trace->speed;
    summary->busiest.rate = (double)busiest.count / replay_s;
    for (size_t i = 0; i < busiest.count; i++)
        summary->busiest.concurrency += length_of(&busiest.tasks[i], params) / 1e9 / replay_s;
}

static struct summary study(struct trace_part part, const struct workload_params *params,
                            const GArray *skips)
{
    const struct trace *trace = workload_own(params);
    /* The arrivals have not been divided by the speed. Multiplying the one-second window and the
     * tasks' lengths by the speed has the same effect. */
    double added_ns = length_of(&(struct trace_task){0}, params);
    struct summary summary = {
        .tasks = part.count,
        .span_ns = (double)trace_span_ns(part) / trace->speed,
        .peak_rate = peak_arrivals(part, llrint(1e9 * trace->speed)),
        .peak_concurrency =
            peak_concurrency(part, trace->stretch * trace->speed, added_ns * trace->speed),
    };
    study_durations(part, params, &summary);
    study_busiest(part, params, skips, &summary);
    return summary;
}

G_GNUC_PRINTF(2, 3) static void print_row(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    wrap_print(text, printf("%s:", label), LABEL_COLUMNS, 0, stdout);
}

static void print_text(const struct trace_file *file, const struct summary *summary)
{
    g_autofree char *span = units_duration(summary->span_ns);
    g_autofree char *mean = units_duration(summary->mean_ns);
    g_autofree char *p50 = units_duration(summary->p50_ns), *p99 = units_duration(summary->p99_ns);
    g_autofree char *longest = units_duration(summary->longest_ns);
    double rate = (double)summary->tasks / summary->span_ns * 1e9;
    g_autofree char *mean_rate = units_count(rate);
    g_autofree char *mean_busy = units_count(rate * summary->mean_ns / 1e9);
    g_autofree char *busiest_rate = units_count(summary->busiest.rate);
    g_autofree char *busiest_busy = units_count(summary->busiest.concurrency);
    print_row("Format", "%s", file->format);
    print_row("Read as", "%s", file->understood);
    print_row("Tasks", "%zu, arriving over %s", summary->tasks, span);
    print_row("Rate", "%s a second on average, %zu in the fullest second", mean_rate,
              summary->peak_rate);
    print_row("Duration", "mean %s, median %s, p99 %s, longest %s", mean, p50, p99, longest);
    print_row("Concurrency", "%s on average, %zu at most, if no task waits for a thread", mean_busy,
              summary->peak_concurrency);
    int64_t from_ms = summary->busiest.from_ns / 1000000, to_ms = summary->busiest.to_ns / 1000000;
    print_row("Busiest", "from=%.3fs,to=%.3fs: %s a second, concurrency %s on average",
              (double)from_ms / 1e3, (double)to_ms / 1e3, busiest_rate, busiest_busy);
}

static void print_json(const struct trace_file *file, const struct summary *summary)
{
    g_autoptr(json_object) answer = json_object_new_object();
    field_put_text(answer, "format", file->format);
    field_put_text(answer, "understood", file->understood);
    field_put_count(answer, "tasks", (int64_t)summary->tasks);
    field_put_number(answer, "span_ns", summary->span_ns);
    field_put_number(answer, "mean_ns", summary->mean_ns);
    field_put_number(answer, "p50_ns", summary->p50_ns);
    field_put_number(answer, "p99_ns", summary->p99_ns);
    field_put_number(answer, "max_ns", summary->longest_ns);
    field_put_count(answer, "peak_rate", (int64_t)summary->peak_rate);
    field_put_count(answer, "peak_concurrency", (int64_t)summary->peak_concurrency);
    json_object *busiest = field_put_object(answer, "busiest");
    field_put_count(busiest, "from_ns", summary->busiest.from_ns);
    field_put_count(busiest, "to_ns", summary->busiest.to_ns);
    field_put_number(busiest, "rate", summary->busiest.rate);
    field_put_number(busiest, "concurrency", summary->busiest.concurrency);
    puts(json_object_to_json_string_ext(answer,
                                        JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE));
}

static bool assign(const struct assignment *given, struct workload_params *params, GError **error)
{
    const struct key *key = workload_key(&workload_trace, given->key);
    if (key)
        return value_parse(key, given->value, params, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (key = workload_trace.keys; key->name; key++)
        g_strv_builder_add(builder, key->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    suggest_choice("key", given->key, (const char *const *)names, error);
    return false;
}

/* Operands are parsed like the keys of a workload spec. The exception is pattern=, which takes its
 * whole operand, so that commas and quotes in a pattern need no escaping. */
static bool read_operands(int argc, char **argv, struct workload_params *params, GError **error)
{
    if (argc < 2)
        return input_error(error, "no file; write poolbench trace FILE, or - for standard input");
    g_autoptr(GArray) assignments = assignments_new();
    assignments_add(assignments, "file", argv[1]);
    for (int i = 2; i < argc; i++) {
        if (!strchr(argv[i], '='))
            return input_error(error,
                               "'%.60s' is not KEY=VALUE; to read several files as one, "
                               "pipe them into poolbench trace -",
                               argv[i]);
        if (g_str_has_prefix(argv[i], "pattern="))
            assignments_add(assignments, "pattern", argv[i] + strlen("pattern="));
        else if (!assignments_parse(assignments, argv[i], error))
            return false;
    }
    for (guint i = 0; i < assignments->len; i++)
        if (!assign(assignment_at(assignments, i), params, error))
            return false;
    return true;
}

static enum exit_status trace_main(int argc, char **argv, GError **error)
{
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "text (the default) or json", "FORMAT"},
        {0},
    };
    bool as_json;
    struct workload_params params = workload_default_params(&workload_trace);
    if (!command_parse(&command_trace, options, details, &argc, &argv, error) ||
        !read_operands(argc, argv, &params, error) ||
        !command_read_format(format_name, &as_json, error))
        return EXIT_USAGE;
    const struct trace *trace = workload_own(&params);
    g_autoptr(GArray) skips = skips_parse(trace->window.skip, error);
    g_autoptr(TraceFile) file = skips ? trace_file_read(&trace->source, error) : NULL;
    if (!file)
        return EXIT_USAGE;
    struct trace_part part = {file->tasks, file->count};
    if (!skips_remove(skips, &part, file->tasks, error) ||
        !trace_select(&part, &trace->window, skips, error))
        return EXIT_USAGE;
    struct summary summary = study(part, &params, skips);
    (as_json ? print_json : print_text)(file, &summary);
    return EXIT_DONE;
}

const struct command command_trace = {
    .name = "trace",
    .arguments = "FILE [KEY=VALUE]...",
    .summary = "Show how recorded traffic is understood, and what it holds",
    .main = trace_main,
};
