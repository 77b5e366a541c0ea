/* A kind of figure, and the registry of them. */
#ifndef PLOTS_FIGURES_FIGURE_H
#define PLOTS_FIGURES_FIGURE_H

#include "plots/figures/common/caption.h"
#include "plots/figures/common/sweep_chart.h"

enum { FIGURE_MOST_PANELS = 4 };

struct figure {
    const char *name;    /* The figure's file names start with this. */
    const char *title;   /* The title also describes the figure in --help. */
    const char *needs;   /* The options of `poolbench run` that produce the figure's data. */
    const char *reading; /* Tells the report's reader how to read the figure. */
    struct axis x;

    /* By default, the figure gets one chart for each sweep that `query` finds. */
    struct sweep_query query;
    /* The panels or columns of each chart. A sweep figure with none shows the case's metric. */
    struct quantity panels[FIGURE_MOST_PANELS + 1];
    bool only_time;     /* The figure is about time, so --metric does not replace its panels. */
    bool is_of_scaling; /* The report shows several of the charts, and not only the first. */
    /* Optional. Adds marks, notes or a finding, and returns false to drop the chart. If it adds no
     * finding, the chart says who leads at each end of the sweep. */
    bool (*annotate)(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep);

    /* A figure that is not a plain sweep sets one of these, which adds charts to `charts`.
     * `add_case` is called for each case that `query.suits` accepts, and `build` is called once. */
    void (*add_case)(GPtrArray *charts, const struct figure *figure, const struct source *source,
                     const struct source_case *each);
    void (*build)(GPtrArray *charts, const struct figure *figure, const struct source *source);
};

/* Filters for sweep_query.suits. */
bool figure_is_of_throughput(const struct traits *traits);
bool figure_times_tasks(const struct traits *traits);
bool figure_is_of_fork_join(const struct traits *traits);

/* Lists every figure, and ends with NULL. */
extern const struct figure *const figures[];
enum { FIGURE_RANKING }; /* The index of the ranking in `figures`. */

/* Returns the figure's charts (struct chart), which may be none. The charts point into the source's
 * result sets. */
GPtrArray *figure_charts_from(const struct figure *figure, const struct source *source);
/* Like figure_charts_from, for every pool of `sets` (struct result_set). */
GPtrArray *figure_charts(const struct figure *figure, const GPtrArray *sets);

#endif
