/* `tune` draws this figure itself. */
#ifndef PLOTS_FIGURES_TUNING_H
#define PLOTS_FIGURES_TUNING_H

#include "plots/figures/figure.h"

extern const struct figure figure_tuning;

#endif
