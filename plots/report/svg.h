/* Packs gnuplot's SVG for a page that must stay small. */
#ifndef PLOTS_REPORT_SVG_H
#define PLOTS_REPORT_SVG_H

/* A data URI that may stand between double quotes in HTML. The caller frees it with g_free. */
char *svg_to_uri(const char *svg);

#endif
