#include "results/explain/questions.h"

#include "results/analysis/task_size.h"
#include "results/base/units.h"
#include "results/explain/causes.h"
#include "results/explain/phrases.h"
#include "results/explain/titles.h"

#include <math.h>
#include <string.h>

/* How one pool fares against the baseline, case by case. */
struct verdict_counts {
    size_t cases, kinds[VERDICT_HIGHER + 1];
    const struct compared_pool *lowest, *highest; /* By ratio, of those that are decided. */
};

static void count_pool(struct verdict_counts *tally, const struct compared_pool *pool)
{
    if (!pool || isnan(pool->verdict.ratio))
        return;
    tally->cases++;
    tally->kinds[pool->verdict.kind]++;
    if (pool->verdict.kind == VERDICT_INCONCLUSIVE)
        return;
    if (!tally->lowest || pool->verdict.ratio < tally->lowest->verdict.ratio)
        tally->lowest = pool;
    if (!tally->highest || pool->verdict.ratio > tally->highest->verdict.ratio)
        tally->highest = pool;
}

/* "jdk8 is faster in 3, most of all on TITLE: 5.10 times (CAUSE)." */
static void append_wins(GString *text, const char *winner, size_t wins,
                        const struct compared_pool *most)
{
    if (wins == 0)
        return;
    g_autofree char *title = title_of_case(most->owner);
    g_autofree char *causes = causes_describe(most);
    g_string_append_printf(text, " %s is faster in %zu, by %s", winner, wins,
                           wins > 1 ? "up to " : "");
    phrase_times(text, fmax(most->verdict.ratio, 1 / most->verdict.ratio));
    g_string_append_printf(text, " (%s)", title);
    if (*causes)
        g_string_append_printf(text, ", where %.*s", (int)strcspn(causes, ";"), causes);
    g_string_append_c(text, '.');
}

static void compare_designs(const struct result_set *set, GString *text)
{
    const char *old = comparison_label_of(set, "jdk6"), *new = comparison_label_of(set, "jdk8");
    if (!old || !new)
        return;
    struct comparison *comparison = comparison_new(set, new, NULL);
    struct verdict_counts tally = {0};
    struct verdict_counts differing = {0}; /* A tie's ratio can be larger than a small win's. */
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_pool *pool = comparison_find(&comparison->cases[i], old);
        if (!pool || comparison->cases[i].metric.unit != METRIC_NS)
            continue;
        count_pool(&tally, pool);
        if (pool->verdict.kind != VERDICT_EQUIVALENT)
            count_pool(&differing, pool);
    }
    if (tally.cases) {
        g_string_append_printf(text, "1.6 against 1.8: they tie in %zu of ",
                               tally.kinds[VERDICT_EQUIVALENT]);
        phrase_count(text, tally.cases, "case");
        if (tally.kinds[VERDICT_INCONCLUSIVE])
            g_string_append_printf(text, ", with %zu undecided", tally.kinds[VERDICT_INCONCLUSIVE]);
        g_string_append_c(text, '.');
        append_wins(text, new, tally.kinds[VERDICT_HIGHER], differing.highest);
        append_wins(text, old, tally.kinds[VERDICT_LOWER], differing.lowest);
    }
    comparison_free(comparison);
}

/* What `single` and `spawn` are held against: the same executor if it ran, else any pool. */
static const char *reusing_pool(const struct result_set *set)
{
    static const char *const designs[] = {"jdk8", "jdk6", "steal"};
    const char *label = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(designs) && !label; i++)
        label = comparison_label_of(set, designs[i]);
    const struct result_case *first = set->cases->pdata[0];
    for (guint i = 0; i < first->results->len && !label; i++) {
        const struct result_pool *result = first->results->pdata[i];
        if (!result->failure.status && !result->settings.reference &&
            !g_strv_contains((const char *[]){"single", "spawn", "inline", NULL},
                             result->settings.design))
            label = result->label;
    }
    return label;
}

static void append_cost(GString *text, const struct compared_pool *pool)
{
    g_autofree char *title = title_of_case(pool->owner);
    if (pool->verdict.kind != VERDICT_EQUIVALENT)
        phrase_times(text, pool->verdict.ratio);
    g_string_append_printf(text, "%s as long (%s)",
                           pool->verdict.kind == VERDICT_EQUIVALENT ? "about" : "", title);
}

static void compare_workers(const struct result_set *set, GString *text)
{
    const char *one = comparison_label_of(set, "single"), *several = reusing_pool(set);
    if (!one || !several)
        return;
    struct comparison *comparison = comparison_new(set, several, NULL);
    struct verdict_counts tally = {0};
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        const struct compared_pool *rival = comparison_find(each, several);
        if (rival && comparison_topic(each) == TOPIC_THROUGHPUT &&
            rival->result->settings.workers > 1)
            count_pool(&tally, comparison_find(each, one));
    }
    if (tally.lowest) {
        g_string_append_printf(text, "One worker against several: beside %s, %s takes %s", several,
                               one, tally.lowest == tally.highest ? "" : "from ");
        append_cost(text, tally.lowest);
        if (tally.lowest != tally.highest)
            append_cost(g_string_append(text, " to "), tally.highest);
        g_string_append_c(text, '.');
    } else if (tally.cases) {
        g_string_append_printf(text, "One worker against several: %s cannot yet be told from %s.",
                               one, several);
    }
    comparison_free(comparison);
}

static void compare_creation(const struct comparison *comparison, GString *text)
{
    static const char *const outcomes[] = {[CROSSOVER_NEVER] = "even with tasks of",
                                           [CROSSOVER_WITHIN] = "from tasks of about",
                                           [CROSSOVER_ALWAYS] = "at every size measured, down to"};
    const char *creating = comparison_label_of(comparison->set, "spawn");
    const char *reusing = reusing_pool(comparison->set);
    if (!creating || !reusing)
        return;
    g_autoptr(GPtrArray) sweep = task_size_sweep(comparison, TOPIC_THROUGHPUT, "work");
    struct useful_size size = task_size_catches_up(sweep, creating, reusing);
    if (isnan(size.work_ns))
        return;
    g_autofree char *work = units_duration(size.work_ns);
    g_string_append_printf(text, "A new thread for each task: %s is %swithin %g%% of %s %s %s",
                           creating, size.found == CROSSOVER_NEVER ? "not " : "",
                           100 * TASK_SIZE_CREATION_MARGIN, reusing, outcomes[size.found], work);
    const struct compared_pool *ours = comparison_find(sweep->pdata[0], creating);
    const struct compared_pool *theirs = comparison_find(sweep->pdata[0], reusing);
    bool favoured =
        ours && theirs &&
        derived_task_cpus(ours->set, ours->result) > derived_task_cpus(theirs->set, theirs->result);
    g_string_append(text, favoured ? ", although it could use more CPUs." : ".");
}

void questions_answer(const struct comparison *comparison, GPtrArray *sentences)
{
    GString *designs = g_string_new(NULL), *workers = g_string_new(NULL);
    GString *creation = g_string_new(NULL);
    compare_designs(comparison->set, designs);
    compare_workers(comparison->set, workers);
    compare_creation(comparison, creation);
    phrase_finish(designs, sentences);
    phrase_finish(workers, sentences);
    phrase_finish(creation, sentences);
}
