/* Prints the answer for people, in the same words for a terminal, Markdown and LaTeX. */
#include "results/base/text.h"
#include "results/explain/run_conditions.h"
#include "results/print/compare.h"
#include "results/print/tables.h"

static void add_header(struct page *page, const struct answer *answer)
{
    const struct result_set *set = answer->analysis->set, *old = answer->analysis->old;
    g_autofree char *machine = conditions_machine(set);
    if (old) {
        g_autofree char *old_machine = conditions_machine(old);
        page_add_line(page, "Old: %s (%s; %s)", old->path, conditions_date(old), old_machine);
        page_add_line(page, "New: %s (%s; %s)", set->path, conditions_date(set), machine);
        page_add_lines(page, "Differs in ", answer->differences);
        if (answer->differences->len == 0)
            page_add_line(page, "The files record no difference of machine, build or calibration.");
        page_add_line(page, "%s", COMPARE_DRIFT);
    } else {
        page_add_line(page, "Machine: %s", machine);
        page_add_line(page, "Date: %s", conditions_date(set));
    }
    page_add_lines(page, "Warning: ", answer->warnings);
}

static void add_paragraphs(struct page *page, const char *prefix, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        page_add_gap(page);
        page_add_line(page, "%s%s", prefix, text_list_at(texts, i));
    }
}

/* Adds the scoreboard and its sentences. If no pools are ranked, adds the findings instead. */
static void add_answer(struct page *page, const struct answer *answer)
{
    const struct analysis *analysis = answer->analysis;
    page_add_gap(page);
    if (answer->scoreboard->len) {
        scoreboard_table_add(page, answer, NULL);
        add_paragraphs(page, "", answer->sentences);
    } else {
        page_add_lines(page, "", answer->findings);
        page_add_lines(page, "", answer->gaps);
    }
    if (analysis->case_count && !analysis->cases[0].baseline)
        page_add_line(page, "This file names no baseline. For ratios, give a second file or "
                            "--baseline NAME.");
    add_paragraphs(page, "Remark: ", answer->remarks);
    page_add_gap(page);
}

/* If the gate failed, the page opens with the reasons. finish_page repeats the outcome, because a
 * terminal shows only the end of a long page. */
static struct page *start_page(const struct gate *gate)
{
    struct page *page = page_new();
    if (gate && !gate->passed) {
        page_add_line(page, "%s", gate->summary);
        page_add_lines(page, "Reason: ", gate->reasons);
        page_add_gap(page);
    }
    return page;
}

static void finish_page(struct page *page, const struct gate *gate, enum page_format format,
                        FILE *out)
{
    page_add_gap(page);
    if (gate)
        page_add_line(page, "%s%s", gate->summary,
                      gate->passed ? "" : " The reasons are at the top.");
    page_print(page, format, out);
}

static void print_page(const struct answer *answer, enum page_format format, FILE *out)
{
    struct page *page = start_page(answer->gate);
    /* Put the answer first in a document, but last in a terminal, where the end stays visible. */
    if (format != PAGE_TEXT)
        add_answer(page, answer);
    add_header(page, answer);
    case_tables_add(page, answer->analysis, NULL);
    summary_tables_add(page, answer->analysis);
    scoreboard_table_add_ranking(page, answer->analysis, NULL);
    if (format == PAGE_TEXT)
        add_answer(page, answer);
    finish_page(page, answer->gate, format, out);
}

void compare_print_answer(const struct answer *answer, FILE *out)
{
    struct page *page = start_page(answer->gate);
    add_answer(page, answer);
    if (answer->scoreboard->len + answer->findings->len + answer->gaps->len == 0)
        page_add_line(page, "There are no two pools to compare; --format text gives the figures.");
    page_add_lines(page, "Warning: ", answer->weighty_warnings);
    finish_page(page, answer->gate, PAGE_TEXT, out);
}

void compare_print_text(const struct answer *answer, FILE *out)
{
    print_page(answer, PAGE_TEXT, out);
}

void compare_print_markdown(const struct answer *answer, FILE *out)
{
    print_page(answer, PAGE_MARKDOWN, out);
}

void compare_print_latex(const struct answer *answer, FILE *out)
{
    print_page(answer, PAGE_LATEX, out);
}
