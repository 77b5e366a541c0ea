/* The questions on scaling: how much each pool gains from more threads, and where they run best. */
#include "results/explain/questions/questions.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/likely_causes.h"
#include "results/explain/titles.h"
#include "results/model/machine.h"

#include <math.h>
#include <string.h>

/* The answer describes at most this many sweeps. The figures' captions describe all of them. */
enum { MOST_SWEEPS = 4 };

static const struct scaling *scaling_at(const struct analysis *analysis, guint index)
{
    return &g_array_index(analysis->scaling, struct scaling, index);
}

/* Appends "16 workers" or "one producer". */
static void append_size(GString *text, const struct compared_pool *pool, const char *key)
{
    double size = sweeps_value(pool->each, key);
    if (size == 1)
        g_string_append_printf(text, "one %.*s", (int)strlen(key) - 1, key);
    else
        g_string_append_printf(text, "%g %s", size, key);
}

static void append_trend(GString *text, const struct scaling *scaling)
{
    g_autofree char *times =
        units_short_ratio(scaling->last->value.median / scaling->best->value.median);
    if (scaling->trend == TREND_NOT_MEASURED) {
        g_string_append(text, ", and nothing larger was measured");
    } else if (scaling->trend == TREND_LEVEL) {
        g_string_append(text, ", and gains nothing after that");
    } else if (scaling->trend == TREND_SEEMS_LEVEL) {
        g_string_append(text, ", and is not shown to gain after that");
    } else {
        g_string_append_printf(text, ", and %s after that: it is %s times slower with %g",
                               scaling->trend == TREND_FALLS ? "falls" : "may fall", times,
                               sweeps_value(scaling->last->each, scaling->key));
    }
}

static void describe_pool(GString *text, const struct scaling *scaling)
{
    text_append_words(text, "%s is best at ", scaling->best->label);
    append_size(text, scaling->best, scaling->key);
    if (scaling->best != scaling->first) {
        g_autofree char *times = units_short_ratio(scaling->speedup.ratio);
        g_string_append_printf(text, ", %s%s times ",
                               verdict_differs(scaling->speedup) ? "" : "perhaps ", times);
        append_size(text, scaling->first, scaling->key);
    }
    append_trend(text, scaling);
    g_string_append_c(text, '.');
    if (scaling->trend == TREND_FALLS || scaling->trend == TREND_LEVEL)
        causes_append_scaling_limit(text, scaling->last, scaling->best, scaling->key);
}

static void say_not_measured(GString *text, const struct analysis *analysis)
{
    double cpus = machine_cpus(analysis->set->run);
    text_append_words(text, "Scaling was not measured, because the run had only %g CPU%s.", cpus,
                      text_plural(cpus));
}

void scaling_describe(GString *text, const struct analysis *analysis,
                      const struct compared_case *each, const char *key, const char *const *labels)
{
    g_autofree char *wanted = sweeps_name(&each->source->id, key, NULL);
    for (guint i = 0; i < analysis->scaling->len; i++) {
        const struct scaling *scaling = scaling_at(analysis, i);
        g_autofree char *name = sweeps_name(&scaling->sweep->source->id, key, NULL);
        bool has_no_size = scaling->best->result->settings.reference && g_str_equal(key, "workers");
        if (!g_str_equal(scaling->key, key) || !g_str_equal(name, wanted) || has_no_size ||
            (labels && !g_strv_contains(labels, scaling->best->label)))
            continue;
        if (!scaling_is_measurable(scaling->best)) {
            say_not_measured(text, analysis);
            return;
        }
        describe_pool(text, scaling);
    }
}

/* For each pool, compares its time under each CPU placement with its time under the first
 * placement. */
static void answer_placement(const GPtrArray *sweep, GPtrArray *paragraphs)
{
    const struct compared_case *first = compared_case_at(sweep, 0)->views[VIEW_TIME];
    if (!first || sweep->len < 2)
        return;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < first->pool_count; i++) {
        const struct compared_pool *usual = &first->pools[i];
        g_autoptr(GPtrArray) others = text_list_new();
        for (guint j = 1; j < sweep->len && usual->value.count; j++) {
            const struct compared_case *each = compared_case_at(sweep, j);
            const struct compared_pool *pool =
                compared_case_find(each->views[VIEW_TIME], usual->label);
            struct verdict verdict = pool && pool->value.count
                                         ? scaling_verdict(pool, usual, (int)sweep->len - 1)
                                         : verdict_none;
            g_autofree char *times = units_short_ratio(verdict.ratio),
                            *where = title_of_setting(each, "pin");
            if (verdict_differs(verdict))
                text_list_addf(others, "%s times as long %s", times, where);
        }
        g_autofree char *list = text_list_join(others);
        if (usual->value.count)
            g_string_append_printf(text,
                                   others->len ? " %s takes %s." : " %s is not shown to differ%s.",
                                   usual->label, list);
    }
    if (text->len) {
        g_autofree char *title = title_of_sweep(&first->source->id, "pin", NULL);
        g_autofree char *where = title_of_setting(first, "pin");
        g_autofree char *opening = g_strdup_printf(
            "Does placement matter on %s? Each pool is compared with itself %s.", title, where);
        g_string_prepend(text, opening);
    }
    text_move_to_list(text, paragraphs);
}

void questions_on_scaling(const struct analysis *analysis, GPtrArray *paragraphs)
{
    if (analysis->metric)
        return;
    const struct scaling *before = NULL;
    guint described = 0;
    bool any_unmeasured = false;
    for (guint i = 0; i < analysis->scaling->len && described < MOST_SWEEPS; i++) {
        const struct scaling *scaling = scaling_at(analysis, i);
        if (before && before->sweep == scaling->sweep && before->key == scaling->key)
            continue;
        before = scaling;
        any_unmeasured |= !scaling_is_measurable(scaling->best);
        GString *text = g_string_new(NULL);
        if (scaling_is_measurable(scaling->best))
            scaling_describe(text, analysis, scaling->sweep, scaling->key, NULL);
        g_autofree char *title = title_of_sweep(&scaling->sweep->source->id, scaling->key, NULL);
        g_autofree char *question = g_strdup_printf("How far does each pool scale on %s? ", title);
        described += text->len > 0;
        text_move_to_list(text->len ? g_string_prepend(text, question) : text, paragraphs);
    }
    if (any_unmeasured && described == 0) {
        GString *text = g_string_new("How far does each pool scale?");
        say_not_measured(text, analysis);
        text_move_to_list(text, paragraphs);
    }

    g_autoptr(GPtrArray) pinned = g_ptr_array_new();
    for (size_t i = 0; i < analysis->case_count && analysis->labels->len; i++)
        if (sweeps_assignment(&analysis->cases[i].source->id, "pin"))
            g_ptr_array_add(pinned, &analysis->cases[i]);
    g_autoptr(GPtrArray) sweeps = sweeps_group(pinned, "pin", NULL);
    for (guint i = 0; i < MIN(sweeps->len, MOST_SWEEPS); i++)
        answer_placement(sweeps_at(sweeps, i), paragraphs);
}
