/* The words that say what a sweep measured, and where. */
#ifndef PLOTS_CAPTION_H
#define PLOTS_CAPTION_H

#include "plots/sweep.h"

/* Gives the chart its subtitle, its failed pools and a line for each file's machine. */
void caption_add(struct chart *chart, const struct sweep *sweep);

/* Names the pools that turned tasks away. They look quick in a figure of latency. */
void caption_add_rejections(struct chart *chart, const struct sweep *sweep);

#endif
