/* `tune` draws these figures itself. */
#ifndef PLOTS_FIGURES_TUNING_H
#define PLOTS_FIGURES_TUNING_H

#include "plots/figures/figure.h"

extern const struct figure figure_tuning, figure_traffic;
extern const struct style tuning_limit_style;

#endif
