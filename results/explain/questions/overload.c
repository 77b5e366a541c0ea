/* The questions on overload: how many tasks meet their deadline, and how fast a pool recovers. */
#include "results/explain/questions/questions.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/titles.h"

#include <math.h>

/* Recovery is described for at most this many cases. The scoreboard shows the rest. */
enum { MOST_CASES = 2 };

/* Appends a sentence whose subject is the list of labels, unless the list is empty. */
static void append_group(GString *text, const GPtrArray *labels, const char *singular,
                         const char *plural, const char *rest)
{
    if (labels->len == 0)
        return;
    text_append_list(g_string_append_c(text, ' '), labels, "and");
    g_string_append_printf(text, " %s %s.", labels->len == 1 ? singular : plural, rest);
}

static void describe_recovery(GString *text, const struct compared_case *each)
{
    g_autoptr(GPtrArray) prompt = g_ptr_array_new();
    g_autoptr(GPtrArray) slow = text_list_new();
    g_autoptr(GPtrArray) never = g_ptr_array_new();
    double deadline_ns = 0;
    for (const struct compared_pool *pool = each->pools; pool < each->pools + each->pool_count;
         pool++) {
        if (pool->value.count == 0)
            continue;
        deadline_ns = pool->result->setup.deadline_ns;
        g_autofree char *time = units_duration(pool->value.median);
        if (compared_never_recovers(each, pool))
            g_ptr_array_add(never, (char *)pool->label);
        else if (pool->value.median < deadline_ns)
            g_ptr_array_add(prompt, (char *)pool->label);
        else
            text_list_addf(slow, "%s takes %s", pool->label, time);
    }
    g_autofree char *deadline = units_duration(deadline_ns);
    g_autofree char *promptly = g_strconcat("under ", deadline, NULL);
    append_group(text, prompt, "takes", "take", promptly);
    if (slow->len) {
        text_append_list(g_string_append_c(text, ' '), slow, "and");
        g_string_append_c(text, '.');
    }
    append_group(text, never, "does not recover", "do not recover", "before the next surge");
}

static double percent_on_time(const struct compared_pool *pool)
{
    return 100 * compared_figure(pool->result, METRIC_TASKS_ON_TIME).median;
}

/* Gives the percentage of tasks that finished on time, because goodput is hard to judge without the
 * arrival rate. */
static void describe_shares(GString *text, const struct compared_case *each)
{
    g_autoptr(GPtrArray) growing = text_list_new();
    double least = NAN, most = NAN;
    for (const struct compared_pool *pool = each->pools; pool < each->pools + each->pool_count;
         pool++) {
        if (pool->standing == STANDING_OVERLOADED) {
            text_list_addf(growing, "%s finishes %.3g%%", pool->label, percent_on_time(pool));
        } else if (pool->standing == STANDING_RANKED) {
            least = fmin(least, percent_on_time(pool));
            most = fmax(most, percent_on_time(pool));
        }
    }
    g_autofree char *from = g_strdup_printf("%.3g%%", least), *to = g_strdup_printf("%.3g%%", most);
    if (!isnan(most) && g_str_equal(from, to))
        g_string_append_printf(text, " %s for each ranked pool.", to);
    else if (!isnan(most))
        g_string_append_printf(text, " From %s to %s for the ranked pools.", from, to);
    if (growing->len == 0)
        return;
    text_append_list(g_string_append_c(text, ' '), growing, "and");
    g_string_append_printf(text, ". %s behind without limit, so a longer trial would show less.",
                           growing->len == 1 ? "It falls" : "They fall");
}

/* Describes the most heavily loaded case that has a deadline. */
static void answer_heaviest(const struct analysis *analysis, GPtrArray *paragraphs)
{
    const struct compared_case *heaviest = NULL;
    for (const struct compared_case *each = analysis->cases;
         each < analysis->cases + analysis->case_count; each++)
        if (each->topic == TOPIC_OVERLOAD &&
            (!heaviest || sweeps_load(each) > sweeps_load(heaviest)))
            heaviest = each;
    if (!heaviest)
        return;
    GString *text = g_string_new(NULL);
    describe_shares(text, heaviest);
    g_autofree char *place = title_as_place(analysis, heaviest, NULL);
    g_autofree char *question = g_strdup_printf("How many tasks finish in time %s?", place);
    text_move_to_list(text->len ? g_string_prepend(text, question) : text, paragraphs);
}

void questions_on_overload(const struct analysis *analysis, GPtrArray *paragraphs)
{
    if (analysis->metric || analysis->labels->len == 0)
        return;
    answer_heaviest(analysis, paragraphs);
    for (size_t i = 0, count = 0; i < analysis->case_count && count < MOST_CASES; i++) {
        const struct compared_case *each = analysis->cases[i].views[VIEW_RECOVERY];
        if (!each)
            continue;
        g_autofree char *place = title_as_place(analysis, each, NULL);
        GString *text = g_string_new(NULL);
        g_string_printf(text, "How long does each take to recover %s?", place);
        describe_recovery(text, each);
        text_move_to_list(text, paragraphs);
        count++;
    }
}
