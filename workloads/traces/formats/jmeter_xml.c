/* Reads JMeter's results in XML form. A sample's sub-results are nested in its element. */
#include "results/base/error.h"
#include "workloads/traces/format.h"
#include "workloads/traces/formats/jmeter_samples.h"

#include <string.h>

struct jmeter_xml {
    struct trace_builder *builder;
    struct jmeter *jmeter;
    /* A stack of guint: the task index of each sample whose XML element is still open. */
    GArray *open;
};

static bool is_sample(const char *element)
{
    return strcmp(element, "httpSample") == 0 || strcmp(element, "sample") == 0;
}

static void on_start(GMarkupParseContext *parser, const char *element, const char **names,
                     const char **values, void *data, GError **error)
{
    struct jmeter_xml *xml = data;
    if (!is_sample(element))
        return;
    const char *fields[JMETER_FIELDS];
    for (int field = 0; field < JMETER_FIELDS; field++) {
        size_t i = 0;
        while (names[i] && strcmp(names[i], jmeter_names[field].attribute) != 0)
            i++;
        fields[field] = names[i] ? values[i] : "";
    }
    /* Use a placeholder, because jmeter_add checks only whether the sample has a URL. */
    fields[JMETER_URL] = strcmp(element, "httpSample") == 0 ? "http" : "";
    guint task = xml->builder->tasks->len;
    int line;
    g_markup_parse_context_get_position(parser, &line, NULL);
    if (!jmeter_add(xml->jmeter, fields, (size_t)line, error)) {
        input_fail_at((size_t)line, error);
        return;
    }
    if (xml->open->len > 0)
        jmeter_nest(xml->jmeter, g_array_index(xml->open, guint, xml->open->len - 1), task);
    g_array_append_val(xml->open, task);
}

static void on_end(GMarkupParseContext *parser, const char *element, void *data, GError **error)
{
    (void)parser;
    (void)error;
    struct jmeter_xml *xml = data;
    if (is_sample(element))
        g_array_set_size(xml->open, xml->open->len - 1);
}

static bool read_xml(struct input *input, struct trace_builder *builder, GError **error)
{
    static const GMarkupParser events = {.start_element = on_start, .end_element = on_end};
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(JMeter) jmeter = jmeter_new(builder);
    struct jmeter_xml xml = {builder, jmeter, open};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&events, 0, &xml, NULL);
    g_autoptr(GError) cause = NULL;
    size_t size;
    for (const char *bytes; (bytes = input_next_chunk(input, &size, error));)
        if (!g_markup_parse_context_parse(parser, bytes, (gssize)size, &cause))
            return input_error(error, "%s%s", cause->message,
                               cause->domain == G_MARKUP_ERROR
                                   ? "; correct the XML, or save the results without response data"
                                   : "");
    if (*error || !jmeter_finish(jmeter, error))
        return false;
    /* An unclosed document is not an error, because JMeter closes it only when the test ends. */
    if (!g_markup_parse_context_end_parse(parser, NULL))
        g_string_append(builder->understood, "; the document is cut short");
    return true;
}

const struct trace_format format_jmeter_xml = {
    "jmeter-xml", .signature = "^\\s*(<\\?xml.*?>\\s*)*<testResults\\b", .read = read_xml};
