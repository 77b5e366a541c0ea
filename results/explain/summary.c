#include "results/explain/summary.h"

#include "results/base/units.h"

#include <math.h>
#include <string.h>

enum { MOST_EXAMPLES = 3, MOST_CANDIDATES = 12 };
enum outcome {
    BETTER,
    WORSE,
    LOWER,
    HIGHER,
    TIED,
    OPEN,
    UNEQUAL,
    FAILED,
    TASK,
    EXPECTED,
    OUTCOMES
};

/* One pool on one case. */
struct example {
    const struct compared_case *where;
    const struct compared_pool *pool;
};

/* One candidate against one baseline, over all the cases. */
struct match {
    const char *candidate, *baseline;
    size_t cases;
    GArray *examples[OUTCOMES]; /* Of struct example; NULL if there are none. */
};

static void match_free(void *data)
{
    struct match *match = data;
    for (int i = 0; i < OUTCOMES; i++)
        if (match->examples[i])
            g_array_unref(match->examples[i]);
    g_free(match);
}

/* OUTCOMES if there is nothing to say. */
static enum outcome outcome_of(struct example example)
{
    static const enum outcome unranked[] = {[VERDICT_INCONCLUSIVE] = OPEN,
                                            [VERDICT_EQUIVALENT] = TIED,
                                            [VERDICT_LOWER] = LOWER,
                                            [VERDICT_HIGHER] = HIGHER};
    const struct verdict *verdict = &example.pool->verdict;
    if (example.pool->result->failure.status == STATUS_TASK &&
        !example.pool->result->failure.expected)
        return TASK;
    if (result_pool_failed(example.pool->result))
        return example.pool->result->failure.expected ? EXPECTED : FAILED;
    if (isnan(verdict->ratio))
        return OUTCOMES;
    if (example.pool->withheld)
        return UNEQUAL;
    int sign = verdict_sign(verdict->kind, example.where->metric.goal);
    return sign > 0 ? BETTER : sign < 0 ? WORSE : unranked[verdict->kind];
}

static void add_example(GPtrArray *matches, GHashTable *by_labels, struct example example)
{
    enum outcome outcome = outcome_of(example);
    if (outcome == OUTCOMES || !example.where->baseline)
        return;
    const char *candidate = example.pool->label, *baseline = example.where->baseline;
    g_autofree char *key = g_strconcat(candidate, "\n", baseline, NULL);
    struct match *match = g_hash_table_lookup(by_labels, key);
    if (!match) {
        match = g_new(struct match, 1);
        *match = (struct match){.candidate = candidate, .baseline = baseline};
        g_hash_table_insert(by_labels, g_steal_pointer(&key), match);
        g_ptr_array_add(matches, match);
    }
    if (!match->examples[outcome])
        match->examples[outcome] = g_array_new(FALSE, FALSE, sizeof example);
    g_array_append_val(match->examples[outcome], example);
    match->cases++;
}

static int largest_first(const void *left, const void *right)
{
    double a = fabs(log(((const struct example *)left)->pool->verdict.ratio));
    double b = fabs(log(((const struct example *)right)->pool->verdict.ratio));
    return (a < b) - (a > b);
}

static void append_size(GString *text, double ratio)
{
    double factor = fmax(ratio, 1 / ratio), percent = 100 * fabs(ratio - 1);
    if (isinf(factor))
        g_string_append(text, ratio > 1 ? "from zero " : "to zero ");
    else if (factor >= 2)
        g_string_append_printf(text, "%.*f times ", factor < 9.95, factor);
    else
        g_string_append_printf(text, "by %.*f%% ", percent < 9.95, percent);
}

static void append_caveat(GString *text, struct example example)
{
    const struct compared_pool *pool = example.pool, *against = pool->against;
    if (isnan(pool->verdict.ratio))
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *other = g_strconcat(against->label, " rejected tasks", NULL);
    if (strcmp(example.where->metric.name, METRIC_REAL_TIME) != 0)
        g_strv_builder_add(builder, example.where->metric.name);
    if (pool->few_samples || against->few_samples)
        g_strv_builder_add(builder, "from too few samples");
    if (pool->unequal)
        g_strv_builder_add(builder, pool->unequal);
    else if (pool->former_meaning)
        g_strv_builder_add(builder, pool->former_meaning);
    if (!pool->unequal && pool->rejected_share > 0)
        g_strv_builder_add(builder, "it rejected tasks");
    if (!pool->unequal && against->rejected_share > 0)
        g_strv_builder_add(builder, other);
    g_auto(GStrv) caveats = g_strv_builder_end(builder);
    g_autofree char *joined = g_strjoinv("; ", caveats);
    if (*joined)
        g_string_append_printf(text, " (%s)", joined);
}

static void append_examples(GString *text, GArray *examples, bool sized)
{
    if (sized)
        g_array_sort(examples, largest_first);
    guint shown = MIN(examples->len, MOST_EXAMPLES);
    for (guint i = 0; i < shown; i++) {
        struct example example = g_array_index(examples, struct example, i);
        g_string_append(text, i == 0 ? ": " : i + 1 == examples->len ? " and " : ", ");
        if (sized)
            append_size(text, example.pool->verdict.ratio);
        g_string_append_printf(text, "%s%s", sized ? "on " : "", example.where->name);
        append_caveat(text, example);
    }
    if (shown < examples->len)
        g_string_append_printf(text, " and %u more", examples->len - shown);
}

static char *describe_match(const struct match *match, const char *noun, double margin)
{
    static const char *const verbs[OUTCOMES] = {[BETTER] = "is better than",
                                                [WORSE] = "is worse than",
                                                [LOWER] = "is lower than",
                                                [HIGHER] = "is higher than",
                                                [TIED] = "ties with",
                                                [OPEN] = "cannot yet be told from",
                                                [UNEQUAL] = "cannot be ranked against",
                                                [FAILED] = "FAILED",
                                                [TASK] = "was stopped by a FAILED task",
                                                [EXPECTED] = "fails, as the suite expects,"};
    GString *text = g_string_new(NULL);
    for (int outcome = 0; outcome < OUTCOMES; outcome++) {
        GArray *examples = match->examples[outcome];
        if (!examples)
            continue;
        g_string_append_printf(text, "%s %s", text->len ? " It" : match->candidate, verbs[outcome]);
        if (outcome < FAILED)
            g_string_append_printf(text, " %s", match->baseline);
        if (outcome == TIED)
            g_string_append_printf(text, ", to within %g%%,", 100 * margin);
        size_t among = outcome >= FAILED ? examples->len : match->cases;
        g_string_append_printf(text, " in %u", examples->len);
        if (outcome < FAILED)
            g_string_append_printf(text, " of %zu", among);
        g_string_append_printf(text, " %s%s", noun, among == 1 ? "" : "s");
        if (outcome != OPEN)
            append_examples(text, examples, outcome < TIED);
        g_string_append_c(text, '.');
    }
    return g_string_free(text, FALSE);
}

GPtrArray *summary_write(const struct comparison *comparison)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(match_free);
    g_autoptr(GHashTable) by_labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        for (size_t j = 0; j < each->pool_count; j++)
            add_example(matches, by_labels, (struct example){each, &each->pools[j]});
    }
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(matches->len, MOST_CANDIDATES); i++)
        g_ptr_array_add(paragraphs,
                        describe_match(matches->pdata[i], comparison->old ? "row" : "case",
                                       comparison->margin));
    if (matches->len > MOST_CANDIDATES)
        g_ptr_array_add(paragraphs, g_strdup_printf("The tables have %u more candidates.",
                                                    matches->len - MOST_CANDIDATES));
    return paragraphs;
}
