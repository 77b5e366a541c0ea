/* Plots a thread per task against the pools, and marks the task size at which starting a thread
 * stops mattering. */
#include "plots/draw/scale.h"
#include "plots/figures/figure.h"
#include "results/explain/questions/questions.h"
#include "results/explain/verdict_sentences.h"

#include <math.h>

/* Returns the crossover to quote: the task size at which a thread per task catches up with a pool.
 * Prefers the pool that the run's summary quotes. If that pool is not drawn, uses the first pool
 * that has a crossover. */
static const struct task_sizes *sizes_to_quote(const struct source *source,
                                               const struct swept_cases *sweep, guint file)
{
    const struct analysis *analysis = source_answer(source, file)->analysis;
    const struct task_sizes *found = NULL;
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        const struct task_sizes *sizes =
            analysis_task_sizes(analysis, sweep_step_at(line, 0)->pool->each, line->pool);
        if (sizes && !isnan(sizes->creation.work_ns) && source_shows(source, sizes->creating) &&
            (!found || g_strcmp0(line->pool, questions_reusing_pool(analysis)) == 0))
            found = sizes;
    }
    return found;
}

static bool annotate(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep)
{
    chart->steep = true;
    for (guint file = 0; file < source->sets->len; file++) {
        const struct task_sizes *sizes = sizes_to_quote(source, sweep, file);
        GString *text = g_string_new(NULL);
        sentence_creation(text, sizes);
        finding_add_text(chart, source, file, text);
        if (!sizes || sizes->creation.found != CROSSOVER_WITHIN)
            continue;
        g_autofree char *size = scale_format(UNIT_DURATION, sizes->creation.work_ns);
        const char *creating = source_label(source, file, sizes->creating);
        chart_add_mark(chart, sizes->creation.work_ns, "%s within %g%% of %s: about %s", creating,
                       100 * TASK_SIZE_CREATION_MARGIN, sizes->label, size);
    }
    bool creates = false;
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        for (guint j = 0; j < line->steps->len; j++) {
            creates |= sweep_step_at(line, j)->result->setup.thread_per_task;
            if (sweep_step_at(line, j)->pool->shares.rejected > 0)
                chart_add_note(chart, "%s rejected tasks, which makes it look faster.",
                               line->label);
        }
    }
    return creates;
}

const struct figure figure_creation = {
    .name = "creation",
    .title = "Creating a thread for each task against reusing one",
    .needs = "--pool jdk8 --pool spawn --workload flood --sweep work=0,10us,100us,1ms",
    .reading = "Lower is better. Where the curves meet, a task is so long that a new thread for it "
               "hardly matters.",
    .x = {"Computation per task", UNIT_DURATION},
    .query = {.suits = figure_is_of_throughput, .key = "work"},
    .panels = {{{"Time per task", UNIT_DURATION}, METRIC_REAL_TIME, NULL}},
    .only_time = true,
    .annotate = annotate,
};
