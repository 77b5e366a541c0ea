#include "results/print/tables.h"

#include "results/base/text.h"
#include "results/base/units.h"
#include "results/base/wrap.h"
#include "results/explain/pool_notes.h"
#include "results/explain/titles.h"
#include "results/print/table_cells.h"

#include <math.h>

/* Widths in terminal columns. FIGURE_WIDTH includes a figure's mark and the gutter, and LABEL_WIDTH
 * is the least room to leave for the rows' labels. */
enum { FIGURE_WIDTH = 11, HEADING_PADDING = 4, LABEL_WIDTH = 28 };

struct board {
    struct page *page;
    const struct answer *answer;
    GPtrArray *labels;
    bool has_best, has_undecided, lacks_rounds, has_unranked; /* What the legend must explain. */
};

static const struct score_row *row_at(const struct board *board, guint index)
{
    return &g_array_index(board->answer->scoreboard, struct score_row, index);
}

/* Returns the pool's result in this row, or NULL if it was not given the case or has another
 * rejection policy. */
static const struct compared_pool *pool_in(const struct score_row *row, const char *label)
{
    const struct compared_pool *pool = compared_case_find(ranking_case(row->ranking, 0), label);
    return ranking_admits(row->ranking, pool) ? pool : NULL;
}

static void add_figure(struct board *board, const struct score_row *row, const char *label)
{
    const struct compared_case *each = ranking_case(row->ranking, 0);
    const struct compared_pool *pool = pool_in(row, label);
    const struct ranked_pool *ranked = ranking_find(row->ranking, label);
    if (!pool || pool->value.count == 0) {
        bool failed = pool && pool->standing == STANDING_FAILED;
        page_add_cell(board->page, g_strdup(!failed                          ? (pool ? "-" : "")
                                            : pool->result->failure.expected ? "fails"
                                                                             : "FAILED"));
        page_style(board->page, failed ? "failed" : NULL);
        return;
    }
    g_autofree char *figure = cell_median(each, pool);
    bool is_out = pool->standing != STANDING_RANKED;
    page_add_cell(board->page, is_out ? g_strconcat("(", figure, ")", NULL) : g_strdup(figure));
    board->has_unranked |= is_out;
    /* Mark a pool only if it had a rival in this row. A rival that failed or is unranked still
     * counts. */
    if (!ranked || ranking_competitors(row->ranking) < 2 || ranked->place == PLACE_BEHIND)
        return;
    board->lacks_rounds |= isnan(ranked->verdict.low);
    bool best = ranked->place == PLACE_BEST;
    page_mark(board->page, best ? '*' : '?');
    page_style(board->page, best ? "best" : "undecided");
    *(best ? &board->has_best : &board->has_undecided) = true;
}

static int column_width(const char *heading)
{
    g_autofree char *safe = text_for_terminal(heading);
    return MAX(text_width(safe) + HEADING_PADDING, FIGURE_WIDTH);
}

static void add_pools_across(struct board *board)
{
    page_add_table(board->page, "", "r", (const char *[]){"", NULL});
    for (guint i = 0; i < board->labels->len; i++)
        page_add_cell(board->page, g_strdup(text_list_at(board->labels, i)));
    for (guint i = 0; i < board->answer->scoreboard->len; i++) {
        const struct score_row *row = row_at(board, i);
        if (i == 0 || !g_str_equal(row->section, row[-1].section))
            page_add_section(board->page, row->section);
        page_add_row(board->page, row->label);
        for (guint j = 0; j < board->labels->len; j++)
            add_figure(board, row, text_list_at(board->labels, j));
    }
}

/* Adds a table with one row per pool. Its columns are the scoreboard's rows from `first` up to
 * `end`. */
static void add_pools_down(struct board *board, guint first, guint end)
{
    page_add_table(board->page, row_at(board, first)->section, "r", (const char *[]){"", NULL});
    for (guint i = first; i < end; i++)
        page_add_cell(board->page, g_strdup(row_at(board, i)->label));
    for (guint j = 0; j < board->labels->len; j++) {
        const char *label = text_list_at(board->labels, j);
        bool has_figure = false;
        for (guint i = first; i < end; i++) {
            const struct compared_pool *pool = pool_in(row_at(board, i), label);
            has_figure |= pool && pool->standing != STANDING_UNSUPPORTED;
        }
        if (has_figure)
            page_add_row(board->page, label);
        for (guint i = first; i < end && has_figure; i++)
            add_figure(board, row_at(board, i), label);
    }
}

static void add_sections_down(struct board *board)
{
    guint count = board->answer->scoreboard->len;
    for (guint first = 0, end = 1; first < count; first = end++) {
        int width = LABEL_WIDTH + column_width(row_at(board, first)->label);
        while (end < count &&
               g_str_equal(row_at(board, end)->section, row_at(board, first)->section) &&
               (width += column_width(row_at(board, end)->label)) <= WRAP_COLUMNS)
            end++;
        add_pools_down(board, first, end);
    }
}

static GPtrArray *shown_labels(const GPtrArray *all, const char *const *shown)
{
    GPtrArray *labels = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!shown || g_strv_contains(shown, text_list_at(all, i)))
            g_ptr_array_add(labels, (char *)text_list_at(all, i));
    return labels;
}

static void add_quiet_line(struct page *page, const char *line)
{
    if (line && *line) {
        page_add_line(page, "%s", line);
        page_style(page, "quiet");
    }
}

void scoreboard_table_add(struct page *page, const struct answer *answer, const char *const *shown)
{
    g_autoptr(GPtrArray) labels = shown_labels(answer->analysis->labels, shown);
    struct board board = {.page = page, .answer = answer, .labels = labels};
    add_quiet_line(page, answer->heading);
    int width = LABEL_WIDTH;
    for (guint i = 0; i < labels->len; i++)
        width += column_width(text_list_at(labels, i));
    if (width <= WRAP_COLUMNS)
        add_pools_across(&board);
    else
        add_sections_down(&board);

    g_autoptr(GString) legend = g_string_new(NULL);
    if (board.has_best)
        g_string_printf(legend, "* best, or within %g%% of it   ", 100 * answer->analysis->margin);
    if (board.has_undecided)
        g_string_append_printf(legend, "? too %s to tell apart   ",
                               board.lacks_rounds ? "few rounds, or too noisy," : "noisy here");
    g_string_append(legend, board.has_unranked ? "( ) not ranked" : "");
    page_add_gap(page);
    add_quiet_line(page, g_strchomp(legend->str));
    for (guint i = 0; i < answer->gaps->len; i++)
        add_quiet_line(page, text_list_at(answer->gaps, i));
}

static char *format_rank(const struct ranked_pool *pool)
{
    if (!pool)
        return g_strdup("-");
    g_autofree char *ratio = units_short_ratio(pool->verdict.ratio);
    return g_strdup_printf("%d%c %4s%s", pool->rank, pool->shared ? '=' : ' ',
                           isnan(pool->verdict.ratio) ? "" : ratio,
                           isnan(pool->verdict.ratio) ? " " : "x");
}

void scoreboard_table_add_ranking(struct page *page, const struct analysis *analysis,
                                  const char *const *shown)
{
    const GPtrArray *topics = analysis->topics;
    bool has_contest = false;
    for (guint i = 0; i < topics->len; i++)
        has_contest |= ranking_at(topics, i)->pool_count > 1;
    if (!has_contest)
        return;
    page_add_table(page, "Ranking: each pool's rank, and how many times it is behind the first",
                   "r", (const char *[]){"pool", NULL});
    for (guint i = 0; i < topics->len; i++)
        page_add_cell(page, g_strdup(topic_name(ranking_at(topics, i)->topic)));
    g_autoptr(GPtrArray) ranked = analysis_labels_by_rank(analysis);
    g_autoptr(GPtrArray) labels = shown_labels(ranked, shown);
    for (guint row = 0; row < labels->len; row++) {
        page_add_row(page, text_list_at(labels, row));
        for (guint i = 0; i < topics->len; i++)
            page_add_cell(
                page, format_rank(ranking_find(ranking_at(topics, i), text_list_at(labels, row))));
    }
    add_quiet_line(page, "= means that no pool of that rank is shown to beat another. - means that "
                         "the pool lacks one of the topic's cases, or is not ranked on it.");
    g_autofree char *left_out = notes_on_left_out_cases(analysis);
    add_quiet_line(page, left_out);
}
