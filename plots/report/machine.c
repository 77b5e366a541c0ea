/* Writes the report's table of the machine and the build that produced each file. */
#include "plots/report/parts.h"
#include "results/explain/run_conditions.h"

#include <stddef.h>

/* A line of the table of machines. */
struct machine_line {
    const char *title;
    size_t group; /* The offset, in struct run_context, of the struct facts that holds `key`. */
    const char *key;
};
#define IN(group) offsetof(struct run_context, group)

/* Returns the line's value as text, or "" if the file does not record the value. */
static char *format_fact(const struct result_set *set, const struct machine_line *line)
{
    const struct fact *fact = facts_find(G_STRUCT_MEMBER_P(set->run, line->group), line->key);
    if (fact && (fact->type == FACT_COUNT || fact->type == FACT_NUMBER))
        return g_strdup_printf("%.4g", fact->number);
    return g_strdup(fact && fact->type == FACT_TEXT ? fact->text : "");
}

static void add_fact(struct page *page, const GPtrArray *sets, const struct machine_line *line)
{
    bool known = false;
    for (guint file = 0; file < sets->len; file++) {
        g_autofree char *fact = format_fact(result_set_at(sets, file), line);
        known |= *fact != '\0';
    }
    if (known)
        page_add_row(page, line->title);
    for (guint file = 0; file < sets->len && known; file++)
        page_add_cell(page, format_fact(result_set_at(sets, file), line));
}

void report_add_machine(struct report *report)
{
    static const struct machine_line lines[] = {
        {"Date", IN(host), "date"},
        {"Processor", IN(machine), "cpu_model"},
        {"Architecture", IN(machine), "architecture"},
        {"Allowed CPUs", IN(machine), "cpus"},
        {"Cores", IN(machine), "cores"},
        {"Packages", IN(machine), "packages"},
        {"NUMA nodes", IN(machine), "numa_nodes"},
        {"Kernel", IN(machine), "kernel"},
        {"Governor", IN(fitness), "governor"},
        {"Turbo", IN(fitness), "turbo"},
        {"CPU quota", IN(fitness), "cpu_quota"},
        {"Least core-to-core latency, ns", IN(fitness), "core_latency_min_ns"},
        {"Greatest core-to-core latency, ns", IN(fitness), "core_latency_max_ns"},
        {"poolbench", IN(run), "version"},
        {"Build", IN(build), "type"},
        {"Compiler", IN(build), "compiler"},
        {"Flags", IN(build), "flags"},
        {"Sanitizers", IN(build), "sanitizers"},
        {"Steps in 1 us of work", IN(calibration), "work_steps_per_us"},
        {"Seed", IN(run), "seed"},
    };
    GString *html = report->html;
    const GPtrArray *sets = report->source->sets;
    html_add(html, "<section id=machine>\n<h2>Machine</h2>\n");
    struct page *page = page_new();
    page_add_table(page, "", "n", (const char *[]){"File", NULL});
    for (guint file = 0; file < sets->len; file++)
        page_add_cell(
            page, g_strdup(source_label(report->source, file, result_set_at(sets, file)->path)));
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        add_fact(page, sets, &lines[i]);
    html_add_page(html, page);
    for (guint file = 1; file < sets->len; file++) {
        g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) biases = g_ptr_array_new_with_free_func(g_free);
        conditions_compare(result_set_at(sets, 0), result_set_at(sets, file), differences, biases);
        html_add(html, "<h3>From [1] to [%u]</h3>\n", file + 1);
        html_add_list(html, differences);
        if (differences->len == 0)
            html_add(html,
                     "<p>The files record no difference of machine, build or calibration.</p>\n");
    }
    html_add(html, "</section>\n");
}
