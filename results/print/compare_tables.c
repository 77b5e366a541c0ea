/* The comparison as a page for people: the same words for a terminal, Markdown and LaTeX. */
#include "results/explain/conditions.h"
#include "results/explain/gate.h"
#include "results/explain/pitfalls.h"
#include "results/explain/summary.h"
#include "results/explain/warnings.h"
#include "results/print/answer_tables.h"
#include "results/print/compare.h"
#include "results/print/latency_tables.h"
#include "results/print/page.h"
#include "results/print/speedup_tables.h"
#include "results/print/wording.h"

#include <math.h>
#include <string.h>

enum { RATIO = PAGE_FIGURES - 1, INTERVAL };

static char *format_median(const struct compared_pool *pool, enum metric_unit unit)
{
    return pool->value.count ? metric_format(unit, pool->value.median) : g_strdup("-");
}

static char *format_quartiles(const struct compared_pool *pool, enum metric_unit unit)
{
    g_autofree char *low = metric_format(unit, pool->value.low_quartile);
    g_autofree char *high = metric_format(unit, pool->value.high_quartile);
    /* One round says nothing about the spread. */
    return pool->value.count > 1 ? g_strdup_printf("%s - %s", low, high) : g_strdup("-");
}

static size_t rounds_of(const struct compared_pool *pool)
{
    return pool->value.count ? pool->value.count : pool->result->rounds;
}

static char *format_verdict(const struct compared_case *each, const struct compared_pool *pool)
{
    g_autofree char *verdict = wording_verdict(each, pool);
    g_autofree char *more = wording_to_settle(pool);
    return *more ? g_strdup_printf("%s (%s)", verdict, more) : g_steal_pointer(&verdict);
}

/* The cells from the ratio on. */
static GStrv verdict_cells(const struct compared_case *each, const struct compared_pool *pool)
{
    const struct verdict *verdict = &pool->verdict;
    GStrv cells = g_new0(char *, PAGE_COLUMNS + 1);
    cells[RATIO] =
        isnan(verdict->ratio) ? g_strdup(pool->baseline ? "baseline" : "-") : wording_ratio(pool);
    cells[INTERVAL] =
        isnan(verdict->low) && !pool->baseline ? g_strdup("-") : wording_interval(pool);
    cells[PAGE_WORD] = format_verdict(each, pool);
    return cells;
}

static void add_row(struct page *page, GStrv cells, const struct compared_pool *pool)
{
    g_autofree char *why = *pool->causes ? g_strconcat("why: ", pool->causes, NULL) : g_strdup("");
    page_add_row(page, cells, why);
}

static void add_table(struct page *page, const char *name, struct metric metric,
                      const char *const *headings)
{
    static const char *const goals[] = {[METRIC_NEITHER] = "",
                                        [METRIC_LOWER] = ", lower is better",
                                        [METRIC_HIGHER] = ", higher is better"};
    const char *divisor = metric_divisor(metric.name);
    g_autofree char *title =
        g_strdup_printf("%s (%s%s%s%s)", name, metric.name, divisor ? " / " : "",
                        divisor ? divisor : "", goals[metric.goal]);
    page_add_table(page, title, headings);
}

static void add_case(struct page *page, const struct compared_case *each, const char *noun)
{
    add_table(page, each->name, each->metric,
              (const char *[]){noun, "rounds", "median", "quartiles", "ratio", "interval",
                               "verdict", "", NULL});
    for (size_t i = 0; i < each->pool_count; i++) {
        const struct compared_pool *pool = &each->pools[i];
        GStrv cells = verdict_cells(each, pool);
        cells[0] = g_strdup(pool->label);
        cells[1] = g_strdup_printf("%zu", rounds_of(pool));
        cells[2] = format_median(pool, each->metric.unit);
        cells[3] = format_quartiles(pool, each->metric.unit);
        cells[PAGE_NOTE] = g_strdup(pool->note);
        add_row(page, cells, pool);
    }
    latency_tables_add(page, each);
}

static char *join_notes(const struct compared_pool *old, const struct compared_pool *now)
{
    if (strcmp(old->note, now->note) == 0)
        return g_strdup(now->note);
    return g_strconcat(*old->note ? "old: " : "", old->note, *old->note && *now->note ? "; " : "",
                       *now->note ? "new: " : "", now->note, NULL);
}

/* One line for each row, and a new table wherever the metric changes. */
static void add_two_runs(struct page *page, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        const struct compared_pool *old = &each->pools[0], *now = &each->pools[1];
        if (i == 0 || strcmp(each->metric.name, each[-1].metric.name) != 0)
            add_table(page, "new against old", each->metric,
                      (const char *[]){"name", "rounds", "old", "new", "ratio", "interval",
                                       "verdict", "", NULL});
        GStrv cells = verdict_cells(each, now);
        cells[0] = g_strdup(each->name);
        cells[1] = g_strdup_printf("%zu, %zu", rounds_of(old), rounds_of(now));
        cells[2] = format_median(old, each->metric.unit);
        cells[3] = format_median(now, each->metric.unit);
        cells[PAGE_NOTE] = join_notes(old, now);
        add_row(page, cells, now);
    }
    page_add_gap(page);
    for (guint i = 0; i < comparison->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(comparison->unmatched, struct unmatched_row, i);
        page_add_line(page, "Only in the %s file: %s", row.file, row.result->name);
    }
}

static void add_header(struct page *page, const struct comparison *comparison)
{
    const struct result_set *set = comparison->set, *old = comparison->old;
    g_autofree char *machine = differences_machine(set);
    if (old) {
        g_autofree char *old_machine = differences_machine(old);
        page_add_line(page, "Old: %s (%s; %s)", old->path, differences_date(old), old_machine);
        page_add_line(page, "New: %s (%s; %s)", set->path, differences_date(set), machine);
        page_add_lines(page, "Differs in ", comparison->differences);
        if (comparison->differences->len == 0)
            page_add_line(page, "The files record no difference of machine, build or calibration.");
        page_add_line(page, "%s", COMPARE_DRIFT);
    } else {
        page_add_line(page, "Machine: %s", machine);
        page_add_line(page, "Date: %s", differences_date(set));
    }
    page_add_lines(page, "Warning: ", comparison->warnings);
}

/* Which of the legend's lines the tables call for. */
struct seen {
    bool percentile, ratio, inconclusive, withheld, reference, rejected, humps, causes;
    const char *no_hardware;
};

static void add_legend(struct page *page, const struct comparison *comparison)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    struct seen seen = {0};
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        if (!comparison->set->imported && g_hash_table_add(explained, (char *)each->metric.name))
            page_add_line(page, "%s: %s.", each->metric.name, each->metric.help);
        for (size_t j = 0; j < each->pool_count; j++) {
            const struct compared_pool *pool = &each->pools[j];
            seen.percentile |= !isnan(result_pool_percentile(pool->result, each->metric.name));
            seen.ratio |= !isnan(pool->verdict.ratio);
            seen.inconclusive |= !isnan(pool->verdict.low) && !pool->withheld &&
                                 pool->verdict.kind == VERDICT_INCONCLUSIVE;
            seen.withheld |= pool->withheld;
            seen.reference |= pool->result->settings.reference;
            seen.rejected |= pool->rejected_share > 0;
            seen.humps |= pool->humps.low > 0;
            seen.causes |= *pool->causes != '\0';
            if (!seen.no_hardware)
                seen.no_hardware = pool->result->explained.hardware_unavailable;
        }
    }
    if (seen.percentile)
        page_add_line(page, "A percentile is that of all the tasks together, and its ratio is the "
                            "quotient of two such figures. The quartiles are those of the rounds.");
    if (seen.ratio)
        page_add_line(page, "ratio: %s, with its %g%% interval.",
                      comparison->cases[0].paired
                          ? "The median of the pool over the baseline in the same round"
                          : "The median over all pairs of a round from each side",
                      100 * (1 - VERDICT_RISK));
    if (seen.inconclusive)
        page_add_line(
            page, "at most ...: Inconclusive: neither a difference nor a tie within %g%% is shown.",
            100 * comparison->margin);
    if (seen.withheld)
        page_add_line(page, "inconclusive, with a reason: The two sides did different work, or may "
                            "have met different machines, so the "
                            "ratio shows neither a win nor a tie.");
    if (seen.reference)
        page_add_line(page, "reference: The pool has no size, so the number of workers does not "
                            "apply to it.");
    if (seen.rejected)
        page_add_line(page, "rejected: Those tasks never ran, which can make a pool look faster "
                            "than it is.");
    if (seen.humps)
        page_add_line(
            page, "two humps: The rounds fall in two groups, which one median cannot describe.");
    if (seen.causes)
        page_add_line(page, "why: The counts that differ most; they suggest a cause, and do not "
                            "prove it.");
    latency_tables_explain(page, comparison);
    if (seen.no_hardware)
        page_add_line(page, "There are no hardware counters: %s.", seen.no_hardware);
}

static void add_gate(struct page *page, const struct gate *gate)
{
    if (!gate)
        return;
    page_add_gap(page);
    page_add_line(page, "%s", gate->summary);
    page_add_lines(page, "Reason: ", gate->reasons);
}

static void print_page(const struct comparison *comparison, enum page_format format, FILE *out)
{
    struct page *page = page_new();
    /* A document is read from the top, and a terminal keeps only the end. */
    struct answer *answer = answer_new(comparison);
    if (format != PAGE_TEXT)
        answer_tables_add(page, answer, false);
    add_header(page, comparison);
    if (comparison->old)
        add_two_runs(page, comparison);
    for (size_t i = 0; !comparison->old && i < comparison->case_count; i++) {
        add_case(page, &comparison->cases[i], comparison->set->imported ? "name" : "pool");
        answer_tables_add_tradeoff(page, comparison, &comparison->cases[i]);
    }
    page_add_gap(page);
    add_legend(page, comparison);
    page_add_gap(page);
    g_autoptr(GPtrArray) summary = summary_write(comparison);
    page_add_lines(page, "", summary);
    if (comparison->case_count && !comparison->cases[0].baseline)
        page_add_line(page, "This file names no baseline. For ratios, give a second file or "
                            "--baseline NAME.");
    g_autoptr(GPtrArray) pitfalls = pitfalls_write(comparison);
    for (guint i = 0; i < pitfalls->len; i++) {
        page_add_gap(page);
        page_add_line(page, "Remark: %s", (const char *)pitfalls->pdata[i]);
    }
    speedup_tables_add(page, comparison);
    answer_tables_add_task_sizes(page, comparison, answer);
    if (format == PAGE_TEXT)
        answer_tables_add(page, answer, true);
    add_gate(page, comparison->gate);
    page_print(page, format, out);
    answer_free(answer);
}

void compare_print_answer(const struct comparison *comparison, FILE *out)
{
    struct page *page = page_new();
    struct answer *answer = answer_new(comparison);
    answer_tables_add(page, answer, true);
    if (answer->sentences->len == 0) {
        g_autoptr(GPtrArray) summary = summary_write(comparison);
        page_add_lines(page, "", summary);
        if (summary->len == 0)
            page_add_line(page, "There are no two pools to rank; --format text gives the figures.");
        page_add_lines(page, "Warning: ", comparison->warnings);
    }
    add_gate(page, comparison->gate);
    page_print(page, PAGE_TEXT, out);
    answer_free(answer);
}

void compare_print_text(const struct comparison *comparison, FILE *out)
{
    print_page(comparison, PAGE_TEXT, out);
}

void compare_print_markdown(const struct comparison *comparison, FILE *out)
{
    print_page(comparison, PAGE_MARKDOWN, out);
}

void compare_print_latex(const struct comparison *comparison, FILE *out)
{
    print_page(comparison, PAGE_LATEX, out);
}

void compare_print_run(const struct result_set *set, FILE *out)
{
    struct comparison *comparison = comparison_annotate(comparison_new(set, NULL, NULL));
    g_ptr_array_set_size(comparison->warnings, (int)comparison->file_warnings);
    compare_print_text(comparison, out);
    fflush(out);
    comparison_free(comparison);
}
