#include "workloads/traces/trace_file.h"

#include "results/base/error.h"
#include "results/base/text.h"
#include "workloads/traces/format.h"

/* The first format that recognizes a file reads it. */
#define FORMATS(FORMAT)       \
    FORMAT(format_jmeter_xml) \
    FORMAT(format_k6_json)    \
    FORMAT(format_w3c)        \
    FORMAT(format_gatling)    \
    FORMAT(format_jmeter_csv) \
    FORMAT(format_k6_csv)     \
    FORMAT(format_hey)        \
    FORMAT(format_csv)        \
    FORMAT(format_jmeter_headerless)

#define DECLARE(name) extern const struct trace_format name;
#define ADDRESS(name) &(name),
FORMATS(DECLARE)
static const struct trace_format *const formats[] = {FORMATS(ADDRESS)};

static bool refuse_unknown(const struct input *input, GError **error)
{
    if (input->binary)
        return input_error(error, "not UTF-8 text, but perhaps UTF-16, a workbook, an archive or "
                                  "Gatling's binary log; save it as CSV in UTF-8");
    g_autofree char *advice = access_log_suggest(input);
    if (advice)
        return input_error(error, "an access log does not say what its numbers mean; %s", advice);
    return input_error(error, "no header found; name the columns in a line such as "
                              "arrival_ms,work_ms,sleep_ms. For a log, add log=nginx, apache, "
                              "tomcat, haproxy, envoy, traefik, caddy or alb, or a pattern=");
}

static bool read_input(struct input *input, const struct trace_source *source,
                       struct trace_builder *builder, const char **format, GError **error)
{
    if (source->log || source->pattern)
        return access_log_read(input, source->log, source->pattern, builder, format, error);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const struct trace_format *each = formats[i];
        *format = each->name;
        if (each->signature) {
            if (input_head_matches(input, each->signature))
                return each->read(input, builder, error);
            continue;
        }
        struct table *table = table_open(input, each->score_header, each->headerless, error);
        if (table) {
            bool read = each->read_table(table, builder, error);
            table_close(table);
            return read;
        }
        if (*error)
            return false;
    }
    return refuse_unknown(input, error);
}

struct trace_file *trace_file_read(const struct trace_source *source, GError **error)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(struct trace_task));
    g_autoptr(GString) understood = g_string_new(NULL);
    struct trace_builder builder = {.tasks = tasks, .understood = understood};
    const char *format;
    g_autoptr(GError) cause = NULL;
    struct input *input = input_open(source->path, &cause);
    /* Every format but the user's own CSV records requests, whose durations must be plausible. */
    bool read =
        input && read_input(input, source, &builder, &format, &cause) &&
        (g_str_equal(format, format_csv.name) || trace_builder_check_requests(&builder, &cause));
    g_clear_pointer(&input, input_close);
    if (!read) {
        g_autofree char *message = g_strdup_printf("%s: %s", source->path, cause->message);
        g_autofree char *escaped = text_for_terminal(message);
        g_set_error_literal(error, INPUT_ERROR, 0, escaped);
        return NULL;
    }
    trace_builder_finish(&builder);
    struct trace_file trace = {.format = format, .understood = text_for_terminal(understood->str)};
    trace.tasks = g_array_steal(tasks, &trace.count);
    return g_memdup2(&trace, sizeof trace);
}

void trace_file_free(struct trace_file *trace)
{
    if (!trace)
        return;
    g_free(trace->tasks);
    g_free(trace->understood);
    g_free(trace);
}
