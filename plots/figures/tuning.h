/* `tune` draws these figures itself. */
#ifndef PLOTS_FIGURES_TUNING_H
#define PLOTS_FIGURES_TUNING_H

#include "plots/figures/figure.h"

extern const struct figure figure_tuning, figure_traffic;
extern const struct style tuning_limit_style;

/* A figure of a search shows one metric against the target's limit. */
struct tuning_metric {
    const char *name; /* This is NULL if the target has no clause that a figure can show. */
    struct axis axis;
    /* The share on time is drawn as the percentage that is not, since 99% looks like 100%. */
    bool is_on_time;
    double limit; /* The limit is in the axis's terms, or is NAN. */
};
/* Converts a value in the search's record to the axis's terms. */
double tuning_metric_value(const struct tuning_metric *metric, double recorded);
struct tuning_metric tuning_metric_of(const struct tuning_record *record);

/* Returns the traffic figure's charts for a search that has no result file; there may be none. */
GPtrArray *traffic_charts_of_record(const struct tuning_record *record);

#endif
