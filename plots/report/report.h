/* Writes a self-contained HTML report on one or more runs. */
#ifndef PLOTS_REPORT_REPORT_H
#define PLOTS_REPORT_REPORT_H

#include "plots/data/source.h"

/* Returns the HTML, which the caller frees. If figures could not be drawn, the page says so, and
 * *missing is set to the reason. */
char *report_write(const struct source *source, const char *title, GError **missing);

#endif
