/* A kind of figure, and the registry of them. */
#ifndef PLOTS_FIGURE_H
#define PLOTS_FIGURE_H

#include "plots/sweep.h"

enum { FIGURE_MAX_QUERIES = 4 };

struct figure {
    const char *name;  /* Starts the names of its files. */
    const char *title; /* Also describes it in --help. */
    const char *needs; /* Options of `poolbench run` that give it data. */
    struct axis x;
    struct sweep_query queries[FIGURE_MAX_QUERIES]; /* Each sweep that they find is one chart. */
    /* Adds the panels to a chart from sweep_chart. False if the sweep is of no use after all. */
    bool (*fill)(struct chart *chart, const struct sweep *sweep);
};

/* Ends with NULL. */
extern const struct figure *const figures[];

/* The figure's charts (struct chart) for sets (of struct result_set); there may be none. */
GPtrArray *figure_charts(const struct figure *figure, const GPtrArray *sets);

#endif
