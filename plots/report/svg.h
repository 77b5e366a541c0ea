/* Shrinks gnuplot's SVG output, to keep the report small. */
#ifndef PLOTS_REPORT_SVG_H
#define PLOTS_REPORT_SVG_H

/* Returns a data URI that is safe between double quotes in HTML. The caller frees it with
 * g_free. */
char *svg_to_uri(const char *svg);

#endif
