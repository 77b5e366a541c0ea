/* A kind of figure, and the registry of them. */
#ifndef PLOTS_FIGURES_FIGURE_H
#define PLOTS_FIGURES_FIGURE_H

#include "plots/data/source.h"
#include "plots/figures/common/sweep_chart.h"

struct figure {
    const char *name;    /* Starts the names of its files. */
    const char *title;   /* Also describes it in --help. */
    const char *needs;   /* Options of `poolbench run` that give it data. */
    const char *reading; /* A line on how to read it, for the report. */
    struct axis x;
    struct sweep_query query; /* Each sweep that it finds is one chart. */
    /* Adds the panels to a chart from sweep_chart. False if the sweep is of no use after all.
     * Unless it gives a finding, that is who leads at each end. */
    bool (*fill)(struct chart *chart, const struct swept_cases *sweep);
    /* For a figure that is not of a sweep, in place of the last three: adds its own charts. */
    void (*build)(GPtrArray *charts, const struct figure *figure, const struct source *source);
};

/* For queries. */
bool figure_is_of_throughput(const struct traits *traits);
bool figure_times_tasks(const struct traits *traits);
/* Tasks come on a schedule but are not timed singly, so what shows is the cost of waking the pool.
 */
bool figure_is_of_bursts(const struct traits *traits);

/* Ends with NULL. */
extern const struct figure *const figures[];
enum { FIGURE_RANKING }; /* Its place among them. */

/* The figure's charts (struct chart); there may be none. They borrow from the source's sets. */
GPtrArray *figure_charts_from(const struct figure *figure, const struct source *source);
/* The same for every pool of sets (of struct result_set). */
GPtrArray *figure_charts(const struct figure *figure, const GPtrArray *sets);

#endif
