/* What a reader needs to judge the results, and to repeat them. */
#include "plots/report/parts.h"
#include "results/explain/conditions.h"
#include "results/explain/notes.h"

#include <stddef.h>

/* A sentence for each pool that failed on a case or, if `failed` is false, could not run it. */
static GPtrArray *absences(const struct source *source, bool failed)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < source->cases->len; i++) {
        g_autoptr(GArray) pools = source_shown_pools(source, source->cases->pdata[i]);
        for (guint j = 0; j < pools->len; j++) {
            const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, j);
            g_autofree char *label = source_label(source->sets, shown->file, shown->pool->label);
            const struct result_pool *result = shown->pool->result;
            g_autofree char *note = notes_of_pool(shown->each, shown->pool);
            if (result->failure.status && status_is_fault(result->failure.status) == failed)
                g_ptr_array_add(texts,
                                g_strdup_printf("%s on %s: %s", label, shown->each->name, note));
        }
    }
    return texts;
}

GPtrArray *report_failures(const struct source *source)
{
    return absences(source, true);
}

static void add_prefixed(GPtrArray *texts, const char *prefix, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(texts, g_strconcat(prefix, more->pdata[i], NULL));
}

/* Warns of each difference from the first file that would bias a comparison with it. */
static void add_biases(GPtrArray *texts, const GPtrArray *sets, guint file)
{
    g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) biases = g_ptr_array_new_with_free_func(g_free);
    conditions_compare(sets->pdata[0], sets->pdata[file], differences, biases);
    g_autofree char *prefix =
        g_strdup_printf("From the old run, [1], to the new, [%u]: ", file + 1);
    add_prefixed(texts, prefix, biases);
}

GPtrArray *report_warnings(const struct source *source)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint file = 0; file < source->sets->len; file++) {
        g_autofree char *number = g_strdup_printf("[%u] ", file + 1);
        add_prefixed(texts, source->sets->len > 1 ? number : "",
                     source_answer(source, file)->warnings);
        if (file > 0)
            add_biases(texts, source->sets, file);
    }
    return texts;
}

/* Takes over the texts. */
static void add_list(GString *html, const char *id, const char *title, GPtrArray *texts)
{
    if (texts->len) {
        html_add(html, "<section id=%s>\n<h2>%s</h2>\n", id, title);
        html_add_list(html, texts);
        html_add(html, "</section>\n");
    }
    g_ptr_array_unref(texts);
}

/* A line of the table of machines. */
struct machine_line {
    const char *title;
    size_t group; /* The offset of its facts in struct run_context. */
    const char *key;
};
#define IN(group) offsetof(struct run_context, group)

/* "" if the file lacks it. */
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
        g_autofree char *fact = format_fact(sets->pdata[file], line);
        known |= *fact != '\0';
    }
    if (known)
        page_add_row(page, line->title);
    for (guint file = 0; file < sets->len && known; file++)
        page_add_cell(page, format_fact(sets->pdata[file], line));
}

static void add_machine(struct report *report)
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
        page_add_cell(page,
                      source_label(sets, file, ((struct result_set *)sets->pdata[file])->path));
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        add_fact(page, sets, &lines[i]);
    html_add_page(html, page);
    for (guint file = 1; file < sets->len; file++) {
        g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) biases = g_ptr_array_new_with_free_func(g_free);
        conditions_compare(sets->pdata[0], sets->pdata[file], differences, biases);
        html_add(html, "<h3>From [1] to [%u]</h3>\n", file + 1);
        html_add_list(html, differences);
        if (differences->len == 0)
            html_add(html,
                     "<p>The files record no difference of machine, build or calibration.</p>\n");
    }
    html_add(html, "</section>\n");
}

static void add_method(struct report *report)
{
    g_autofree char *confidence = g_strdup_printf("%g%%", 100 * (1 - VERDICT_RISK));
    g_autofree char *margin = g_strdup_printf("%g%%", 100 * source_margin(report->source));
    html_add(
        report->html,
        "<section id=method>\n<h2>Method</h2>\n<ul>\n"
        "<li>A <em>case</em> is one workload with one value of each key. A <em>trial</em> runs one "
        "pool on one case in a process of its own, after a warm-up. A <em>round</em> is one trial "
        "of each pool that is still being compared.</li>\n"
        "<li>Every pool runs at least one <em>long</em> trial, which lasts for the whole "
        "<em>horizon</em>. Short trials add precision, and count only while the long ones agree "
        "with them. A percentile is that of all the long trials' tasks together.</li>\n"
        "<li>Time is wall time until the last task has finished. Every trial proves, by count and "
        "checksum, that its tasks ran. A pool that fails has no figures for that case.</li>\n"
        "<li><code>work</code> is a fixed amount of computation, calibrated once for the run. "
        "Open-loop latency counts from a task's intended arrival.</li>\n"
        "<li>A ratio is the median, over the rounds, of the pool over the baseline in the same "
        "round. Its interval has %s confidence, corrected for the number of pools in the case and "
        "for stopping early.</li>\n"
        "<li>A pool is <em>tied</em>, or equivalent, if the whole interval is within the margin, "
        "which is %s either way. Otherwise it is <em>better</em> or <em>worse</em> if the interval "
        "excludes 1, "
        "and else <em>inconclusive</em>. It is also inconclusive where a pool would win or tie by "
        "rejecting tasks, or by leaving them to its submitter unasked.</li>\n"
        "<li>The intervals cover the noise within a run. They do not cover another machine, or the "
        "same one on another day.</li>\n</ul>\n</section>\n",
        confidence, margin);
}

/* The saved command, with the run's seed, and without the options that name or replace its file.
 * Its words keep their own quoting. */
static char *repeat_command(const struct result_set *set)
{
    static const char *const dropped[] = {"--force", "--resume", NULL};
    g_autoptr(GRegex) word_pattern = g_regex_new("(?:'[^']*+'|\\\\.|\\S)++", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *saved = facts_text(&set->run->run, "command");
    g_regex_match(word_pattern, saved ? saved : "", 0, &match);
    GString *command = g_string_new(NULL);
    bool names_output = false, has_seed = false;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        bool is_output = names_output || g_str_has_prefix(word + (*word == '\''), "--output=");
        names_output = !is_output && (g_str_equal(word, "-o") || g_str_equal(word, "--output"));
        has_seed |= g_str_has_prefix(word, "--seed");
        if (!is_output && !names_output && !g_strv_contains(dropped, word))
            g_string_append_printf(command, "%s%s", command->len ? " " : "", word);
    }
    const char *seed = facts_text(&set->run->run, "seed");
    if (seed && !has_seed && g_str_has_prefix(command->str, "poolbench run") &&
        g_ascii_string_to_unsigned(seed, 10, 0, G_MAXUINT64, NULL, NULL))
        g_string_append_printf(command, " --seed %s", seed);
    return g_string_free(command, FALSE);
}

static void add_commands(struct report *report)
{
    const GPtrArray *sets = report->source->sets;
    html_add(report->html, "<section id=repeat>\n<h2>Repeat the run</h2>\n");
    for (guint file = 0; file < sets->len; file++) {
        const struct result_set *set = sets->pdata[file];
        g_autofree char *command = repeat_command(set);
        if (sets->len > 1)
            html_add(report->html, "<h3>[%u] %s</h3>\n", file + 1, set->path);
        if (*command)
            html_add(report->html, "<pre>%s</pre>\n", command);
        else
            html_add(report->html, "<p>The file does not record its command.</p>\n");
    }
    html_add(report->html, "<p class=quiet>A suite file, a trace or a plug-in that a command names "
                           "is not part of this report.</p>\n</section>\n");
}

void report_add_closing(struct report *report)
{
    add_list(report->html, "failures", "Failures", report_failures(report->source));
    add_list(report->html, "unsupported", "Not run", absences(report->source, false));
    add_list(report->html, "warnings", "Warnings", report_warnings(report->source));
    add_machine(report);
    add_method(report);
    add_commands(report);
}
