/* A kind of figure, and the registry of them. */
#ifndef PLOTS_FIGURES_FIGURE_H
#define PLOTS_FIGURES_FIGURE_H

#include "plots/data/source.h"
#include "plots/figures/common/sweep_chart.h"

enum { FIGURE_MOST_PANELS = 2 };

struct figure {
    const char *name;    /* Starts the names of its files. */
    const char *title;   /* Also describes it in --help. */
    const char *needs;   /* Options of `poolbench run` that give it data. */
    const char *reading; /* A line on how to read it, for the report. */
    struct axis x;

    /* A figure of a sweep has a chart for each sweep that its query finds, with these panels. If
     * the user chose a metric, that is the one panel, unless the figure is only about time. */
    struct sweep_query query;
    struct quantity panels[FIGURE_MOST_PANELS + 1]; /* With none, it shows the case's metric. */
    bool only_time;
    bool is_of_scaling; /* Each chart tells its own story, so the report shows several. */
    /* Optional. Adds marks, notes or a finding, and returns false to drop the chart. If it adds no
     * finding, the chart says who leads at each end of the sweep. */
    bool (*annotate)(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep);

    /* A figure that is not a plain sweep sets this instead, and adds its own charts. */
    void (*build)(GPtrArray *charts, const struct figure *figure, const struct source *source);
};

/* Filters for sweep_query.suits. */
bool figure_is_of_throughput(const struct traits *traits);
bool figure_times_tasks(const struct traits *traits);
bool figure_is_of_fork_join(const struct traits *traits);

/* Ends with NULL. */
extern const struct figure *const figures[];
enum { FIGURE_RANKING }; /* The index of the ranking in `figures`. */

/* The figure's charts (struct chart); there may be none. They borrow from the source's sets. */
GPtrArray *figure_charts_from(const struct figure *figure, const struct source *source);
/* Like figure_charts_from, for every pool of `sets` (struct result_set). */
GPtrArray *figure_charts(const struct figure *figure, const GPtrArray *sets);

#endif
